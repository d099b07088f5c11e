package segment

import (
	"math"

	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

const maxFrameSide = 1 << 20

// Check holds a video to the contract of package tracks, which the packed format relies on.
func Check(v *tracks.Video) error {
	refuse := func(code fault.Code, format string, args ...any) error {
		err := fault.New(code, format, args...)
		return fault.New(code, "video %q: %s", v.Name, err.Message)
	}
	switch {
	case v.Name == "":
		return fault.New(fault.BadValue, "a video has no name")
	case math.IsNaN(v.FPS) || v.FPS < 0 || v.FPS > scene.MaxFPS:
		return refuse(fault.BadValue, "the frame rate %v is not between 0 and %d", v.FPS, scene.MaxFPS)
	case min(v.Width, v.Height) < 0 || max(v.Width, v.Height) > maxFrameSide || (v.Width == 0) != (v.Height == 0):
		return refuse(fault.BadValue, "invalid frame size %dx%d", v.Width, v.Height)
	case len(v.Objects) > tracks.MaxObjects || v.Boxes() > tracks.MaxBoxes:
		return refuse(fault.OverLimit, "it has more than %d objects or %d boxes", tracks.MaxObjects, tracks.MaxBoxes)
	}
	ids := make(map[string]bool, len(v.Objects))
	for i := range v.Objects {
		o := &v.Objects[i]
		if ids[o.ID] {
			return refuse(fault.Duplicate, "two objects have the id %q", o.ID)
		}
		ids[o.ID] = true
		if !wellFormed(o) || !boxed(o) {
			return refuse(fault.BadValue, "object %q has frames out of order, a bad box, or columns of different lengths", o.ID)
		}
	}
	if v.Ego != nil && (!wellFormed(v.Ego) || len(v.Ego.Numbers) == 0) {
		return refuse(fault.BadValue, "ego has frames out of order, no positions, or columns of different lengths")
	}
	for _, r := range v.Relationships {
		ok := len(r.Objects) >= 1 && len(r.Objects) <= 3 && ascending(r.Spans)
		for _, object := range r.Objects {
			ok = ok && object >= 0 && object < len(v.Objects)
		}
		if !ok {
			return refuse(fault.BadValue, "relationship %q needs one to three of the video's objects, and frames in order", r.Name)
		}
	}
	if span, _ := v.Span(); int(span.Last)-int(span.First) > tracks.MaxSpan {
		return refuse(fault.OverLimit, "frames %d and %d are more than %d apart", span.First, span.Last, tracks.MaxSpan)
	}
	return nil
}

func wellFormed(o *tracks.Object) bool {
	ok, previous := true, int32(-1)
	for _, frame := range o.Frames {
		ok, previous = ok && frame > previous && frame <= tracks.MaxFrame, frame
	}
	for _, numbers := range o.Numbers {
		ok = ok && len(numbers.Values) == len(o.Frames)
	}
	for _, state := range o.States {
		ok = ok && ascending(state.Spans)
	}
	return ok
}

func boxed(o *tracks.Object) bool {
	n := len(o.Frames)
	ok := len(o.X1) == n && len(o.Y1) == n && len(o.X2) == n && len(o.Y2) == n
	for i := 0; ok && i < n; i++ {
		width, height := o.X2[i]-o.X1[i], o.Y2[i]-o.Y1[i]
		ok = width >= 0 && height >= 0 && width+height <= math.MaxFloat64
	}
	return ok
}

func ascending(spans []tracks.Span) bool {
	ok, previous := true, int32(-1)
	for _, span := range spans {
		ok, previous = ok && span.First > previous && span.Last >= span.First, span.Last
	}
	return ok
}
