package predicate

import (
	"math"
	"unsafe"

	"equivocal/internal/scene"
)

// An object that is on a border, or hidden, for all the seconds that a segment keeps of the one before it does not show
// from which side it came. Only such an object is looked up in earlier segments or, for Traverses, one that was inside.

// progressMemo has the Progress with which objects begin segments.
type progressMemo map[progressKey]Progress

type progressKey struct {
	video, id, zone string
	origin          int
	recalls         bool
}

// mostRemembered bounds a workspace's progressMemo, which spares each segment of a long wait a walk through the others.
const mostRemembered = 1 << 13

// Bytes is roughly the memory that it takes.
func (m progressMemo) Bytes() int64 { return int64(len(m)) * 2 * int64(unsafe.Sizeof(Progress{})) }

func (w *walker) key() progressKey {
	s := w.track.stage
	return progressKey{s.Video(), s.ID(w.track.object), w.border.Name, s.Origin, w.recalls}
}

// undecided reports whether the object's side, as the segment begins, may depend on boxes that the segment lacks.
func (w *walker) undecided() bool {
	s := w.track.stage
	if s.Flags&scene.CutBefore == 0 || w.track.object == s.Objects {
		return false
	}
	if starts, _ := s.TrackEnds(w.track.object); starts {
		return false
	}
	tells := func(row int) bool { return !w.recalls || !w.border.Contains(w.anchor(row)) }
	if w.track.Runs[0].First < s.Origin && tells(0) && !w.border.within(swayTimes*w.widestMargin(), w.anchor(0)) {
		return false
	}
	probe := *w
	probe.frames, probe.sway = w.track.frames(), math.Inf(1) // it may have wavered before
	for row := range probe.rowAt(s.Origin) {
		probe.at = w.anchor(row)
		if tells(row) && probe.isClear(row) {
			return false
		}
	}
	return true
}

// carried returns the Progress with which the object begins the segment, as far as earlier ones are at hand.
func (w *walker) carried() Progress {
	s := w.track.stage
	if memo, ok := s.Carried().(progressMemo); ok {
		return memo[w.key()]
	}
	if alone, ok := s.Carried().(*Alone); ok {
		alone.note(w)
	}
	if s.Earlier() == nil {
		return Progress{}
	}
	work := s.work.forEarlier()
	reopen := func(segment *scene.Segment, object int) (walker, bool) {
		work.Reset()
		stage := &Stage{Segment: segment, site: s.site, has: s.has, work: work, epoch: -1}
		t, err := stage.track(object)
		if err != nil || t.Rows == 0 { // damaged boxes are reported when their own segment is matched
			return walker{}, false
		}
		earlier := t.walker(w.border.Zone)
		earlier.recalls = w.recalls
		return earlier, true
	}
	type place struct {
		segment *scene.Segment
		object  int
	}
	var unread []place // the latest first
	key := w.key()
	progress, known := work.progress[key]
	for segment := s.Earlier(); segment != nil && !known; segment = segment.Earlier() {
		object := objectOf(segment, key.id)
		if object < 0 {
			continue
		}
		earlier, ok := reopen(segment, object)
		if !ok {
			break
		}
		unread = append(unread, place{segment, object})
		progress, known = work.progress[earlier.key()]
		known = known || !earlier.undecided()
	}
	for i := len(unread) - 1; i >= 0; i-- {
		earlier, _ := reopen(unread[i].segment, unread[i].object)
		if progress.started {
			work.remember(earlier.key(), progress)
		}
		earlier.follow(&progress)
	}
	work.remember(key, progress)
	return progress
}

func objectOf(segment *scene.Segment, id string) int {
	for object := range segment.Objects {
		if segment.ID(object) == id {
			return object
		}
	}
	return -1
}

// forEarlier returns a workspace that can be reset while this one's tracks are in use.
func (w *Workspace) forEarlier() *Workspace {
	if w.earlier == nil {
		w.earlier = &Workspace{progress: progressMemo{}}
	}
	return w.earlier
}

func (w *Workspace) remember(key progressKey, progress Progress) {
	if len(w.progress) == mostRemembered {
		clear(w.progress)
	}
	w.progress[key] = progress
}

// Carry returns what the passages of a segment, other than Traverses, need of its Earlier ones, for any zone of its
// video. It is nil if they need nothing, which the segment shows by itself.
func Carry(segment *scene.Segment, sites *Sites, work *Workspace) (scene.Carried, error) {
	var stage Stage
	work.Reset()
	stage.Open(segment, sites, work)
	memo := progressMemo{}
	for i := range stage.site.Zones {
		for object := range segment.Objects {
			t, err := stage.track(object)
			if err != nil {
				return nil, err
			}
			if t.Rows == 0 {
				continue
			}
			if w := t.walker(&stage.site.Zones[i]); w.undecided() {
				memo[w.key()] = w.carried()
			}
		}
	}
	if len(memo) == 0 {
		return nil, nil
	}
	return memo, nil
}
