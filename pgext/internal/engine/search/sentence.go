package search

import (
	"strings"

	"equivocal/internal/describe"
	"equivocal/internal/query"
	"equivocal/internal/segment"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// planOf reads what a search is given, a sentence or a query, for some videos or for all if videos is nil.
// The lexicon then has what each video lacks.
func planOf(d *dataset.Dataset, text string, videos []string) (describe.Plan, dataset.Lexicon, error) {
	l, err := d.Lexicon(videos)
	if err != nil {
		return describe.Plan{}, l, err
	}
	if _, saved := l.Saved[strings.TrimSpace(text)]; saved || query.Resembles(text) {
		bound, err := d.Bind(text, videos)
		if err != nil {
			return describe.Plan{}, l, err
		}
		q, err := query.Parse(bound.Query.Source)
		return describe.Plan{Reading: &describe.Reading{Query: q, Share: 1}}, l, err
	}
	reader := l.Reader()
	names, err := reader.Deciding(text)
	if err != nil {
		return describe.Plan{}, l, err
	}
	l.Lacks, err = lacksOf(d, &l.Catalog.Sites, names, videos)
	if err != nil {
		return describe.Plan{}, l, err
	}
	reader.Lacks = l.Lacks
	plan, err := reader.Plan(text)
	if err != nil || plan.Seconds == 0 {
		return plan, l, err
	}
	fits, err := fitsInSegment(d, plan.Seconds)
	if !fits {
		plan.Ranking = nil
	}
	return plan, l, err
}

// fitsInSegment reports whether a time is shorter than the dataset's segments. Those cut by frames may be any length.
func fitsInSegment(d *dataset.Dataset, seconds float64) (bool, error) {
	text, err := pgcall.Value[string](d.Call, "select segment_length from equivocal.datasets where dataset = $1",
		d.Name)
	if err != nil {
		return false, err
	}
	rule, err := segment.ParseRule(text)
	if err != nil {
		return false, err
	}
	const perSecond = 1000
	length, err := rule.Length(perSecond)
	return rule.Whole || rule.Frames == 0 && seconds*perSecond < float64(length), err
}

// SentenceGraph is sentence_graph.
func SentenceGraph(c *pgcall.Call) error {
	var sentence string
	d, err := dataset.FromArgs(c, &sentence)
	if err != nil {
		return err
	}
	plan, _, err := planOf(d, sentence, nil)
	if err != nil {
		return err
	}
	if err := d.Tell(plan.Notes()...); err != nil {
		return err
	}
	for i, n := range plan.Outline() {
		if err := c.Return(i+1, n.Phrase, n.Number, n.Noun, n.Landmark, n.Facts, n.Classes, n.Checks); err != nil {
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
	plan, _, err := planOf(d, sentence, videos)
	if err != nil {
		return err
	}
	return c.Return(plan.Notes())
}

// SentenceQuery is sentence_query.
func SentenceQuery(c *pgcall.Call) error {
	var sentence string
	d, err := dataset.FromArgs(c, &sentence)
	if err != nil {
		return err
	}
	reading, err := d.ReadSentence(sentence, nil)
	if err != nil {
		return err
	}
	return c.Return(reading.Query.String())
}
