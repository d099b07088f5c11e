package task

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

const (
	unexplained      = "no query explains these labels"
	unexplainedCures = "check the doubted labels; if they are right, the event may need a zone, an attribute " +
		"or a predicate that the task lacks, more predicates or steps, or a starter query"
)

// labelledTask opens the task that the first two arguments name, with its labels.
func labelledTask(c *pgcall.Call, others ...any) (*task, synth.Labels, error) {
	t, err := taskFromArgs(c, others...)
	if err != nil {
		return nil, synth.Labels{}, err
	}
	labels, err := t.labels()
	return t, labels, err
}

// NextSegment is next_segment.
func NextSegment(c *pgcall.Call) error {
	t, labels, err := labelledTask(c)
	if err != nil {
		return err
	}
	segment, err := t.ask(labels)
	if err != nil || segment == "" {
		return err
	}
	return c.Return(segment)
}

// Synthesize is synthesize, from a task.
func Synthesize(c *pgcall.Call) error {
	t, labels, err := labelledTask(c)
	if err != nil {
		return err
	}
	return t.returnAnswers(labels)
}

// SynthesizeFromExamples is synthesize, from two arrays of segments.
func SynthesizeFromExamples(c *pgcall.Call) error {
	var positives, negatives []string
	var options optionArgs
	d, err := dataset.FromArgs(c, append([]any{&positives, &negatives}, options.targets()...)...)
	if err != nil {
		return err
	}
	t := newTask(d, "")
	labels, err := examples(positives, negatives)
	if err != nil {
		return err
	}
	if err := t.configure(&options); err != nil {
		return err
	}
	if err := t.checkOwn(slices.Concat(positives, negatives)); err != nil {
		return err
	}
	return t.returnAnswers(labels)
}

// examples sorts the segments, since a list from array_agg comes in no particular order.
func examples(positives, negatives []string) (synth.Labels, error) {
	var known []synth.Known
	seen := map[string]bool{}
	for i, segments := range [][]string{positives, negatives} {
		for _, segment := range slices.Compact(slices.Sorted(slices.Values(segments))) {
			if seen[segment] {
				return synth.Labels{}, fault.New(fault.BadValue,
					"segment %q is among both the positives and the negatives", segment)
			}
			seen[segment] = true
			known = append(known, synth.Known{Segment: segment, Source: synth.Example, Verdict: verdictOf(new(i == 0))})
		}
	}
	return synth.LabelsOf(known, nil), nil
}

func (t *task) returnAnswers(labels synth.Labels) error {
	outcome, err := t.answers(labels, t.options.TopK)
	if err != nil {
		return err
	}
	if !outcome.Explains {
		err := t.d.Call.Notice("%s, so these rows are only the closest fits: %s", unexplained, unexplainedCures)
		if err != nil {
			return err
		}
	}
	for i, answer := range outcome.Answers {
		bound, err := t.bindQuery(answer.Query)
		if err != nil {
			return err
		}
		sql, err := t.sqlOf(bound)
		if err != nil {
			return err
		}
		err = t.d.Call.Return(i+1, answer.Query.String(), answer.Score, sql,
			answer.Reading, answer.LabelF1, outcome.Explains)
		if err != nil {
			return err
		}
	}
	return nil
}

func (t *task) sqlOf(bound *match.Bound) (string, error) {
	if string(t.filter) == noFilter {
		return t.d.CompactSQL(bound, "")
	}
	return t.d.CompactSQL(bound, string(t.filter))
}
