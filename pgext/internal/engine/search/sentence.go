package search

import (
	"maps"
	"strings"

	"equivocal/internal/describe"
	"equivocal/internal/hint"
	"equivocal/internal/query"
	"equivocal/internal/segment"
	"equivocal/pgext/internal/engine/cache"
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
	plan, err := readPlan(d, &l, text, videos)
	if err != nil || plan.Seconds == 0 {
		return plan, l, err
	}
	fits, err := fitsInSegment(d, plan.Seconds)
	if !fits {
		plan.Ranking = nil
	}
	return plan, l, err
}

// lastPlan is how a backend last read a sentence for all of a dataset's videos, since the page asks for a search,
// its graph and its query in turn. The rest is what a plan depends on that the dataset's version does not cover.
type lastPlan struct {
	describe.Plan
	lacks []describe.Lack

	text         string
	words, saved map[string]string
	forCLI       bool
}

const lastPlanKey cache.Key[*lastPlan] = "last plan"

// recall returns the last plan if it is that of a text, or else nil.
func recall(d *dataset.Dataset, l *dataset.Lexicon, text string) *lastPlan {
	last, ok := lastPlanKey.Get(d.Cache)
	if !ok || last.text != text || last.forCLI != hint.CLI() || !maps.Equal(last.words, l.Words) ||
		!maps.Equal(last.saved, l.Saved) {
		return nil
	}
	return last
}

// readPlan reads a sentence, and notes in the lexicon what each video lacks.
func readPlan(d *dataset.Dataset, l *dataset.Lexicon, text string, videos []string) (describe.Plan, error) {
	if last := recall(d, l, text); last != nil && videos == nil {
		l.Lacks = last.lacks
		return last.Plan, nil
	}
	reader := l.Reader()
	names, err := reader.Deciding(text)
	if err != nil {
		return describe.Plan{}, err
	}
	if l.Lacks, err = lacksOf(d, &l.Catalog.Sites, names, videos); err != nil {
		return describe.Plan{}, err
	}
	reader.Lacks = l.Lacks
	plan, err := reader.Plan(text)
	if err == nil && videos == nil {
		const bytesOfPlan, bytesOfVideo = 64 << 10, 64
		bytes := bytesOfPlan
		for _, lack := range l.Lacks {
			bytes += bytesOfVideo * len(lack.Videos)
		}
		lastPlanKey.Put(d.Cache, &lastPlan{plan, l.Lacks, text, l.Words, l.Saved, hint.CLI()}, int64(bytes))
	}
	return plan, err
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
	l, err := d.Lexicon(nil)
	if err != nil {
		return err
	}
	var reading *describe.Reading
	if last := recall(d, &l, sentence); last != nil && last.Exact != nil {
		reading = last.Exact
	} else if reading, err = l.Reader().Exact(sentence); err != nil {
		return err
	}
	if err := d.Tell(reading.Notes...); err != nil {
		return err
	}
	return c.Return(reading.Query.String())
}
