package predicate

import (
	"math"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// Alone is the scene.Carried of a segment whose earlier ones cannot be had.
type Alone struct {
	// Refusal is set once a test has met an object whose passage may depend on them.
	Refusal error
}

// Bytes implements scene.Carried.
func (*Alone) Bytes() int64 { return 0 }

// note takes an object that is undecided as the segment begins.
func (a *Alone) note(w *walker) {
	if a.Refusal != nil || !w.mayPass() {
		return
	}
	s := w.track.stage
	a.Refusal = fault.New(fault.NotReady,
		"in video %q, the segment at frame %d does not show from which side of %q object %q came",
		s.Video(), s.Origin, w.border.Name, s.ID(w.track.object)).
		WithHint("one row is not enough: use %s, whose SQL follows a track through its video",
			hint.Either("equivocal.find_segments or equivocal.query_sql", "equivocal sql"))
}

// mayPass reports whether some past would give an undecided object a passage in the segment.
// One that waits all through it has none.
func (w *walker) mayPass() bool {
	probe := *w
	probe.frames, probe.found = w.track.frames(), nil
	begins := probe.rowAt(w.track.stage.Origin)
	if begins == 0 { // it was hidden
		return true
	}
	for _, probe.sway = range [...]float64{0, math.Inf(1)} {
		if probe.firstClearRow() >= begins {
			return true
		}
	}
	if w.recalls { // to any exit
		probe.Progress = Progress{}
		probe.follow(nil)
	}
	// It may also go over the border, and be lost before it is clear.
	last := begins - 1
	probe.follow(&Progress{started: true, origin: clearSide, frame: int(probe.frames[last]), at: w.anchor(last)})
	return len(probe.found) > 0
}

// firstClearRow is -1 if there is none.
func (w *walker) firstClearRow() int {
	for row := range w.frames {
		w.at = w.anchor(row)
		if w.isClear(row) {
			return row
		}
	}
	return -1
}
