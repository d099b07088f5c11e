package ingest

import (
	"fmt"
	"math"
	"slices"

	"equivocal/internal/hint"
	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// breaks counts the signs that tracks are broken.
type breaks struct {
	joinable, gaps int
	// stride and longestStride are the frames from box to box, in the videos where no two frames are neighbours.
	stride, longestStride int32
	unrated               bool // some video has no frame rate, so advice cannot be in seconds
}

func (b *breaks) count(video *tracks.Video, joinable, gaps bool) {
	b.unrated = b.unrated || video.FPS == 0
	longest := int32(stitch.Second(video.FPS))
	if joinable {
		b.joinable += len(findJoins(video, longest))
	}
	if !gaps {
		return
	}
	var steps []int32 // over gaps
	dense := false
	for i := range video.Objects {
		frames := video.Objects[i].Frames
		if span := lifetime(&video.Objects[i]); len(frames) > 1 && int(span.Last-span.First) == len(frames)-1 {
			dense = true
			continue
		}
		for k := 1; k < len(frames); k++ {
			if step := frames[k] - frames[k-1]; step > 1 {
				steps = append(steps, step)
			} else {
				dense = true
			}
		}
	}
	slices.Sort(steps)
	upTo := func(step int32) int {
		n, _ := slices.BinarySearch(steps, step+1)
		return n
	}
	if dense || len(steps) == 0 {
		b.gaps += upTo(longest + 1)
		return
	}
	// A step of over a second and twice the usual one is an absence, which is not to be filled.
	usual := steps[:upTo(max(longest+1, 2*steps[len(steps)/2]-1))]
	if b.stride == 0 {
		b.stride = math.MaxInt32
	}
	b.stride, b.longestStride = min(b.stride, steps[0]), max(b.longestStride, usual[len(usual)-1])
}

func (b *breaks) notes() []string {
	var notes []string
	second, half := "1s", "0.5s"
	if b.unrated {
		second, half = fmt.Sprintf("%df", stitch.Second(0)), fmt.Sprintf("%df", stitch.Second(0)/2)
	}
	if b.joinable > 0 {
		notes = append(notes, fmt.Sprintf("broken: tracks that start where another has just ended: %d; %s",
			b.joinable, hint.Either(
				"give each object one id in the rows, or import them from a file, where they can be stitched",
				"--stitch "+second+" joins them, and --smooth "+half+" steadies a tracker's boxes")))
	}
	const bridge = "bridge them in a query with Tolerate, or add the missing rows"
	if b.gaps > 0 {
		notes = append(notes, fmt.Sprintf("broken: short gaps within tracks, which split events: %d; %s",
			b.gaps, hint.Either(bridge, "--fill-gaps "+second+" fills them")))
	}
	if b.stride == 0 {
		return notes
	}
	apart, inSQL := fmt.Sprintf("%d to %d", b.stride, b.longestStride), bridge
	if b.stride == b.longestStride {
		apart, inSQL = fmt.Sprint(b.stride), fmt.Sprint("divide their frame numbers and their rate by ", b.stride)
	}
	advice := hint.Either(inSQL, fmt.Sprintf("--fill-gaps %df fills in the rest", min(b.longestStride-1, MaxGap)))
	return append(notes, "broken: boxes are "+apart+" frames apart in some videos, so nothing lasts there; "+advice)
}
