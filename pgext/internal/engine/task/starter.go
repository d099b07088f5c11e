package task

import (
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// wholeStarter returns the task's starter, bound, or nil if it has none.
func (t *task) wholeStarter() (*match.Bound, error) {
	if strings.TrimSpace(t.options.Starter) == "" {
		return nil, nil
	}
	q, err := t.d.Parse(t.options.Starter)
	if err != nil {
		return nil, err
	}
	return t.bindQuery(q)
}

// starter returns what rules can start from, resolved, or nil: the first form, less what reads beyond a segment.
func (t *task) starter() (*query.Query, error) {
	whole, err := t.wholeStarter()
	if whole == nil {
		return nil, err
	}
	sample, err := t.sample()
	if err != nil {
		return nil, err
	}
	q, err := whole.Query.Forms()[0].Map(func(call query.Condition) (query.Condition, error) {
		return sample.Catalog.Resolve(call) // only a threshold that is given can be learned
	})
	if err != nil {
		return nil, err
	}
	for i := range q.Steps {
		q.Steps[i].Conditions = slices.DeleteFunc(q.Steps[i].Conditions, func(c query.Condition) bool {
			return hasWindow(c) || c.Op == query.Not && hasTraversal(c) // which would deny every exit
		})
	}
	if q.Steps = slices.DeleteFunc(q.Steps, func(s query.Step) bool { return len(s.Conditions) == 0 }); len(q.Steps) == 0 {
		return nil, nil
	}
	q.Steps[0].LeastGap, q.Steps[0].MostGap = query.Amount{}, query.Amount{}
	return q.Map(func(call query.Condition) (query.Condition, error) {
		if isTraversal(call) {
			call.Name = "Leaves"
		}
		return call, nil
	})
}

// hasWindow counts a learned predicate as one.
func hasWindow(c query.Condition) bool {
	return c.Op == query.Measure && (c.Name == predicate.LearnedName || c.Parts != nil && c.Values != nil) ||
		slices.ContainsFunc(slices.Concat(c.Parts...), hasWindow)
}

func isTraversal(c query.Condition) bool { return c.Op == query.Predicate && c.Name == "Traverses" }

func hasTraversal(c query.Condition) bool {
	return isTraversal(c) || slices.ContainsFunc(slices.Concat(c.Parts...), hasTraversal)
}

// firstQuestion asks about what a starter finds until there is a yes, if the rules know only a part of it.
func (t *task) firstQuestion(labels synth.Labels) (string, error) {
	if limit := t.options.Limit(); labels.HasYes() || limit > 0 && len(labels.Given) >= limit {
		return "", nil
	}
	whole, err := t.wholeStarter()
	if whole == nil || whole.Query.Union == nil && !whole.ReadsNeighbours() {
		return "", err
	}
	return pgcall.Value[string](t.d.Call, `select coalesce((select segment from equivocal.find_segments($1, $2, filter => $3::jsonb)
		where segment <> all ($4) order by md5(segment) limit 1), '')`,
		t.d.Name, t.options.Starter, string(t.filter), append([]string{""}, slices.Collect(maps.Keys(labels.Taken()))...))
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
	for _, step := range q.AllSteps() {
		note("windows", slices.ContainsFunc(step.Conditions, hasWindow))
		note("check that an exit is by another side", slices.ContainsFunc(step.Conditions, hasTraversal))
		note("gaps", step.LeastGap.Given || step.MostGap.Given)
		note("tolerance", step.Tolerance.Given)
		note("longest durations", step.Most.Given)
	}
	note("other forms", q.Union != nil)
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
