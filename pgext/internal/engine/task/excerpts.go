package task

import (
	"maps"
	"slices"

	"equivocal/internal/frameset"
	"equivocal/internal/label"
	"equivocal/internal/model"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// cutExcerpts makes, of those names that are excerpts, the segments that they were before the videos were cut anew.
// With context, each is linked to others, of the frames on either side that a learned predicate reads.
func (t *task) cutExcerpts(names []string, context bool) (map[string]*scene.Segment, error) {
	var windows []label.Window
	stored := map[string]*scene.Segment{}
	for _, name := range names {
		if w, ok := t.told.excerpts[name]; ok {
			windows = append(windows, w)
			for _, source := range sourcesOf(w, context) {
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
		for _, name := range sourcesOf(w, context) {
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
		if context {
			if err := addContext(excerpts[w.Name], sources, video); err != nil {
				return nil, err
			}
		}
	}
	return excerpts, nil
}

// contextSeconds is how far to each side a learned predicate reads.
const contextSeconds = 10

func addContext(excerpt *scene.Segment, sources []*scene.Segment, video *tracks.Video) error {
	seen, _ := video.Span()
	first, last := int32(excerpt.Origin), int32(excerpt.Origin+excerpt.Frames-1)
	reach := int32(model.Frames(contextSeconds, excerpt.FPS))
	if before := (tracks.Span{First: max(seen.First, first-reach), Last: first - 1}); before.First <= before.Last {
		earlier, err := segment.Excerpt(sources, video, before)
		if err != nil {
			return err
		}
		excerpt.SetEarlier(earlier)
	}
	if after := (tracks.Span{First: last + 1, Last: min(seen.Last, last+reach)}); after.First <= after.Last {
		later, err := segment.Excerpt(sources, video, after)
		if err != nil {
			return err
		}
		later.SetEarlier(excerpt)
	}
	return nil
}

// sourcesOf names the segments that have an excerpt's frames, or others that a predicate may read.
func sourcesOf(w label.Window, context bool) (names []string) {
	before, after := scene.Context(w.Video.FPS)
	if reach := model.Frames(contextSeconds, w.Video.FPS); context {
		before, after = before+reach, after+reach
	}
	span := w.Frames.Bounds()
	for name := range w.Video.Segments(frameset.Of(span.First-int32(before), span.Last+int32(after))) {
		names = append(names, name)
	}
	return names
}
