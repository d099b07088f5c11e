package describe

import (
	"math"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// track is one real object: an object of the segment, or several where a tracker lost it and gave it a new id.
type track struct {
	pieces      []int
	visible     mask.Mask
	first, last int
}

// What makes one object the continuation of another.
const (
	longestBreak = 1.0  // seconds
	breakFrames  = 15   // the same where the rate is unknown
	mostDrift    = 0.4  // from where it was heading, in sizes of its box
	mostGrowth   = 1.25 // of its box's height
	edgeMargin   = 3    // pixels; an object that ends or starts this near the frame's edge has left or come
)

var classKey = scene.AttributeName(tracks.Class, "").Key

// findTracks lists the segment's objects, with the pieces of broken tracks joined.
func (s *Scorer) findTracks() {
	s.pieces = slices.Grow(s.pieces[:0], s.stage.Objects+1)[:s.stage.Objects+1]
	gap := breakFrames
	if s.stage.FPS > 0 {
		gap = int(math.Ceil(longestBreak * s.stage.FPS))
	}
	open := s.open[:0] // tracks that end inside the segment, and not long ago
	for object := range s.stage.Objects {
		next := s.newTrack(object)
		open = slices.DeleteFunc(open, func(t int) bool { return s.tracks[t].last < next.first-gap })
		starts, ends := s.stage.TrackEnds(object)
		if at := s.bestToContinue(open, &next, starts); at >= 0 {
			s.tracks[at].extend(&next, &s.masks)
			continue
		}
		if ends {
			open = append(open, len(s.tracks))
		}
		s.tracks = append(s.tracks, next)
	}
	s.open = open
	if s.stage.Flags&scene.HasEgo != 0 {
		s.ego = s.newTrack(s.stage.Objects)
	}
}

func (s *Scorer) newTrack(object int) track {
	s.pieces[object] = object
	t := track{pieces: s.pieces[object : object+1 : object+1], visible: s.stage.Visible(object)}
	t.first, t.last = t.visible.Bounds()
	return t
}

func (t *track) extend(next *track, space *mask.Arena) {
	both := mask.New(space, t.first, next.last)
	both.Or(t.visible, 0)
	both.Or(next.visible, 0)
	t.pieces, t.visible, t.last = append(t.pieces, next.pieces[0]), both, next.last
}

// bestToContinue returns the open track that another most likely continues, or -1.
func (s *Scorer) bestToContinue(open []int, next *track, starts bool) int {
	best, least := -1, mostDrift
	for _, at := range open {
		t := &s.tracks[at]
		piece := t.pieces[len(t.pieces)-1]
		if _, ends := s.stage.TrackEnds(piece); !starts || !ends || t.last >= next.first || t.last < t.first || !s.sameClass(piece, next.pieces[0]) {
			continue
		}
		if drift := s.drift(piece, next.pieces[0]); drift < least {
			best, least = at, drift
		}
	}
	return best
}

func (s *Scorer) sameClass(a, b int) bool {
	classes := s.stage.Values(classKey)
	for i := range classes {
		if s.has(&classes[i], a) != s.has(&classes[i], b) {
			return false
		}
	}
	return true
}

// has reports whether a stored attribute ever holds of an object.
func (s *Scorer) has(fact *scene.Fact, object int) bool {
	if fact == nil || object < 64 {
		return fact != nil && fact.Subjects>>object&1 != 0
	}
	return !s.stage.Holding(fact, []int{object}, &s.masks).Empty()
}

// trackEnd is the first or last box of an object.
type trackEnd struct {
	frame               int
	x, y, width, height float64
	vx, vy              float64 // pixels a frame
	atEdge              bool
}

// drift is how far one object starts from where another was heading, in sizes of their boxes.
func (s *Scorer) drift(before, after int) float64 {
	a := s.end(before, true)
	if a.atEdge {
		return math.Inf(1)
	}
	b := s.end(after, false)
	if b.atEdge || a.height >= mostGrowth*b.height || b.height >= mostGrowth*a.height {
		return math.Inf(1)
	}
	frames := float64(b.frame - a.frame)
	dx, dy := b.x-a.x-frames*(a.vx+b.vx)/2, b.y-a.y-frames*(a.vy+b.vy)/2
	swerve := frames * math.Hypot(a.vx-b.vx, a.vy-b.vy) / 2 // one that leaves and one that arrives move apart
	return math.Hypot(2*dx/(a.width+b.width), 2*dy/(a.height+b.height)) + swerve/(a.width+b.width)
}

func (s *Scorer) end(object int, last bool) trackEnd {
	if s.fail(s.stage.ReadBoxes(object, &s.boxes)); s.err != nil || s.boxes.Rows == 0 {
		return trackEnd{atEdge: true}
	}
	rows, run := s.boxes.Rows, s.boxes.Runs[0]
	row, frame, steps := 0, run.First, min(run.Last-run.First, 4)
	if last {
		run = s.boxes.Runs[len(s.boxes.Runs)-1]
		row, frame, steps = rows-1, run.Last, -min(run.Last-run.First, 4)
	}
	var at, moved [4]float64
	s.column = slices.Grow(s.column[:0], rows)[:rows]
	for corner := range at {
		s.boxes.Corner(corner, s.column)
		if at[corner] = s.column[row]; steps != 0 {
			moved[corner] = (s.column[row+steps] - at[corner]) / float64(steps)
		}
	}
	w, h := float64(s.stage.Width), float64(s.stage.Height)
	return trackEnd{
		frame, (at[0] + at[2]) / 2, (at[1] + at[3]) / 2, at[2] - at[0], at[3] - at[1],
		(moved[0] + moved[2]) / 2, (moved[1] + moved[3]) / 2,
		min(at[0], at[1]) < edgeMargin || w > 0 && (at[2] > w-edgeMargin || at[3] > h-edgeMargin),
	}
}
