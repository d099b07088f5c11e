package dataset

import (
	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
)

// Lexicon is what a dataset adds to the meanings of English words.
type Lexicon struct {
	Catalog *predicate.Catalog
	Words   map[string]string  // that users have given
	Saved   map[string]string  `json:"-"` // queries, which a shard is never left to read
	Lengths map[string]float64 `json:"-"` // of classes whose objects are points, which the ranking does not use
	Lacks   []describe.Lack    // of the names in one sentence
}

// Lexicon is that of some videos, or of all if videos is nil.
func (d *Dataset) Lexicon(videos []string) (l Lexicon, err error) {
	l.Catalog, err = d.Catalog(videos)
	if err != nil {
		return l, err
	}
	for row := range d.Call.Query(`select
		(select jsonb_object_agg(word, meaning) from equivocal.words where dataset = $1),
		(select jsonb_object_agg(name, query) from equivocal.saved_queries where dataset = $1)`, d.Name) {
		err = row.Scan(&l.Words, &l.Saved)
	}
	if err != nil || l.Catalog.Has()&(predicate.BoxSize|predicate.Footprints) != predicate.Footprints {
		return l, err
	}
	l.Lengths, err = d.classLengths(videos)
	return l, err
}

const lengthsKey cache.Key[map[string]float64] = "class lengths"

// classLengths gives those on which some videos agree. It keeps them, since it reads each video's row.
func (d *Dataset) classLengths(videos []string) (map[string]float64, error) {
	const bytesOfEntry = 64
	return lengthsKey.For(videos).Load(d.Cache, func() (map[string]float64, int64, error) {
		lengths, err := pgcall.Value[map[string]float64](d.Call, `select jsonb_object_agg(key, length) from (
			select key, min((value->>0)::float8) as length from equivocal.videos, jsonb_each(added->'sizes')
			where dataset = $1 and ($2::text[] is null or video = any ($2))
			group by key having count(distinct value->0) = 1) as agreed`, d.Name, videos)
		return lengths, bytesOfEntry * int64(1+len(lengths)+len(videos)), err
	})
}

// Reader reads sentences with the lexicon's words. A learned predicate comes into one only by a saved query, which
// is bound when it is run, so what is read refers to nothing of the call's and may outlive it.
func (l *Lexicon) Reader() *describe.Reader {
	reader := describe.NewReader(predicate.WithLearned(l.Catalog, nil), l.Words)
	reader.Lacks, reader.Saved, reader.Lengths = l.Lacks, l.Saved, l.Lengths
	return reader
}

// ReadSentence rewrites a sentence as a query that checks all of it, and tells the user any notes.
func (d *Dataset) ReadSentence(sentence string, videos []string) (*describe.Reading, error) {
	l, err := d.Lexicon(videos)
	if err != nil {
		return nil, err
	}
	reading, err := l.Reader().Exact(sentence)
	if err != nil {
		return nil, err
	}
	return reading, d.Tell(reading.Notes...)
}

// Tell sends each note as a NOTICE, which reaches the user even when no row does.
func (d *Dataset) Tell(notes ...string) error {
	for _, note := range notes {
		if err := d.Call.Notice("%s", note); err != nil {
			return err
		}
	}
	return nil
}
