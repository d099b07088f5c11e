package match

import (
	"slices"
	"sort"

	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// source is what is being matched: one segment, or all those of a video seen as one.
// Objects are numbered in the order in which they appear, with ego last.
type source struct {
	segments        []*scene.Segment
	objects, frames int
	sites           *predicate.Sites
	work            predicate.Workspace
	stages          []predicate.Stage // opened when first needed
	places          [][]place         // of each object, if there are several segments
	lives           lifetimes         // worked out when first needed
	// followed, if set, has the passages of a segment's objects, from one who has read the segments before it.
	followed func(test *predicate.Test, object int) []predicate.Passage
	passed   []predicate.Passage
}

// place is an object's number in one of the segments.
type place struct{ segment, number int32 }

func (s *source) openSegment(segment *scene.Segment) {
	s.segments = append(s.segments[:0], segment)
	s.objects, s.frames = segment.Objects, segment.Frames
	s.stages, s.lives.spans = s.stages[:0], s.lives.spans[:0]
}

// openVideo takes segments in order of time.
func (s *source) openVideo(segments []*scene.Segment) {
	s.openSegment(segments[0])
	if len(segments) == 1 {
		return
	}
	s.segments, s.places = append(s.segments[:0], segments...), s.places[:0]
	numbers := map[string]int{}
	for i, segment := range segments {
		for number := range segment.Objects {
			id := segment.ID(number)
			object, seen := numbers[id]
			if !seen {
				object, numbers[id], s.places = len(s.places), len(s.places), append(s.places, nil)
			}
			s.places[object] = append(s.places[object], place{int32(i), int32(number)})
		}
	}
	last := len(segments) - 1
	s.objects, s.frames = len(s.places), s.shift(last)+segments[last].Frames
}

func (s *source) shift(segment int) int { return s.segments[segment].Origin - s.segments[0].Origin }

func (s *source) id(object int) string {
	if len(s.segments) == 1 {
		return s.segments[0].ID(object)
	}
	first := s.places[object][0]
	return s.segments[first.segment].ID(int(first.number))
}

func (s *source) stage(segment int) *predicate.Stage {
	if len(s.stages) == 0 {
		s.work.Reset()
		s.stages = slices.Grow(s.stages, len(s.segments))[:len(s.segments)]
		for i := range s.stages {
			s.stages[i].Open(s.segments[i], s.sites, &s.work)
		}
	}
	return &s.stages[segment]
}

// lifetimes returns when each object is first and last seen.
func (s *source) lifetimes() *lifetimes {
	if len(s.lives.spans) == 0 {
		for object := range s.objects {
			first, last := place{0, int32(object)}, place{0, int32(object)}
			if len(s.segments) > 1 {
				first, last = s.places[object][0], s.places[object][len(s.places[object])-1]
			}
			from, _ := s.segments[first.segment].Visible(int(first.number)).Bounds()
			_, to := s.segments[last.segment].Visible(int(last.number)).Bounds()
			s.lives.spans = append(s.lives.spans, span{from + s.shift(int(first.segment)), to + s.shift(int(last.segment))})
		}
		s.lives.spans = append(s.lives.spans, span{0, s.frames - 1}) // ego
		s.lives.index(s.frames)
	}
	return &s.lives
}

// mask returns the frames in which a test holds of the objects or, without a test, in which the one object is visible.
// It may leave out those beyond a span.
func (s *source) mask(test *predicate.Test, objects []int, shared span, space *mask.Arena) (mask.Mask, error) {
	if test != nil && test.IsPassage() {
		return s.passageMask(test, objects[0], space)
	}
	if len(s.segments) == 1 {
		return s.maskIn(0, test, objects, space)
	}
	for _, object := range objects {
		shared = shared.within(s.lifetimes().spans[object])
	}
	whole := mask.New(space, shared.first, shared.last)
	mark := space.Mark()
	var numbers [3]int
	from := sort.Search(len(s.segments), func(i int) bool { return s.shift(i) > shared.first }) - 1
	for i := max(from, 0); i < len(s.segments) && s.shift(i) <= shared.last && len(whole.Words) > 0; i++ {
		if s.numbersIn(i, objects, numbers[:]) {
			part, err := s.maskIn(i, test, numbers[:len(objects)], space)
			if err != nil {
				return whole, err
			}
			whole.Or(part, s.shift(i))
			space.Release(mark)
		}
	}
	return whole.Trim(), nil
}

func (s *source) maskIn(segment int, test *predicate.Test, numbers []int, space *mask.Arena) (mask.Mask, error) {
	if test == nil {
		return s.segments[segment].Visible(numbers[0]), nil
	}
	return s.stage(segment).Mask(test, numbers, space)
}

// numbersIn finds the objects in a segment, and reports whether all are there.
func (s *source) numbersIn(segment int, objects, numbers []int) bool {
	for i, object := range objects {
		if object == s.objects {
			numbers[i] = s.segments[segment].Objects
			continue
		}
		places := s.places[object]
		at := segment - int(places[0].segment) // right unless it missed a segment
		if at < 0 || at >= len(places) || int(places[at].segment) != segment {
			at = sort.Search(len(places), func(j int) bool { return int(places[j].segment) >= segment })
			if at == len(places) || int(places[at].segment) != segment {
				return false
			}
		}
		numbers[i] = int(places[at].number)
	}
	return true
}
