package predicate

import (
	"math"
	"sort"

	"equivocal/internal/scene"
)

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
	entry   timedHit // by which it came into a polygon that it has not left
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
	test     *Test // nil if only the Progress is wanted
	recalls  bool  // the entry matters
	border   *border
	xs, ys   []float64
	frames   []int32
	half     int     // half a second, in frames
	diagonal float64 // of the frame or, if that is unknown, of the border
	found    []Passage
	scratch  [4]hit
}

func (t *track) walker(zone *Zone) walker {
	s := t.stage
	w := walker{
		track: t, border: s.work.border(zone), half: scene.Smoothing(s.FPS),
		xs: t.all(centreX), ys: t.all(anchorY(zone.Anchor, centreY, bottom)),
		diagonal: length(float64(s.Width), float64(s.Height)),
	}
	if s.Width == 0 {
		w.diagonal = norm(w.border.high.Minus(w.border.low))
	}
	return w
}

// passages appends those that hold in the segment. Without a Progress, it finds its own if it needs one.
func (t *track) passages(found []Passage, test *Test, progress *Progress) []Passage {
	s := t.stage
	zone := s.zone(test)
	if zone == nil || t.Rows == 0 {
		return found
	}
	w := t.walker(zone)
	w.test, w.recalls, w.found = test, test.RecallsEntry(), found
	var carried Progress
	if progress == nil && (s.Earlier() != nil || s.Carried() != nil) && w.undecided() {
		carried = w.carried()
		progress = &carried
	}
	w.follow(progress)
	return w.found
}

// follow walks the segment's boxes. It goes on from a Progress, if there is one, and updates it.
func (w *walker) follow(progress *Progress) {
	t, s := w.track, w.track.stage
	marks := t.all(spareColumn)
	if !w.border.markSteps(marks, w.xs, w.ys) && progress == nil {
		return
	}
	w.frames = t.frames()
	from, end := 0, w.rowAt(s.Origin+s.Frames)
	if progress != nil && progress.started {
		w.Progress, from = *progress, min(end, w.rowAt(s.Origin))
	}
	w.walk(from, end, marks)
	if progress != nil {
		*progress = w.Progress
	}
	w.walk(end, t.Rows, marks) // the next segment's rows may decide a passage in this one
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
	if frame-w.frame > 4*w.half && !w.returns(row) {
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

// returns reports whether a box after a long drop-out continues the track: it is about where the last one was or,
// within ten seconds, moves on as if it came from there. Otherwise its way is unknown, and its id may be reused.
func (w *walker) returns(row int) bool {
	frame, moved := int(w.frames[row]), w.anchor(row).Minus(w.at)
	if norm(moved) <= w.margin(row)/sizeShare {
		return true
	}
	later := w.rowAt(frame+w.half+1) - 1
	if later <= row || frame-w.frame > 20*w.half {
		return false
	}
	onward := w.anchor(later).Minus(w.anchor(row))
	reach := 2 * norm(onward) * float64(frame-w.frame) / float64(int(w.frames[later])-frame)
	return norm(moved) <= reach && moved.Dot(onward) > math.Sqrt2/2*norm(moved)*norm(onward)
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
	w.Progress = Progress{started: true, frame: w.frame, at: w.at, origin: clearSide, entry: w.entry}
}

// These are cosines of the turn between the ways of two hits.
const parallel, reversed = 0.5, -0.7

// wentThrough reports whether an object that is back on its side of a polygon's border, having never
// been clear on the other, came out by the far edge or cleanly cut a corner.
func (w *walker) wentThrough() bool {
	turn := w.first.way.Dot(w.last.way)
	return !w.border.Line && w.hits > 0 && (turn > parallel || w.hits == 2 && turn > reversed)
}

// differInSide reports whether an entry and an exit are by edges that face different ways, or have a good part of the
// polygon between them, as on a wide road in perspective.
func (b *border) differInSide(entry, exit timedHit) bool {
	halfway := ahead(entry.place, exit.place.Minus(entry.place), 0.5)
	return entry.way.Dot(exit.way) > reversed || !b.within(b.thickness/4, halfway)
}

// report dates a passage by its hit, or a second before the deciding frame if that is later.
func (w *walker) report(h timedHit, decided int) {
	turnsBack := w.recalls && w.entry.made && !w.border.differInSide(w.entry, h)
	if w.entry = (timedHit{}); h.inward && w.first.inward {
		w.entry = w.first // a later hit may be on the far side of a thin zone
	} else if h.inward {
		w.entry = h
	}
	if !h.made || w.test == nil || !w.test.wants(h.inward) || turnsBack {
		return
	}
	if !h.inward && !w.border.Line { // over an edge that two zones share, one is left before the other is entered
		h.Time -= 1e-6
	}
	s := w.track.stage
	frame := int(w.frames[w.rowAt(max(h.Frame, decided-2*w.half))])
	if frame >= s.Origin && frame < s.Origin+s.Frames {
		w.found = append(w.found, Passage{frame, h.Time})
	}
}
