package ingest

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"equivocal/tracks"
)

// DoubtIDs describes one id of some tracks in pixels that an import would split at a jump or merge, or returns "".
func DoubtIDs(video *tracks.Video) (string, error) {
	if len(video.Objects) == 0 {
		return "", nil
	}
	c := New(Options{FPS: video.FPS, Width: video.Width, Height: video.Height})
	c.budget = math.MaxInt
	source := &Source{collector: c}
	writer := source.Writer()
	for i := range video.Objects {
		if err := writer.addObject(video.Name, &video.Objects[i]); err != nil {
			return "", err
		}
	}
	b := newBuilder(c)
	b.video = writer.records(video.Name)
	b.index()
	if _, err := b.identify(); err != nil {
		return "", err
	}
	if split := slices.Sorted(maps.Keys(c.renames.pieces)); len(split) > 0 {
		return fmt.Sprintf("id %q jumps to another object", split[0]), nil
	}
	if merged := slices.Sorted(maps.Keys(c.renames.heirs)); len(merged) > 0 {
		return fmt.Sprintf("ids %q and %q are one object", c.renames.heirs[merged[0]], merged[0]), nil
	}
	return "", nil
}

// addObject adds an object's boxes, with what identify needs to know of them.
func (w *Writer) addObject(video string, o *tracks.Object) error {
	class := tracks.Attribute{Key: tracks.Class, Value: o.Property(tracks.Class)}
	box := Box{Video: video, Object: o.ID, Point: true, Attributes: []tracks.Attribute{class}}
	for i, frame := range o.Frames {
		box.Frame, box.X1, box.Y1, box.X2, box.Y2 = int64(frame), o.X1[i], o.Y1[i], o.X2[i], o.Y2[i]
		box.Numbers = box.Numbers[:0]
		for _, numbers := range o.Numbers {
			box.Numbers = append(box.Numbers, Number{numbers.Name, numbers.Values[i]})
		}
		if err := w.Add(&box); err != nil {
			return err
		}
	}
	return nil
}

// records returns all that a Writer has been given, which is some boxes of one video and has not spilled.
func (w *Writer) records(video string) *videoRecords {
	only := w.buffer.pieces[0]
	data := w.buffer.log[2+len(video) : only.end]
	return &videoRecords{name: video, source: w.source, count: int(only.count), data: data}
}
