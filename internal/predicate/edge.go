package predicate

import (
	"math"

	"equivocal/internal/simd"
)

// Where the frame's edge cuts a box, its centre moves at half of the object's speed. These columns are 0
// where a box's motion is its object's, and NaN where it is not. They are empty if it is so throughout.
var (
	cutAcross = newOptionalColumn(func(t *track) []float64 { return t.cut(left, right, height, t.stage.Width, true) })
	cutDown   = newOptionalColumn(func(t *track) []float64 { return t.cut(top, bottom, width, t.stage.Height, true) })
	cutBelow  = newOptionalColumn(func(t *track) []float64 { return t.cut(top, bottom, width, t.stage.Height, false) })
)

var (
	// The ground is that under a box's bottom centre only if the camera is calibrated.
	cutOnGround = newOptionalColumn(func(t *track) []float64 {
		if t.stage.site.Ground == nil {
			return nil
		}
		if t.stage.site.Overhead {
			return t.plus(cutAcross, cutDown)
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
	leastCreep      = 20 // pixels a second, by which jitter may move a side
)

// cut marks the rows in which a side lies on the edge, unless the box is whole or stands still along that axis.
// It looks only back in time, since a segment keeps little of what follows it.
func (t *track) cut(lowSide, highSide, breadth *column, size int, lowMatters bool) (marks []float64) {
	margin := max(leastEdgeMargin, edgeShare*float64(max(t.stage.Width, t.stage.Height)))
	low, high, far := t.all(lowSide), t.all(highSide), float64(size)-margin-hair
	i := offEdgesWhile(low, high, margin, far)
	if i == len(low) {
		return nil
	}
	frames, across, fps := t.frames(), t.all(breadth), t.stage.FPS
	earlier, reach := 0, int32(t.stage.smoothing)
	for ; i < len(low); i++ {
		if offEdges(low[i], high[i], margin, far) {
			i += offEdgesWhile(low[i+1:], high[i+1:], margin, far)
			continue
		}
		atLow, atHigh := lowMatters && math.Abs(low[i]) <= margin, math.Abs(high[i]-float64(size)) <= margin
		if size == 0 {
			atHigh = restsOnAnEdge(high, i)
		}
		if !atLow && !atHigh {
			continue
		}
		earlier = max(earlier, i-int(reach))
		for frames[i]-frames[earlier] > reach {
			earlier++
		}
		// What spans the frame's height is close by, but what spans its width may be a train going past.
		if atLow && atHigh && lowSide == left || earlier == i {
			marks = t.markUnknown(marks, i)
			continue
		}
		// In pixels a second. For a bus, a share of its length would be a good speed.
		creep := simd.Min(restingWidths*simd.Max(high[i]-low[i], across[i]), simd.Max(leastCreep, 2*margin))
		steady := func(from int, change float64) bool {
			return math.Abs(change) <= creep*float64(frames[i]-frames[from])/fps
		}
		free, middle := low, (earlier+i)/2
		if atLow {
			free = high
		}
		// A box that nears the camera grows and is then cut, which can leave it the size that it was.
		whole := steady(earlier, high[i]-low[i]-(high[earlier]-low[earlier])) &&
			steady(middle, high[i]-low[i]-(high[middle]-low[middle]))
		// The head of someone as tall as the camera stays level, but the box widens over the half second.
		nears := size != 0 && math.Abs(across[i]-across[earlier]) > simd.Max(leastCreep, restingWidths*across[i])/2
		if nears || !whole && (atLow && atHigh || !steady(earlier, free[i]-free[earlier])) {
			marks = t.markUnknown(marks, i)
		}
	}
	return marks
}

// offEdges reports whether a box is well within the frame.
//
//simd:kernel
func offEdges(low, high float64, near, far simd.Fixed) bool { return low > near && high < far }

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
		marks = t.blank()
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
	sum := t.blank()
	weightedSumEach(sum, as, bs, 1, 1)
	return sum
}

// stillCut is a column of cuts without the rows after which the next frame's box is whole.
func (t *track) stillCut(cut []float64) []float64 {
	if len(cut) == 0 {
		return t.all(zeros)
	}
	still := t.blank()
	for _, run := range t.Runs {
		last := run.Row + run.Last - run.First
		bothCutEach(still[run.Row:last], cut[run.Row:], cut[run.Row+1:])
		still[last] = cut[last]
	}
	return still
}

//simd:kernel
func bothCut(cut, next float64) float64 {
	if next == 0 {
		return 0
	}
	return cut
}
