package segment

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Each segment repeats a few seconds of its neighbours, so very short ones multiply a video's size.
const (
	boxesPerSegment = 64 // that take as much room as the rest of a segment
	mostRepeats     = 512
	mostStoredBoxes = 3 * tracks.MaxBoxes
)

// checkSize refuses, before any is packed, segments that would be out of all proportion to their video.
func checkSize(v *tracks.Video, pieces []*piece, length int) error {
	before, after := scene.Context(v.FPS)
	given, stored := v.Boxes(), 0
	for _, p := range pieces {
		first, last := int(p.Span.First)-before, int(p.Span.Last)+after
		stored += boxesPerSegment
		for _, index := range p.Objects {
			stored += rowsBetween(&v.Objects[index], first, last)
		}
		if v.Ego != nil {
			stored += rowsBetween(v.Ego, first, last)
		}
	}
	if v.Ego != nil {
		given += len(v.Ego.Frames)
	}
	if stored <= min(mostRepeats*given, mostStoredBoxes) {
		return nil
	}
	return fault.New(fault.OverLimit, "segments of %d frames are too short for video %q: each also holds %d frames of its neighbours",
		length, v.Name, before+after).
		WithHint("cut it into longer ones, for example with %s", hint.Segment("5s"))
}

func rowsBetween(o *tracks.Object, first, last int) int {
	from, _ := slices.BinarySearch(o.Frames, int32(first))
	to, _ := slices.BinarySearch(o.Frames, int32(last+1))
	return to - from
}
