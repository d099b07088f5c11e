package predicate

import (
	"math"

	"equivocal/internal/scene"
)

// Where the frame's edge cuts a box, its centre moves at half of the object's speed. These columns are 0
// where a box's motion is its object's, and NaN where it is not. They are empty if it is so throughout.
var (
	cutAcross = newOptionalColumn(func(t *track) []float64 { return t.cut(left, right, t.stage.Width, true) })
	cutDown   = newOptionalColumn(func(t *track) []float64 { return t.cut(top, bottom, t.stage.Height, true) })
	cutBelow  = newOptionalColumn(func(t *track) []float64 { return t.cut(top, bottom, t.stage.Height, false) })
)

var (
	// The ground is that under a box's bottom centre only if the camera is calibrated.
	cutOnGround = newOptionalColumn(func(t *track) []float64 {
		if t.stage.site.Ground == nil {
			return nil
		}
		return t.plus(cutAcross, cutBelow)
	})
	cutInPicture = newOptionalColumn(func(t *track) []float64 { return t.plus(cutAcross, cutDown) })

	uncutGroundX, uncutGroundY = uncut(groundX, cutOnGround), uncut(groundY, cutOnGround)
)

// Detectors end a box some pixels short of the edge that cuts it, or beyond.
const (
	edgeShare       = 1.0 / 128 // of the frame's longer side
	leastEdgeMargin = 4
)

// cut marks the rows in which a side lies on the edge and the box grows or shrinks against it. One that
// keeps its size, as a car does that is parked half out of view, stands still along that axis or is whole.
// It looks only back in time, since a segment keeps little of what follows it.
func (t *track) cut(lowSide, highSide *column, size int, lowMatters bool) (unknown []float64) {
	margin := max(leastEdgeMargin, edgeShare*float64(max(t.stage.Width, t.stage.Height)))
	low, high := t.all(lowSide), t.all(highSide)
	earlier, reach := 0, int32(scene.Smoothing(t.stage.FPS))
	for i := range low {
		atLow, atHigh := lowMatters && math.Abs(low[i]) <= margin, math.Abs(high[i]-float64(size)) <= margin
		if size == 0 {
			atHigh = restsOnAnEdge(high, i)
		}
		if !atLow && !atHigh {
			continue
		}
		frames := t.frames()
		for frames[i]-frames[earlier] > reach {
			earlier++
		}
		seconds := float64(frames[i]-frames[earlier]) / t.stage.FPS
		change := math.Abs(high[i] - low[i] - (high[earlier] - low[earlier]))
		if atLow != atHigh && change <= restingWidths*max(t.all(width)[i], t.all(height)[i])*seconds && earlier < i {
			continue
		}
		unknown = t.markUnknown(unknown, i)
	}
	return unknown
}

// restsOnAnEdge tells the right or bottom edge of a frame of unknown size: a side stays exactly where frames can end,
// at a multiple of eight pixels or one less.
func restsOnAnEdge(side []float64, row int) bool {
	const smallestFrame = 239
	other := row - 1
	if row == 0 {
		other = 1
	}
	if other == len(side) || side[row] != side[other] || side[row] < smallestFrame {
		return false
	}
	over := math.Mod(side[row], 8)
	return over == 0 || over == 7
}

// markUnknown sets a row of a column of zeros, which it makes if need be.
func (t *track) markUnknown(marks []float64, row int) []float64 {
	if marks == nil {
		marks = t.stage.work.numbers.Take(t.Rows)
		clear(marks)
	}
	marks[row] = undefined
	return marks
}

// uncut is a coordinate, unknown in the rows that are cut.
func uncut(coordinate, cut *column) *column {
	return newOptionalColumn(func(t *track) []float64 { return t.plus(coordinate, cut) })
}

// plus is the sum of two columns, of which an empty one counts as 0.
func (t *track) plus(a, b *column) []float64 {
	as, bs := t.all(a), t.all(b)
	switch {
	case len(bs) == 0:
		return as
	case len(as) == 0:
		return bs
	}
	sum := t.stage.work.numbers.Take(t.Rows)
	for i := range sum {
		sum[i] = as[i] + bs[i]
	}
	return sum
}

// staysCut reports whether a row is cut, unless the next frame's box is whole.
func (t *track) staysCut(cut []float64, row int) bool {
	if len(cut) == 0 || cut[row] == 0 {
		return false
	}
	return row+1 == len(cut) || cut[row+1] != 0 || t.frames()[row+1] != t.frames()[row]+1
}
