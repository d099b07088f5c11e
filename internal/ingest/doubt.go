package ingest

import (
	"fmt"
	"maps"
	"slices"

	"equivocal/tracks"
)

// DoubtIDs describes two ids of some tracks in pixels that an import would merge, or returns "".
func DoubtIDs(video *tracks.Video) (string, error) {
	if len(video.Objects) == 0 {
		return "", nil
	}
	options := Options{FPS: video.FPS, Width: video.Width, Height: video.Height}
	b, err := builderOf(options, func(add func(*Box) error) error {
		for i := range video.Objects {
			if err := addObject(add, video.Name, &video.Objects[i]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	if _, err := b.identify(); err != nil {
		return "", err
	}
	heirs := b.collector.renames.heirs
	if merged := slices.Sorted(maps.Keys(heirs)); len(merged) > 0 {
		return fmt.Sprintf("ids %q and %q are one object", heirs[merged[0]], merged[0]), nil
	}
	return "", nil
}

// addObject adds an object's boxes, with what identify needs to know of them.
func addObject(add func(*Box) error, video string, o *tracks.Object) error {
	class := tracks.Attribute{Key: tracks.Class, Value: o.Property(tracks.Class)}
	box := Box{Video: video, Object: o.ID, Point: true, Attributes: []tracks.Attribute{class}}
	for i, frame := range o.Frames {
		box.Frame, box.X1, box.Y1, box.X2, box.Y2 = int64(frame), o.X1[i], o.Y1[i], o.X2[i], o.Y2[i]
		box.Numbers = box.Numbers[:0]
		for _, numbers := range o.Numbers {
			box.Numbers = append(box.Numbers, Number{numbers.Name, numbers.Values[i]})
		}
		if err := add(&box); err != nil {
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
