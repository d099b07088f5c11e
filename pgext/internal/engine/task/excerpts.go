package task

import (
	"maps"
	"slices"

	"equivocal/internal/frameset"
	"equivocal/internal/label"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// cutExcerpts makes, of those names that are excerpts, the segments that they were before the videos were cut anew.
func (t *task) cutExcerpts(names []string) (map[string]*scene.Segment, error) {
	var windows []label.Window
	stored := map[string]*scene.Segment{}
	for _, name := range names {
		if w, ok := t.told.excerpts[name]; ok {
			windows = append(windows, w)
			for _, source := range sourcesOf(w) {
				stored[source] = nil
			}
		}
	}
	excerpts := map[string]*scene.Segment{}
	if len(windows) == 0 {
		return excerpts, nil
	}
	batch, err := t.d.Segments.Gather(dataset.Selection{
		Segments: slices.Collect(maps.Keys(stored)), Boxes: true, AnyOrder: true,
	})
	if err != nil {
		return nil, err
	}
	for i := range batch {
		stored[batch[i].Name] = &batch[i].Scene
	}
	// In order, so that a long segment is unpacked once for all of its excerpts.
	slices.SortFunc(windows, label.Window.Compare)
	var joined []*scene.Segment
	var video *tracks.Video
	for _, w := range windows {
		if err := t.d.Call.Context().Err(); err != nil {
			return nil, err
		}
		var sources []*scene.Segment
		for _, name := range sourcesOf(w) {
			if stored[name] != nil {
				sources = append(sources, stored[name])
			}
		}
		if video == nil || !slices.Equal(sources, joined) {
			joined = sources
			if video, err = scene.Join(sources); err != nil {
				return nil, err
			}
		}
		if excerpts[w.Name], err = segment.Excerpt(sources, video, w.Frames.Bounds()); err != nil {
			return nil, err
		}
	}
	return excerpts, nil
}

// sourcesOf names the segments that have an excerpt's frames, or others that a predicate may read.
func sourcesOf(w label.Window) (names []string) {
	before, after := scene.Context(w.Video.FPS)
	span := w.Frames.Bounds()
	for name := range w.Video.Segments(frameset.Of(span.First-int32(before), span.Last+int32(after))) {
		names = append(names, name)
	}
	return names
}
