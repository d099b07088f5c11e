package predicate

import (
	"cmp"
	"math"
	"sort"

	"equivocal/internal/scene"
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

// Under this frame rate, real stops and turns look like jitter, so that is taken to be at most the object's size.
const sparseFPS = 5

// Passage is a crossing, an entry or an exit.
type Passage struct {
	Frame int     // in which it holds
	Time  float64 // when the anchor went over the border, in frames and their fractions
}

// PassagesIn returns those of some passages, in order of frame, that hold from one frame to another.
func PassagesIn(all []Passage, first, last int) []Passage {
	from := func(frame int) int { return sort.Search(len(all), func(i int) bool { return all[i].Frame >= frame }) }
	return all[from(first):from(last+1)]
}

// Progress is what an object's boxes so far say of its side of one border.
type Progress struct {
	started bool
	frame   int   // of its last box
	at      point // its anchor there
	origin  origin
	// Since it was last clear of the border:
	hits        int
	net         int // inward less outward
	first, last timedHit
	swing       float64     // the farthest that it has gone from the border since the last hit
	sway        float64     // the widest swing from which it came back
	latest      [2]timedHit // outward and inward, leaving out those beyond a line's ends
}

// origin is what is known of the side from which an object came to a border.
type origin uint8

const (
	unseen   origin = iota // it was on the border when the segment's boxes began
	newTrack               // its track began on the border
	clearSide
)

type timedHit struct {
	hit
	Passage
	place point
	made  bool
}

// walker follows one track along one border, with hysteresis: hits count only
// by where they have led, once the anchor is clear of the border again.
//
// A row is judged by the two seconds before it, and a passage is dated at most one second
// before the row that decides it. So no more is read than scene.Context allows.
type walker struct {
	Progress
	track    *track
	test     *Test
	border   *border
	xs, ys   []float64
	frames   []int32
	half     int     // half a second, in frames
	diagonal float64 // of the frame or, if that is unknown, of the border
	found    []Passage
	scratch  [4]hit
}

// passages appends those that hold in the segment. Without a Progress, it goes by the segment's boxes alone.
func (t *track) passages(found []Passage, test *Test, progress *Progress) []Passage {
	s := t.stage
	zone := s.zone(test)
	if zone == nil || t.Rows == 0 {
		return found
	}
	w := walker{
		track: t, test: test, border: s.work.border(zone), half: scene.Smoothing(s.FPS), found: found,
		xs: t.all(centreX), ys: t.all(anchorY(zone.Anchor, centreY, bottom)),
	}
	marks := t.all(spareColumn)
	if !w.border.markSteps(marks, w.xs, w.ys) && progress == nil {
		return found
	}
	w.frames, w.diagonal = t.frames(), length(float64(s.Width), float64(s.Height))
	if s.Width == 0 {
		w.diagonal = w.border.extent
	}
	from, end := 0, w.rowAt(s.Origin+s.Frames)
	if progress != nil && progress.started {
		w.Progress, from = *progress, min(end, w.rowAt(s.Origin))
	}
	w.walk(from, end, marks)
	if progress != nil {
		*progress = w.Progress
	}
	w.walk(end, t.Rows, marks) // the next segment's rows may decide a passage in this one
	return w.found
}

func (w *walker) rowAt(frame int) int {
	return sort.Search(len(w.frames), func(i int) bool { return int(w.frames[i]) >= frame })
}

func (w *walker) anchor(row int) point { return point{X: w.xs[row], Y: w.ys[row]} }

func (w *walker) walk(from, to int, marks []float64) {
	for row := from; row < to; row++ {
		frame := int(w.frames[row])
		if marks[row] != 0 || row == 0 || frame-w.frame > 4*w.half {
			w.step(row)
		}
		w.frame, w.at = frame, w.anchor(row)
		if w.hits == 0 && w.origin == clearSide {
			continue
		}
		w.swing = higher(w.swing, w.at.Minus(w.last.place).Dot(w.last.way))
		if w.isClear(row) {
			w.settle(row, frame)
		} else if w.leavesView(row) {
			w.settle(row, frame+w.half)
		}
	}
}

// step notes the hits on the way to a row.
func (w *walker) step(row int) {
	frame, to, margin := int(w.frames[row]), w.anchor(row), w.margin(row)
	if !w.started {
		s := w.track.stage
		w.started = true
		if before, _ := scene.Context(s.FPS); frame > s.Origin-before+w.half {
			w.origin = newTrack
		}
		return
	}
	if frame-w.frame > 4*w.half && norm(to.Minus(w.at)) > margin/sizeShare { // its way there is unknown
		w.Progress = Progress{started: true, origin: newTrack}
		return
	}
	for _, h := range w.border.hits(w.scratch[:0], w.at, to, margin) {
		time := float64(w.frame) + h.share*float64(frame-w.frame)
		w.last = timedHit{h, Passage{frame, time}, ahead(w.at, to.Minus(w.at), h.share), true}
		w.sway, w.swing = max(w.sway, w.swing), 0
		if w.hits++; w.hits == 1 {
			w.first = w.last
		}
		way := int(flag(h.inward))
		if w.net += 2*way - 1; !h.beyond {
			w.latest[way] = w.last
		}
	}
}

// margin allows for jitter that drifts, which looks just like motion until it comes back.
func (w *walker) margin(row int) float64 {
	t := w.track
	area := (t.all(right)[row] - t.all(left)[row]) * (t.all(bottom)[row] - t.all(top)[row])
	margin := higher(leastShare*w.diagonal, sizeShare*math.Sqrt(area))
	if t.stage.Width == 0 {
		return margin
	}
	return min(margin, mostShare*w.diagonal)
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
	if thin {
		margin = thicknessShare * b.thickness
	} else {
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

// settle turns the hits since the object was last clear into passages.
func (w *walker) settle(row, decided int) {
	through := w.net == 0 && w.wentThrough() && !w.inThinZone(row)
	// A track that began on the border came from the side on which it began, unless it wavered.
	if w.origin == clearSide || w.origin == newTrack && w.hits <= 1+int(flag(through)) {
		if through {
			w.report(w.first, decided)
			w.report(w.last, decided)
		} else if w.net != 0 {
			w.report(w.latest[int(flag(w.net > 0))], decided)
		}
	}
	w.Progress = Progress{started: true, frame: w.frame, at: w.at, origin: clearSide}
}

// wentThrough reports whether an object that is back on its side of a polygon's border, having never
// been clear on the other, came out by the far edge or cleanly cut a corner.
func (w *walker) wentThrough() bool {
	const parallel, reversed = 0.5, -0.7 // cosines
	turn := w.first.way.Dot(w.last.way)
	return !w.border.Line && w.hits > 0 && (turn > parallel || w.hits == 2 && turn > reversed)
}

// report dates a passage by its hit, or a second before the deciding frame if that is later.
func (w *walker) report(h timedHit, decided int) {
	if !h.made || !w.test.wants(h.inward) {
		return
	}
	s := w.track.stage
	frame := int(w.frames[w.rowAt(max(h.Frame, decided-2*w.half))])
	if frame >= s.Origin && frame < s.Origin+s.Frames {
		w.found = append(w.found, Passage{frame, h.Time})
	}
}
