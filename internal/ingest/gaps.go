package ingest

import (
	"math"
	"slices"
	"strings"

	"equivocal/tracks"
)

// fillGaps moves each object evenly across its gaps of at most the given length, and returns how many boxes that adds.
func fillGaps(video *tracks.Video, longest int32) (int, error) {
	missing := make([]int, len(video.Objects))
	added := 0
	for i, o := range video.Objects {
		for k := 1; k < len(o.Frames); k++ {
			if gap := o.Frames[k] - o.Frames[k-1] - 1; gap <= longest {
				missing[i] += int(gap)
			}
		}
		added += missing[i]
	}
	if video.Boxes()+added > tracks.MaxBoxes {
		return 0, errTooLarge(video.Name, tracks.MaxBoxes, "boxes once its gaps are filled")
	}
	for i := range video.Relationships {
		r := &video.Relationships[i]
		for _, object := range r.Objects {
			r.Spans = bridge(r.Spans, video.Objects[object].Frames, longest)
		}
	}
	for i := range video.Objects {
		if missing[i] > 0 {
			video.Objects[i] = filled(&video.Objects[i], longest, missing[i])
		}
	}
	return added, nil
}

func filled(o *tracks.Object, longest int32, missing int) tracks.Object {
	whole := newObject(o.ID, len(o.Frames)+missing)
	from := [][]float64{o.X1, o.Y1, o.X2, o.Y2}
	to := [][]float64{whole.X1, whole.Y1, whole.X2, whole.Y2}
	angles := make([]bool, len(from))
	for _, numbers := range o.Numbers {
		from, to = append(from, numbers.Values), append(to, numberColumn(&whole, numbers.Name))
		angles = append(angles, strings.HasSuffix(numbers.Name, tracks.Heading))
	}
	next := 0
	for k, frame := range o.Frames {
		steps := int32(1)
		if k+1 < len(o.Frames) && o.Frames[k+1]-frame-1 <= longest {
			steps = o.Frames[k+1] - frame
		}
		for step := range steps {
			whole.Frames[next] = frame + step
			for c, column := range from {
				if to[c][next] = column[k]; step > 0 {
					to[c][next] = between(column[k], column[k+1], float64(step)/float64(steps), angles[c])
				}
			}
			// Rounding must not turn a box with no size inside out.
			whole.X2[next], whole.Y2[next] = max(whole.X1[next], whole.X2[next]), max(whole.Y1[next], whole.Y2[next])
			next++
		}
	}
	whole.Properties = o.Properties
	for _, state := range o.States {
		whole.States = append(whole.States, tracks.State{Attribute: state.Attribute, Spans: bridge(state.Spans, o.Frames, longest)})
	}
	return whole
}

func between(a, b, share float64, angle bool) float64 {
	if angle {
		return math.Remainder(a+math.Remainder(b-a, 2*math.Pi)*share, 2*math.Pi)
	}
	return a + (b-a)*share
}

// bridge joins, in place, the spans that only a fillable gap in the given frames keeps apart.
func bridge(spans []tracks.Span, frames []int32, longest int32) []tracks.Span {
	joined := spans[:0]
	for _, span := range spans {
		if n := len(joined); n > 0 && span.First-joined[n-1].Last-1 <= longest {
			if k, found := slices.BinarySearch(frames, span.First); found && k > 0 && frames[k-1] == joined[n-1].Last {
				joined[n-1].Last = span.Last
				continue
			}
		}
		joined = append(joined, span)
	}
	return joined
}
