// Package search has the SQL functions that take a description in English.
package search

import (
	"cmp"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// maxHits is the largest top that a search takes.
const maxHits = 10_000

// Search is search.
func Search(c *pgcall.Call) error {
	var r request
	var filter []byte
	d, err := dataset.FromArgs(c, &r.Sentence, &r.Top, &r.Videos, &filter)
	if err != nil {
		return err
	}
	if r.Top < 1 || r.Top > maxHits {
		return fault.New(fault.OverLimit, "top must be from 1 to %d, not %d", maxHits, r.Top).
			WithHint("for every occurrence, give the sentence to %s", hint.Either("equivocal.find", "equivocal find"))
	}
	if r.Videos, err = d.ChooseVideos(r.Videos, filter); err != nil {
		return err
	}
	plan, lexicon, err := planOf(d, r.Sentence, r.Videos)
	if err != nil {
		return err
	}
	if plan.Ranking == nil {
		return returnEvents(d, plan.Reading, r.Videos, r.Top)
	}
	r.Lexicon, r.description, r.Doubted = lexicon, plan.Ranking, plan.Ranking.Doubted
	if err := d.Tell(plan.Notes()...); err != nil {
		return err
	}
	if r.Weights, _, err = weightsOf(d); err != nil {
		return err
	}
	hits, err := Rank.Collect(d.Segments, r)
	if err != nil {
		return err
	}
	if len(hits) == 0 && plan.Reading != nil { // no segment holds the event by itself
		return returnEvents(d, plan.Reading, r.Videos, r.Top)
	}
	for i, hit := range hits[:min(len(hits), r.Top)] {
		objects := map[string][]string{}
		for _, found := range hit.Objects {
			phrase := r.description.Phrase(found.Node)
			objects[phrase] = append(objects[phrase], found.Object)
		}
		if err := c.Return(i+1, hit.Segment, hit.Score, objects, r.description.Notes); err != nil {
			return err
		}
	}
	return nil
}

// request is a search, with all that a shard needs to read the sentence as its coordinator did.
type request struct {
	Sentence string
	Doubted  string
	Top      int
	Videos   []string
	Lexicon  dataset.Lexicon
	Weights  describe.Weights

	description *describe.Description // does not cross the wire
}

// hit is a segment that a search found.
type hit struct {
	Video, Segment string
	describe.Match
}

// Rank yields each server's best segments. Equals stay in order of video and time.
var Rank = dataset.Operation[request, hit]{
	Name:    "search",
	Produce: rank,
	Compare: func(a, b hit) int { return cmp.Or(cmp.Compare(b.Score, a.Score), cmp.Compare(a.Video, b.Video)) },
}

func rank(segments *dataset.Segments, r request, yield func(hit) error) (err error) {
	if r.description == nil {
		if r.description, err = r.Lexicon.Reader().Read(r.Sentence); err != nil {
			return err
		}
		if r.Doubted != "" {
			r.description.Doubt(r.Doubted)
		}
	}
	c := segments.Call
	search := r.description.Search(c.Context(), r.Weights, min(r.Top, maxHits), c.ScanThreads())
	named, seen := map[int]hit{}, 0
	want := dataset.Selection{Videos: r.Videos, Boxes: true, Sheets: r.description.AddSheets} // it may read too few to make them
	if r.description.HasPassages() {
		want.Passages = &r.Lexicon.Catalog.Sites
	}
	err = segments.Scan(want, func(batch dataset.Batch) error {
		if err := search.Add(batch.Scenes()); err != nil {
			return err
		}
		for _, found := range search.Hits {
			if i := found.Segment - seen; i >= 0 {
				named[found.Segment] = hit{batch[i].Video, batch[i].Name, found.Match}
			}
		}
		seen += len(batch)
		return nil
	})
	if err != nil {
		return err
	}
	for _, found := range search.Hits {
		if err := yield(named[found.Segment]); err != nil {
			return err
		}
	}
	return nil
}

// Locate is locate.
func Locate(c *pgcall.Call) error {
	var name, sentence string
	d, err := dataset.FromArgs(c, &name, &sentence)
	if err != nil {
		return err
	}
	segment, err := d.Segment(name)
	if err != nil {
		return err
	}
	plan, _, err := planOf(d, sentence, []string{segment.Video})
	if err != nil {
		return err
	}
	if err := d.Tell(plan.Notes()...); err != nil {
		return err
	}
	description := plan.Ranking
	if description == nil {
		return returnObjects(d, plan, segment)
	}
	weights, _, err := weightsOf(d)
	if err != nil {
		return err
	}
	match, err := description.Scorer(c.Context(), weights).Match(&segment.Scene)
	if err != nil {
		return err
	}
	if match.Score == 0 && plan.Reading != nil { // as a search would have listed it
		return returnObjects(d, plan, segment)
	}
	for _, found := range match.Objects {
		if found.Landmark {
			continue
		}
		if err := c.Return(description.Phrase(found.Node), found.Object, found.Score, description.Notes); err != nil {
			return err
		}
	}
	return nil
}
