package synth

import (
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/scene"
	"equivocal/internal/train"
	"equivocal/tracks"
)

// addHints gives the yeses that mark nothing the events that a rule finds in them. Without those, a model seldom
// finds out which of many objects a rule's questions were about.
func (p *Pool) addHints(session Session, labels []train.Label, rule string) error {
	q, err := p.resolve(rule)
	if err != nil || len(labels) > mostContested {
		return nil //nolint:nilerr // there is no rule, or the data has changed under it
	}
	bound, err := match.Bind(q, p.Catalog)
	if err != nil {
		return err
	}
	var unmarked []*train.Label
	var names []string
	for i, l := range labels {
		if l.Yes && !slices.ContainsFunc(l.Marks, func(m train.Mark) bool { return m.Positive }) {
			unmarked, names = append(unmarked, &labels[i]), append(names, l.Segment)
		}
	}
	segments, err := p.open(session, names)
	if err != nil {
		return err
	}
	matcher := bound.Matcher(session.stopped)
	for i, l := range unmarked {
		events, err := matcher.Events([]*scene.Segment{segments[i].Segment})
		if err != nil {
			return err
		}
		for _, e := range events {
			l.Hints = append(l.Hints, train.Mark{Objects: e.Objects, Frames: []tracks.Span{e.Span}})
		}
	}
	return nil
}
