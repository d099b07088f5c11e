package describe

import (
	"slices"
	"strings"

	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// time sets how long the main step lasts.
func (d *draft) time(stage *strict.Stage) error {
	tooBrief := slices.IndexFunc(stage.Statements, func(s *strict.Statement) bool {
		return stage.Timed != nil && s.Subject != stage.Timed.Subject && s.Denial == strict.Affirmed && s.Event &&
			!s.State && s.Name != "cross" && !isMost(stage.Lasts[0]) && stage.Lasts[0].Amount.Base() > reaction.Base()
	})
	switch {
	case tooBrief >= 0:
		return cannot(stage.Statements[tooBrief].Words, "it would have to go on for all the time that is given for another")
	case len(d.moments) > 1:
		return cannot(d.moments[1], notAtOnce)
	case stage.Lasts != nil && d.moments != nil:
		return cannot(d.moments[0], "it takes one frame, so it cannot last")
	case slices.ContainsFunc(stage.Lasts, isMost) && stage.While != "":
		return &obstacle{words: stage.While, whole: true,
			why: "a limit on how long one thing lasts would then be on how long the two overlap"}
	case stage.Lasts != nil && d.always != nil && d.main.Conditions == nil:
		d.main.Conditions, d.always = d.always, nil
	}
	if d.fleeting || d.moments != nil || d.hurried && d.main.Least.Base() <= pause.Base() {
		d.main.Least = query.Amount{}
	}
	if stage.Lasts != nil {
		d.main.Least, d.main.Most = limits(stage.Lasts, oneFrame, false)
	}
	return nil
}

func isMost(bound strict.Bound) bool { return strings.HasPrefix(bound.Operator, "<") }

// limits gives the least and most of some bounds. An amount by itself is the least, unless it is to be taken as about.
func limits(bounds []strict.Bound, usual query.Amount, about bool) (least, most query.Amount) {
	least = usual
	for _, bound := range bounds {
		switch {
		case isMost(bound):
			most = bound.Amount
		case bound.Operator == "" && about:
			least, most = limits(strict.Around(bound.Amount), usual, false)
		default:
			least = bound.Amount
		}
	}
	return least, most
}

// layOut gives a draft's steps, as often as the stage says.
func (w *writer) layOut(d *draft, stage *strict.Stage) (steps []query.Step, err error) {
	once := append(d.lead, d.main)
	once[0].Conditions = joined(once[0].Conditions, d.atOutset)
	passages := w.passages(d)
	switch {
	case d.crossing != nil && len(once) == 1:
		once, w.visits[stage] = w.edgeToEdge(d), true
	case d.without == nil && passages != nil:
		once = w.between(passages, d.ways[0], once)
	case d.without == nil:
	case len(once) > 1:
		if once, err = w.fillStretch(d.without, once); err != nil {
			return nil, err
		}
	case d.without.edges != nil && (stage.Lasts == nil || d.main.Most.Given):
		if w.visits[stage] = true; passages != nil { // which a quick crossing leaves too few frames between
			if d.without.edges[1] = passages[1]; !goesThrough(d.ways[0].Statement) {
				d.without.edges[0] = negation(d.ways[0].inside)
			}
		}
		if once = d.without.around(d.main); onlyDenies(stage) && w.goesOn(d.without.denial.Subject) {
			once = once[:len(once)-1] // it "does not stop at the line before entering", which it may do while still there
		}
	}
	if d.earlier != nil {
		once = slices.Insert(once, 0, query.Step{Conditions: d.earlier})
	}
	if d.always != nil {
		if len(d.lead) > 0 || d.earlier != nil || len(once) > 1 && (passages == nil || d.without != nil) || stage.Times > 0 {
			return nil, cannot(stage.Statements[len(stage.Statements)-1].Words,
				`"never" cannot go with an event of several steps`)
		}
		return d.lifelongSteps(once), nil
	}
	steps = slices.Clone(once)
	for range stage.Times - 1 {
		again := slices.Clone(once)
		if len(once) == 1 && d.moments == nil {
			steps = append(steps, query.Step{
				Conditions: []query.Condition{negation(d.main.Conditions...)}, Least: longer(d.main.Tolerance, pause),
			})
		} else {
			again[0].LeastGap = oneFrame
		}
		steps = append(steps, again...)
	}
	return steps, nil
}
