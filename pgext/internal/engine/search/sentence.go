package search

import (
	"strings"

	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// lexicon is what a dataset adds to the meanings of English words.
type lexicon struct {
	Catalog *predicate.Catalog
	Words   map[string]string // that users have given
	Lacks   []describe.Lack   // of the names in one sentence
}

// lexiconOf is that of some videos, or of all if videos is nil.
func lexiconOf(d *dataset.Dataset, videos []string) (lexicon, error) {
	catalog, err := d.Catalog(videos)
	if err != nil {
		return lexicon{}, err
	}
	words, err := pgcall.Value[map[string]string](d.Call,
		"select jsonb_object_agg(word, meaning) from equivocal.words where dataset = $1", d.Name)
	return lexicon{Catalog: catalog, Words: words}, err
}

func (l *lexicon) reader() *describe.Reader {
	reader := describe.NewReader(l.Catalog, l.Words)
	reader.Lacks = l.Lacks
	return reader
}

// read words a sentence for each of the lexicon's videos, and keeps what they lack.
func (l *lexicon) read(d *dataset.Dataset, sentence string, videos []string) (*describe.Description, error) {
	reader := l.reader()
	names, err := reader.Deciding(sentence)
	if err != nil {
		return nil, err
	}
	l.Lacks, err = lacksOf(d, &l.Catalog.Sites, names, videos)
	if err != nil {
		return nil, err
	}
	reader.Lacks = l.Lacks
	return reader.Read(sentence)
}

// describe reads a sentence, and sends each note as a NOTICE, which reaches the user even when no row does.
func (l *lexicon) describe(d *dataset.Dataset, sentence string, videos []string) (*describe.Description, error) {
	description, err := l.read(d, sentence, videos)
	if err != nil {
		return nil, err
	}
	for _, note := range description.Notes {
		if err := d.Call.Notice("%s", note); err != nil {
			return nil, err
		}
	}
	return description, nil
}

// Describe reads a sentence about some videos, or about all if videos is nil, and tells the user its notes.
func Describe(d *dataset.Dataset, sentence string, videos []string) (*describe.Description, error) {
	l, err := lexiconOf(d, videos)
	if err != nil {
		return nil, err
	}
	return l.describe(d, sentence, videos)
}

// describeFromArgs reads the arguments dataset and sentence.
func describeFromArgs(c *pgcall.Call) (*describe.Description, error) {
	var sentence string
	d, err := dataset.FromArgs(c, &sentence)
	if err != nil {
		return nil, err
	}
	return Describe(d, sentence, nil)
}

// SentenceGraph is sentence_graph.
func SentenceGraph(c *pgcall.Call) error {
	description, err := describeFromArgs(c)
	if err != nil {
		return err
	}
	for i, n := range description.Graph.Nodes {
		err := c.Return(i+1, description.Phrase(i), n.Number(), strings.Join(n.Nouns, " or "), n.Landmark, n.Says(),
			description.Classes(i), description.Checks(i))
		if err != nil {
			return err
		}
	}
	return nil
}

// SentenceNotes is sentence_notes.
func SentenceNotes(c *pgcall.Call) error {
	var (
		sentence string
		videos   []string
		filter   []byte
	)
	d, err := dataset.FromArgs(c, &sentence, &videos, &filter)
	if err != nil {
		return err
	}
	if videos, err = d.ChooseVideos(videos, filter); err != nil {
		return err
	}
	l, err := lexiconOf(d, videos)
	if err != nil {
		return err
	}
	description, err := l.read(d, sentence, videos)
	if err != nil {
		return err
	}
	return c.Return(description.Notes)
}

// SentenceQuery is sentence_query.
func SentenceQuery(c *pgcall.Call) error {
	description, err := describeFromArgs(c)
	if err != nil {
		return err
	}
	q, err := description.Query()
	if err != nil {
		return err
	}
	return c.Return(q.String())
}
