package task

import (
	"slices"

	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/synth"
)

// eachVideo is the session's Videos. An excerpt comes as a video of its own.
func (t *task) eachVideo(names []string, visit func(names []string, segments []*synth.Segment) error) error {
	hand := func(names []string, scenes []*scene.Segment) error {
		segments := make([]*synth.Segment, len(scenes))
		for i := range scenes {
			segments[i] = (*synth.Segment)(scenes[i])
		}
		return visit(names, segments)
	}
	excerpts, err := t.cutExcerpts(names, true)
	if err != nil {
		return err
	}
	for _, name := range names {
		if excerpts[name] != nil {
			if err := hand([]string{name}, []*scene.Segment{excerpts[name]}); err != nil {
				return err
			}
		}
	}
	stored := slices.DeleteFunc(slices.Clone(names), func(name string) bool { return excerpts[name] != nil })
	return t.d.Segments.ScanVideosOf(stored, func(batch dataset.Batch) error {
		names := make([]string, len(batch))
		for i := range batch {
			names[i] = batch[i].Name
		}
		return hand(names, batch.Scenes())
	})
}
