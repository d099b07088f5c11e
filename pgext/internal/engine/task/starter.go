package task

import (
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/match"
	"equivocal/internal/query"
)

func (t *task) hasStarter() bool { return strings.TrimSpace(t.options.Starter) != "" }

// starter returns the task's starter, resolved, or nil if it has none.
func (t *task) starter() (*query.Query, error) {
	if !t.hasStarter() {
		return nil, nil
	}
	q, err := t.d.Parse(t.options.Starter)
	if err != nil {
		return nil, err
	}
	bound, err := t.bindQuery(q)
	if err != nil {
		return nil, err
	}
	sample, err := t.sample()
	if err != nil {
		return nil, err
	}
	if bound.Query.Union != nil || bound.ReadsNeighbours() {
		return nil, fault.New(fault.Unsupported, "a starter cannot have a union, a window or a learned predicate").
			WithHint("start from a simpler query; to build on another task, copy its labels with %s",
				hint.Either("labels_from =>", "--labels-from"))
	}
	return bound.Query.Map(sample.Catalog.Resolve) // only a threshold that is given can be learned
}

// bindQuery checks a query against the videos that the task learns from.
func (t *task) bindQuery(q *query.Query) (*match.Bound, error) {
	sample, err := t.sample()
	if err != nil {
		return nil, err
	}
	return match.Bind(q, sample.Catalog)
}

// notLearned names the parts of a query that synthesis leaves out.
func notLearned(q *query.Query) (parts []string) {
	note := func(part string, present bool) {
		if present && !slices.Contains(parts, part) {
			parts = append(parts, part)
		}
	}
	for _, step := range q.Steps {
		note("gaps", step.LeastGap.Given || step.MostGap.Given)
		note("tolerance", step.Tolerance.Given)
		note("longest durations", step.Most.Given)
	}
	note("merging", q.Merge.Given)
	return parts
}

// startFromSentence makes the sentence, if there is one, the task's starter. It is the query that is
// stored, so later changes to the dataset's words do not change what the task has learned.
func (t *task) startFromSentence(args *optionArgs) error {
	if args.Sentence == nil {
		return nil
	}
	if args.Starter != nil {
		return fault.New(fault.BadValue, "a task starts from a sentence or from a query, not from both")
	}
	filter := []byte(t.filter)
	if args.Filter != nil {
		filter = args.Filter
	}
	videos, err := t.d.ChooseVideos(nil, filter)
	if err != nil {
		return err
	}
	reading, err := t.d.ReadSentence(*args.Sentence, videos)
	if err != nil {
		return err
	}
	args.Starter = new(reading.Query.String())
	return nil
}
