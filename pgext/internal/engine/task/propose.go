package task

import (
	"cmp"
	"slices"
	"strings"

	"equivocal/internal/frameset"
	"equivocal/internal/model"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// mostProposers bounds the queries that are tried on a segment.
const mostProposers = 32

type proposal struct {
	objects []string
	frames  frameset.Set
}

// ProposeMarks is propose_marks. Questions are about segments on which the queries disagree, so where the best has
// no event it tries the others.
func ProposeMarks(c *pgcall.Call) error {
	var name string
	t, labels, err := labelledTask(c, &name)
	if err != nil {
		return err
	}
	if err := t.checkOwn([]string{name}); err != nil || !t.canLearn(labels) {
		return err
	}
	outcome, err := t.learn(labels)
	if err != nil {
		return err
	}
	segment, err := t.d.Segment(name)
	if err != nil {
		return err
	}
	for _, q := range proposers(outcome) {
		proposals, err := t.eventsIn(segment, q)
		if err != nil {
			return err
		}
		for _, p := range proposals {
			if err := c.Return(p.objects, p.frames.Multirange()); err != nil {
				return err
			}
		}
		if proposals != nil {
			break
		}
	}
	return nil
}

func proposers(outcome *synth.Outcome) (queries []*query.Query) {
	for _, answer := range outcome.Answers[:min(len(outcome.Answers), mostProposers/2)] {
		queries = append(queries, answer.Query)
	}
	for _, voter := range outcome.Voters[:min(len(outcome.Voters), mostProposers-len(queries))] {
		queries = append(queries, voter.Query)
	}
	return queries
}

// surroundings returns the segments that a learned predicate may read for one.
func (t *task) surroundings(segment *dataset.Segment) (around []*scene.Segment, err error) {
	own := &segment.Scene
	reach := model.Frames(contextSeconds, own.FPS)
	err = t.d.Segments.ScanVideosOf([]string{segment.Name}, func(video dataset.Batch) error {
		around = slices.DeleteFunc(video.Scenes(), func(s *scene.Segment) bool {
			return s.Origin+s.Frames+reach <= own.Origin || s.Origin >= own.Origin+own.Frames+reach
		})
		return nil
	})
	return around, err
}

// eventsIn joins a query's events that have the same objects, and gives the longest first.
func (t *task) eventsIn(segment *dataset.Segment, q *query.Query) (proposals []proposal, err error) {
	bound, err := t.bindQuery(q)
	if err != nil {
		return nil, err
	}
	matcher := bound.Matcher(func() bool { return t.d.Call.Context().Err() != nil })
	around := []*scene.Segment{&segment.Scene}
	if bound.ReadsNeighbours() {
		around, err = t.surroundings(segment)
		if err != nil {
			return nil, err
		}
	}
	events, err := matcher.Events(around)
	if err != nil {
		return nil, err
	}
	whole := frameset.Of(int32(segment.Scene.Origin), int32(segment.Scene.Origin+segment.Scene.Frames-1))
	places := map[string]int{}
	for _, event := range events {
		frames := whole.Intersect(frameset.Set{event.Span})
		key := strings.Join(event.Objects, "\x00")
		if at, seen := places[key]; seen {
			proposals[at].frames = proposals[at].frames.Union(frames)
		} else if frames != nil {
			places[key], proposals = len(proposals), append(proposals, proposal{event.Objects, frames})
		}
	}
	slices.SortStableFunc(proposals, func(a, b proposal) int { return cmp.Compare(b.frames.Count(), a.frames.Count()) })
	return proposals, nil
}
