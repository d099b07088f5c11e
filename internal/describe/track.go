package describe

import (
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// track is one real object: an object of the segment, or several where a tracker lost it and gave it a new id.
type track struct {
	pieces      []int
	visible     mask.Mask
	first, last int
}

var classKey = scene.AttributeName(tracks.Class, "").Key

// findTracks lists the segment's objects, with the pieces of broken tracks joined.
func (s *Scorer) findTracks() {
	s.pieces = slices.Grow(s.pieces[:0], s.stage.Objects+1)[:s.stage.Objects+1]
	joins := stitch.Find((*segmentTracks)(s), s.stage.FPS, stitch.Second(s.stage.FPS))
	chains, continues := stitch.Chains(joins), map[int]bool{}
	for _, join := range joins {
		continues[join.After] = true
	}
	for object := range s.stage.Objects {
		if continues[object] {
			continue
		}
		t := s.newTrack(object)
		if chain := chains[object]; chain != nil {
			for _, piece := range chain[1:] {
				t.extend(s.newTrack(piece), &s.masks)
			}
		}
		s.tracks = append(s.tracks, t)
	}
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

func (t *track) extend(next track, space *mask.Arena) {
	both := mask.New(space, t.first, next.last)
	both.Or(t.visible, 0)
	both.Or(next.visible, 0)
	t.pieces, t.visible, t.last = append(t.pieces, next.pieces[0]), both, next.last
}

// has reports whether a stored attribute ever holds of an object.
func (s *Scorer) has(fact *scene.Fact, object int) bool {
	if fact == nil || object < 64 {
		return fact != nil && fact.Subjects>>object&1 != 0
	}
	return !s.stage.Holding(fact, []int{object}, &s.masks).Empty()
}

// segmentTracks offers the objects of a scorer's segment to package stitch.
type segmentTracks Scorer

func (s *segmentTracks) Len() int { return s.stage.Objects }

func (s *segmentTracks) Lifetime(object int) (first, last int) {
	first, last = s.stage.Visible(object).Bounds()
	if last < first {
		return stitch.Before, stitch.After
	}
	starts, ends := s.stage.TrackEnds(object)
	if !starts {
		first = stitch.Before
	}
	if !ends {
		last = stitch.After
	}
	return first, last
}

func (s *segmentTracks) SameClass(a, b int) bool {
	classes := s.stage.Values(classKey)
	for i := range classes {
		if (*Scorer)(s).has(&classes[i], a) != (*Scorer)(s).has(&classes[i], b) {
			return false
		}
	}
	return true
}

func (s *segmentTracks) Boxes(object int) *tracks.Object {
	(*Scorer)(s).fail(s.stage.ReadBoxes(object, &s.boxes))
	if s.err != nil || s.boxes.Rows == 0 {
		return nil
	}
	o := &s.unpacked
	o.Frames = o.Frames[:0]
	for _, run := range s.boxes.Runs {
		for frame := run.First; frame <= run.Last; frame++ {
			o.Frames = append(o.Frames, int32(frame))
		}
	}
	for corner, column := range []*[]float64{&o.X1, &o.Y1, &o.X2, &o.Y2} {
		*column = slices.Grow((*column)[:0], s.boxes.Rows)[:s.boxes.Rows]
		s.boxes.Corner(corner, *column)
	}
	return o
}
