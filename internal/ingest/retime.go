package ingest

import (
	"math"
	"slices"
	"strings"

	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// SourceFrame is the number that keeps each box's frame in a video whose frames were numbered again.
const SourceFrame = "source_frame"

// retiming lays frames that came at an uneven rate out at a steady one, which every measure of time assumes.
// The timeline's first frame keeps its number.
type retiming struct {
	*walltime.Timeline
	fps float64
}

// position is where a frame falls among the new ones.
func (r *retiming) position(frame int32) float64 { return float64(r.Frames[0]) + r.At(frame)*r.fps }

// frame is the new number of a frame: the nearest.
func (r *retiming) frame(frame int32) int32 {
	return int32(min(max(math.Ceil(r.position(frame)-0.5), 0), tracks.MaxFrame))
}

func (r *retiming) apply(video *tracks.Video) error {
	boxes := 0
	for _, o := range video.Objects {
		for first, last := range consecutive(o.Frames) {
			boxes += int(r.frame(o.Frames[last])-r.frame(o.Frames[first])) + 1
		}
	}
	if boxes > tracks.MaxBoxes {
		return errTooLarge(video.Name, tracks.MaxBoxes, "boxes at a steady rate")
	}
	for i := range video.Objects {
		r.resample(&video.Objects[i])
	}
	if video.Ego != nil {
		r.resample(video.Ego)
	}
	for i := range video.Relationships {
		video.Relationships[i].Spans = r.spans(video.Relationships[i].Spans)
	}
	video.Relationships = slices.DeleteFunc(video.Relationships, func(r tracks.Relationship) bool { return len(r.Spans) == 0 })
	return nil
}

// consecutive yields the first and last row of each run of frames.
func consecutive(frames []int32) func(yield func(first, last int) bool) {
	return func(yield func(first, last int) bool) {
		first := 0
		for row := range frames {
			if row+1 < len(frames) && frames[row+1] == frames[row]+1 {
				continue
			}
			if !yield(first, row) {
				return
			}
			first = row + 1
		}
	}
}

// blend says which two rows a new box lies between, and how far along.
type blend struct {
	from, to int
	share    float64
}

// resample moves an object evenly between its boxes in consecutive frames. Its gaps stay gaps.
func (r *retiming) resample(o *tracks.Object) {
	var frames []int32
	var blends []blend
	var sources []float64
	for first, last := range consecutive(o.Frames) {
		from, next := first, r.frame(o.Frames[first])
		if len(frames) > 0 {
			next = max(next, frames[len(frames)-1]+1)
		}
		for ; next <= r.frame(o.Frames[last]); next++ {
			for from+1 < last && r.position(o.Frames[from+1]) <= float64(next) {
				from++
			}
			b, source := blend{from: from, to: min(from+1, last)}, o.Frames[from]
			if start, end := r.position(o.Frames[b.from]), r.position(o.Frames[b.to]); end > start {
				b.share = min(max((float64(next)-start)/(end-start), -0.5), 1.5)
			}
			if r.frame(o.Frames[b.to]) <= next {
				source = o.Frames[b.to]
			}
			frames, blends, sources = append(frames, next), append(blends, b), append(sources, float64(source))
		}
	}
	mix := func(values []float64, angle bool) (mixed []float64) {
		if values == nil { // ego has no box
			return nil
		}
		for _, b := range blends {
			mixed = append(mixed, between(values[b.from], values[b.to], b.share, angle))
		}
		return mixed
	}
	o.Frames, o.X1, o.Y1, o.X2, o.Y2 = frames, mix(o.X1, false), mix(o.Y1, false), mix(o.X2, false), mix(o.Y2, false)
	for i := range o.X1 { // rounding must not turn a box with no size inside out
		o.X2[i], o.Y2[i] = max(o.X1[i], o.X2[i]), max(o.Y1[i], o.Y2[i])
	}
	o.Numbers = slices.DeleteFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == SourceFrame })
	for i, numbers := range o.Numbers {
		o.Numbers[i].Values = mix(numbers.Values, strings.HasSuffix(numbers.Name, tracks.Heading))
	}
	o.Numbers = append(o.Numbers, tracks.Numbers{Name: SourceFrame, Values: sources})
	for i := range o.States {
		o.States[i].Spans = r.spans(o.States[i].Spans)
	}
	o.States = slices.DeleteFunc(o.States, func(s tracks.State) bool { return len(s.Spans) == 0 })
}

// spans last until the frame that follows them.
func (r *retiming) spans(spans []tracks.Span) (retimed []tracks.Span) {
	for _, span := range spans {
		first, after := r.frame(span.First), r.frame(min(span.Last, tracks.MaxFrame-1)+1)
		if after > first {
			retimed = append(retimed, tracks.Span{First: first, Last: after - 1})
		}
	}
	return retimed
}
