package ingest

import (
	"math"

	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// Trail is what shows the jumps of an id: its boxes in order, in the units of their source, with their classes.
type Trail []sighting

type sighting struct {
	Frame int32
	box   rect
	class string
}

func (b *builder) trail(entries []entry) Trail {
	trail := make(Trail, len(entries))
	for i, e := range entries {
		trail[i] = sighting{e.frame, b.rect(e), b.attribute(e, tracks.Class)}
	}
	return trail
}

// JumpReach is how many boxes on each side of a frame bear on its Jumps.
func JumpReach(fps float64) int { return stitch.Second(fps) + 2*sideBoxes }

// SplitsIDs reports whether an import would split the table's ids at jumps.
func (r *PartReader) SplitsIDs() bool {
	return !r.KeepIDs && !r.IsMap() && r.layout.geometry.shape != posed
}

// FindJumps judges a stretch of an id's trail. Within JumpReach of where that was cut, the result is not to be trusted.
func (r *PartReader) FindJumps(trail Trail, info tracks.Info) (Jumps, error) {
	second, steady := int32(stitch.Second(info.FPS)), true
	for i := 1; i < len(trail) && steady; i++ {
		steady = followsOn(trail[i-1].box, trail[i].box, trail[i].Frame-trail[i-1].Frame, second)
	}
	if steady {
		return Jumps{}, nil
	}
	options := Options{FPS: info.FPS, Width: info.Width, Height: info.Height, Units: r.units, Growing: true}
	b, err := builderOf(options, func(add func(*Box) error) error {
		box := Box{Video: "trail", Object: "1", Point: true, Attributes: []tracks.Attribute{{Key: tracks.Class}}}
		for _, s := range trail {
			box.Frame, box.X1, box.Y1, box.X2, box.Y2 = int64(s.Frame), s.box.x1, s.box.y1, s.box.x2, s.box.y2
			box.Attributes[0].Value = s.class
			if err := add(&box); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return Jumps{}, err
	}
	return b.findJumps(b.entries), nil
}

// builderOf indexes the boxes that fill adds, which are some of one video's.
func builderOf(options Options, fill func(add func(*Box) error) error) (*builder, error) {
	c := New(options)
	c.budget = math.MaxInt
	writer, video := (&Source{collector: c}).Writer(), ""
	err := fill(func(box *Box) error {
		video = box.Video
		return writer.Add(box)
	})
	if err != nil {
		return nil, err
	}
	b := newBuilder(c)
	b.video = writer.records(video)
	b.index()
	return b, nil
}
