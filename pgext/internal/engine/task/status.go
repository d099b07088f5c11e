package task

import (
	"cmp"

	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// canLearn reports whether the task has anything to go on. Learning reports a starter that is at fault.
func (t *task) canLearn(labels synth.Labels) bool {
	if labels.HasYes() {
		return true
	}
	starter, err := t.starter()
	return starter != nil || err != nil
}

// Status is task_status.
func Status(c *pgcall.Call) error {
	t, labels, err := labelledTask(c)
	if err != nil {
		return err
	}
	outcome := &synth.Outcome{}
	if t.canLearn(labels) {
		if outcome, err = t.answers(labels, 1); err != nil {
			return err
		}
	}
	var text, reading *string
	var labelF1 *float64
	if outcome.Explains {
		best := outcome.Answers[0]
		text, reading, labelF1 = new(best.Query.String()), &best.Reading, &best.LabelF1
	}
	counts := t.told.counts
	sample, err := t.sample()
	if err != nil {
		return err
	}
	status, advice := statusOf(outcome, counts[synth.No])
	if limit := t.options.Limit(); status == "learning" && !labels.LeaveOpen(sample.Names) {
		status, advice = "settled", "no question is left: for a better query, bring more videos, zones or predicates"
	} else if status == "learning" && limit > 0 && len(labels.Given) >= limit {
		advice = "the budget is spent, so no question is left"
	}
	return c.Return(status, counts[synth.Yes], counts[synth.No], counts[synth.Unknown], pgcall.OrNull(t.options.Limit()),
		text, reading, labelF1, outcome.Confidence, status == "settled", outcome.Explains, len(outcome.Doubts), advice,
		outcome.Low, outcome.High)
}

func statusOf(outcome *synth.Outcome, negatives int) (status, advice string) {
	switch {
	case len(outcome.Answers) == 0:
		return "needs_positive", "label a segment that shows the event, or give the task a starter query"
	case !outcome.Explains:
		return "unexplained", unexplained + ": " + unexplainedCures
	case negatives == 0 && !outcome.Settled:
		return "learning", "there is no negative label yet, so the query may match far too much: answer some questions"
	case outcome.Settled:
		return "settled", "more labels are unlikely to help"
	}
	return "learning", "more labels may improve the query"
}

// DoubtedLabels is doubted_labels.
func DoubtedLabels(c *pgcall.Call) error {
	t, labels, err := labelledTask(c)
	if err != nil || !t.canLearn(labels) {
		return err
	}
	outcome, err := t.learn(labels)
	if err != nil {
		return err
	}
	for _, doubt := range outcome.Doubts {
		segment := cmp.Or(t.told.excerpts[doubt.Segment].ListedUnder, doubt.Segment)
		if err := c.Return(segment, doubt.Positive, string(doubt.Source), doubt.Chance); err != nil {
			return err
		}
	}
	return nil
}
