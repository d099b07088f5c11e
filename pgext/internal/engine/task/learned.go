package task

import (
	"slices"

	"equivocal/fault"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// keptModels is how many of its latest learned predicates a task keeps, beside those that are in use.
const keptModels = 20

// answers is learn for a call that returns queries. It stores the learned predicate if one of the first so many calls
// it. Where that cannot be done, only the readable ones are left.
func (t *task) answers(labels synth.Labels, wanted int) (*synth.Outcome, error) {
	outcome, err := t.learn(labels)
	isLearned := func(a synth.Answer) bool { return a.Learned }
	if err != nil || !slices.ContainsFunc(outcome.Answers[:min(wanted, len(outcome.Answers))], isLearned) {
		return outcome, err
	}
	stored, err := t.storeLearned(outcome.Predicates[0])
	if err != nil || stored {
		return outcome, err
	}
	const cannot = "this transaction cannot store the model that was learned"
	readable := *outcome
	readable.Answers = slices.DeleteFunc(slices.Clone(outcome.Answers), isLearned)
	if len(readable.Answers) == 0 {
		return nil, fault.New(fault.Denied, "%s, and no rule comes near it", cannot).
			WithHint("ask in one that may write, as a role that may label")
	}
	if !outcome.Answers[0].Learned {
		return &readable, nil
	}
	worse := outcome.Confidence - readable.Answers[0].Score
	readable.Confidence, readable.Low, readable.High = outcome.Confidence-worse, max(0, outcome.Low-worse), outcome.High-worse
	return &readable, t.d.Call.Notice("%s, so this is the closest rule", cannot)
}

func (t *task) storeLearned(p synth.LearnedPredicate) (bool, error) {
	c := t.d.Call
	var stored bool
	err := c.RunRow(pgcall.Attempt, `select exists (select from equivocal.learned_predicates
		where dataset = $1 and name = $2)`, t.d.Name, p.Name).Scan(&stored)
	if err != nil || stored || c.ReadOnly {
		return stored, c.Context().Err()
	}
	// Attempts, so that they never wait.
	row := c.RunRow(pgcall.Attempt|pgcall.Write, `insert into equivocal.learned_predicates
		values ($1, $2, $3, $4, coalesce($5, '{}'::text[]), nullif($6, ''), $7) returning true`,
		t.d.Name, p.Name, p.Objects, t.name, p.Measures, p.Rule, p.Model)
	if row.Err() != nil {
		return false, c.Context().Err()
	}
	_ = c.RunRow(pgcall.Attempt|pgcall.Write, dropUnsaved, t.d.Name, t.name, keptModels)
	return true, nil
}

// dropUnsaved deletes a task's learned predicates, but for the latest so many and those that are in use.
var dropUnsaved = `delete from equivocal.learned_predicates p where dataset = $1 and name in (
		select name from equivocal.learned_predicates where dataset = $1 and task = $2 order by learned_at desc offset $3)
	and not exists (` + dataset.Callers + `)
	and not exists (select from equivocal.verdicts v where v.dataset = $1 and ` + dataset.Calls("v.query") + ")"

// History is task_history.
func History(c *pgcall.Call) error {
	t, labels, err := labelledTask(c)
	if err != nil || !t.canLearn(labels) {
		return err
	}
	outcome, err := t.learn(labels)
	if err != nil {
		return err
	}
	history := outcome.History
	if history == nil {
		history = []synth.Progress{{Labels: len(labels.Known), Confidence: outcome.Confidence}}
	}
	for _, step := range history {
		if err := c.Return(step.Labels, step.Confidence); err != nil {
			return err
		}
	}
	return nil
}
