package predicate

import (
	"cmp"
	"math"
)

// How far from a border an anchor must be to be clear of it.
const (
	sizeShare      = 0.25      // of the side of a square as large as the box: drift grows with the box
	leastShare     = 1.0 / 150 // of the frame's diagonal, for points and small boxes
	mostShare      = 1.0 / 50  // and for boxes that fill much of the frame
	thicknessShare = 0.4       // of a thin zone, inside which the others may be out of reach
	swayTimes      = 2.5       // the widest swing seen while it wavers, or the usual margin if that is less
	jitterTimes    = 2.5       // the mean second difference, which makes five standard deviations of white noise
)

// A frame of unknown size is taken to be 1280 by 720 at least.
const usualDiagonal = 1469

// Under this frame rate, real stops and turns look like jitter, so that is taken to be at most the object's size.
const sparseFPS = 5

// margin allows for jitter that drifts, which looks just like motion until it comes back.
func (w *walker) margin(row int) float64 {
	t := w.track
	area := (t.all(right)[row] - t.all(left)[row]) * (t.all(bottom)[row] - t.all(top)[row])
	return min(higher(leastShare*w.diagonal, sizeShare*math.Sqrt(area)), w.widestMargin())
}

func (w *walker) widestMargin() float64 {
	if w.track.stage.Width == 0 {
		return mostShare * max(usualDiagonal, norm(w.border.high))
	}
	return mostShare * w.diagonal
}

// jitter allows for the last two seconds' noise across the border, and for a box that has just jumped over it.
func (w *walker) jitter(row int) float64 {
	frame := int(w.frames[row])
	from := w.rowAt(frame - 4*w.half)
	to := max(row+1, w.rowAt(int(w.frames[from])+2*w.half+1)) // a new track has no past to go by
	way := cmp.Or(w.last.way, point{X: math.Sqrt2 / 2, Y: math.Sqrt2 / 2})
	var sum, jump float64
	for i := from + 1; i+1 < to; i++ {
		share := float64(w.frames[i]-w.frames[i-1]) / float64(w.frames[i+1]-w.frames[i-1])
		expected := ahead(w.anchor(i-1), w.anchor(i+1).Minus(w.anchor(i-1)), share)
		bend := 2 * expected.Minus(w.anchor(i)).Dot(way)
		sum += math.Abs(bend)
		if i < row && frame-int(w.frames[i]) <= max(2, w.half/2) {
			jump = higher(jump, bend)
		}
	}
	jitter := higher(jump, jitterTimes*sum/float64(max(1, to-from-2)))
	if 2*w.half < sparseFPS {
		return min(jitter, w.margin(row)/sizeShare)
	}
	return jitter
}

func (w *walker) inThinZone(row int) bool {
	return !w.border.Line && thicknessShare*w.border.thickness < w.margin(row) && w.border.Contains(w.at)
}

func (w *walker) isClear(row int) bool {
	b, margin := w.border, w.margin(row)
	thin := w.inThinZone(row)
	switch {
	case thin:
		margin = thicknessShare * b.thickness
	case !b.Line && w.hits == 1 && w.last.inward && w.swing > swayTimes*margin:
		margin /= 2 // it is well past the edge that it came in by, and runs along another, as in a road's far lane
	default:
		margin = swayTimes * min(margin, max(margin/swayTimes, w.sway))
	}
	if b.within(margin, w.at) {
		return false
	}
	if thin && w.hits > 0 && w.frame-w.last.Frame >= 2*w.half { // noise would have taken it out again
		return true
	}
	return !b.within(length(margin, w.jitter(row)), w.at)
}

// leavesView reports whether the object went straight over the border, and is lost on its way before it can get clear.
func (w *walker) leavesView(row int) bool {
	seenAgain := row+1 < len(w.frames) && int(w.frames[row+1]) <= w.frame+w.half
	if seenAgain || w.hits == 0 || w.hits > 2 {
		return false
	}
	earlier := w.anchor(w.rowAt(w.frame - w.half))
	return w.at.Minus(earlier).Dot(w.last.way) > w.margin(row)/8 && !w.border.within(w.jitter(row), w.at)
}
