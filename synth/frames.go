package synth

import (
	"slices"

	"equivocal/internal/frameset"
	"equivocal/internal/match"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// frameF1 compares a query's events with the frames that yeses mark, and counts the segments that have any.
// Frames in which it finds a marked object more than once count against it.
func (p *posterior) frameF1(session Session, q *query.Query, known []Known) (f1 float64, marks int, err error) {
	bound, err := match.Bind(q, p.Catalog)
	if err != nil {
		return 0, 0, err
	}
	matcher, both, either := bound.Matcher(session.stopped), 0, 0
	for _, k := range known {
		var marked, found frameset.Set
		for _, mark := range k.Marks {
			if mark.Positive {
				marked = marked.Union(mark.Frames)
			}
		}
		if marked == nil || p.tabled[k.Segment] == nil {
			continue
		}
		events, err := matcher.Events([]*scene.Segment{p.tabled[k.Segment].Segment})
		if err != nil {
			return 0, 0, err
		}
		either += repeated(events, k)
		for _, e := range events {
			found = found.Union(frameset.Set{e.Span})
		}
		marks, both, either = marks+1, both+found.Intersect(marked).Count(), either+found.Count()+marked.Count()
	}
	return 2 * float64(both) / float64(max(1, either)), marks, nil
}

// repeated counts the frames of the events that have the subject of a yes, beyond the first event in each.
func repeated(events []match.Event, k Known) (frames int) {
	mark, _ := k.longestYes()
	var once frameset.Set
	for _, e := range events {
		if own := (frameset.Set{e.Span}); len(mark.Objects) > 0 && slices.Contains(e.Objects, mark.Objects[0]) {
			once, frames = once.Union(own), frames+own.Count()
		}
	}
	return frames - once.Count()
}

// favourFrames puts first, of the best few answers, one that is clearly better on the marked frames.
// The search itself goes only by segments and objects. It returns that answer's F1 on them, or 1 if there are none.
func (p *posterior) favourFrames(session Session, answers []Answer, labels Labels) (onFrames float64, err error) {
	const few, clearly = 16, 0.05
	known, best, most := labels.thinned(mostContested).Known, 0, 0.0
	for i, answer := range answers[:min(len(answers), few)] {
		f1, marks, err := p.frameF1(session, answer.Query, known)
		if err != nil || marks == 0 {
			return 1, err
		}
		if own := f1 * answer.LabelF1; i == 0 || own > most+clearly {
			best, most, onFrames = i, own, f1
		}
	}
	chosen := answers[best]
	copy(answers[1:], answers[:best])
	answers[0] = chosen
	return onFrames, nil
}
