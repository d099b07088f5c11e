package dataset

import (
	"maps"
	"slices"

	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// link gives each segment the one before it. The batch must have no gaps within a video.
func (b Batch) link() {
	for i := 1; i < len(b); i++ {
		if b[i].Video == b[i-1].Video {
			b[i].Scene.SetEarlier(&b[i-1].Scene)
		}
	}
}

// carry gives segments that were read by name what their passages need of earlier ones. It reads only the videos of
// those that need any.
func (s *Segments) carry(batch Batch, sites *predicate.Sites) error {
	var work predicate.Workspace
	waiting, videos := map[string]*scene.Segment{}, map[string]bool{}
	for i := range batch {
		needed, err := predicate.Carry(&batch[i].Scene, sites, &work)
		if err != nil {
			return err
		}
		if needed != nil {
			waiting[batch[i].Name], videos[batch[i].Video] = &batch[i].Scene, true
		}
	}
	if len(waiting) == 0 {
		return nil
	}
	want := Selection{Videos: slices.Collect(maps.Keys(videos)), Boxes: true, WholeVideos: true}
	return s.read(want, func(whole Batch) error {
		for i := range whole {
			segment := waiting[whole[i].Name]
			if segment == nil {
				continue
			}
			carried, err := predicate.Carry(&whole[i].Scene, sites, &work)
			if err != nil {
				return err
			}
			segment.SetCarried(carried)
		}
		return s.Call.Context().Err()
	})
}
