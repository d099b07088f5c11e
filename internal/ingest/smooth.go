package ingest

import (
	"math"

	"equivocal/tracks"
)

// smooth replaces each box and keypoint with the mean of those up to reach frames before and after it. The window
// narrows to stay even near a track's ends and gaps, so that steady motion is left as it is.
func smooth(o *tracks.Object, reach int) {
	for _, column := range placeColumns(o) {
		for start := 0; start < len(o.Frames); {
			end := start + 1
			for end < len(o.Frames) && o.Frames[end] == o.Frames[end-1]+1 && !math.IsNaN(column[end-1]+column[end]) {
				end++
			}
			smoothRun(column[start:end], reach)
			start = end
		}
	}
	for i := range o.Frames { // rounding must not turn a box with no size inside out
		o.X2[i], o.Y2[i] = max(o.X1[i], o.X2[i]), max(o.Y1[i], o.Y2[i])
	}
}

// placeColumns are those of an object's corners and keypoints.
func placeColumns(o *tracks.Object) [][]float64 {
	columns := [][]float64{o.X1, o.Y1, o.X2, o.Y2}
	for _, name := range o.Keypoints() {
		columns = append(columns, o.Number(name+tracks.KeypointX), o.Number(name+tracks.KeypointY))
	}
	return columns
}

func smoothRun(values []float64, reach int) {
	if len(values) < 3 {
		return
	}
	sums := append([]float64{0}, values...)
	for i := range values {
		sums[i+1] += sums[i]
	}
	for i := range values {
		if r := min(reach, i, len(values)-1-i); r > 0 {
			values[i] = (sums[i+r+1] - sums[i-r]) / float64(2*r+1)
		}
	}
}
