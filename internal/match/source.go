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
	roster          *Roster           // if there are several segments
	alone           bool              // it is one segment, which may be part of a longer video
	lives           lifetimes         // of a single segment, worked out when first needed
	// followed, if set, has the passages of a segment's objects, from one who has read the segments before it.
	followed func(test *predicate.Test, object int) []predicate.Passage
	own      [3]int // some objects' numbers in one segment, kept here so that they take no memory each time
	passed   []predicate.Passage
}

func (s *source) openSegment(segment *scene.Segment) {
	s.segments = append(s.segments[:0], segment)
	s.objects, s.frames, s.alone, s.roster = segment.Objects, segment.Frames, true, nil
	s.stages, s.lives.spans = s.stages[:0], s.lives.spans[:0]
}

// openVideo takes segments in order of time.
func (s *source) openVideo(segments []*scene.Segment) { s.openWith(segments, NewRoster(segments)) }

func (s *source) openWith(segments []*scene.Segment, roster *Roster) {
	s.openSegment(segments[0])
	if s.alone = false; roster != nil {
		s.segments, s.roster = append(s.segments[:0], segments...), roster
		s.objects, s.frames = len(roster.places), framesOf(segments)
	}
}

func framesOf(segments []*scene.Segment) int {
	last := segments[len(segments)-1]
	return last.Origin + last.Frames - segments[0].Origin
}

func (s *source) shift(segment int) int { return s.segments[segment].Origin - s.segments[0].Origin }

func (s *source) id(object int) string {
	if len(s.segments) == 1 {
		return s.segments[0].ID(object)
	}
	first := s.roster.places[object][0]
	return s.segments[first.segment].ID(int(first.number))
}

// number finds an object by its id.
func (s *source) number(id string) (object int, present bool) {
	if len(s.segments) > 1 {
		object, present = s.roster.numbers[id]
		return object, present
	}
	for object := range s.objects {
		if s.segments[0].ID(object) == id {
			return object, true
		}
	}
	return 0, false
}

func (s *source) stage(segment int) *predicate.Stage {
	if len(s.stages) == 0 {
		s.work.Reset()
		s.stages = slices.Grow(s.stages, len(s.segments))[:len(s.segments)]
		for i := range s.stages {
			s.stages[i].Segment = nil
		}
	}
	if s.stages[segment].Segment == nil {
		s.stages[segment].Open(s.segments[segment], s.sites, &s.work)
	}
	return &s.stages[segment]
}

// lifetimes returns when each object is first and last seen.
func (s *source) lifetimes() *lifetimes {
	if s.roster != nil {
		return &s.roster.lives
	}
	if len(s.lives.spans) == 0 {
		s.lives.fill(s.segments, s.objects, func(object int) (first, last place) {
			return place{0, int32(object)}, place{0, int32(object)}
		})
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
	return s.joined(objects, shared, space, func(segment int, numbers [3]int) (mask.Mask, error) {
		s.own = numbers
		return s.maskIn(segment, test, s.own[:len(objects)], space)
	})
}

// bound returns frames outside which a test of one or two objects is false.
func (s *source) bound(test *predicate.Test, a, b int, space *mask.Arena) mask.Mask {
	if len(s.segments) == 1 {
		return s.boundIn(0, test, a, b, space)
	}
	each := func(segment int, numbers [3]int) (mask.Mask, error) {
		return s.boundIn(segment, test, numbers[0], numbers[1], space), nil
	}
	frames, _ := s.joined([]int{a, b}, span{0, s.frames - 1}, space, each)
	return frames
}

// isEnveloped judges by the middle segment.
func (s *source) isEnveloped(test *predicate.Test) bool {
	return s.stage(len(s.segments) / 2).Bounded(test)
}

// boundIn takes nil for a condition that asks only that they be visible.
func (s *source) boundIn(segment int, test *predicate.Test, a, b int, space *mask.Arena) mask.Mask {
	frames := s.segments[segment].Visible(a).Clone(space)
	if a != b {
		frames.And(s.segments[segment].Visible(b))
	}
	if test != nil {
		s.stage(segment).RuleOut(frames, test, a, b)
	}
	return frames
}

// joined puts together the masks of the segments that have all of some objects, given their numbers there.
func (s *source) joined(
	objects []int, shared span, space *mask.Arena, maskIn func(segment int, numbers [3]int) (mask.Mask, error),
) (mask.Mask, error) {
	for _, object := range objects {
		shared = shared.within(s.lifetimes().spans[object])
	}
	whole := mask.New(space, shared.first, shared.last)
	mark := space.Mark()
	var numbers [3]int
	for i := s.segmentAt(shared.first); i < len(s.segments) && s.shift(i) <= shared.last && len(whole.Words) > 0; i++ {
		if s.numbersIn(i, objects, numbers[:]) {
			part, err := maskIn(i, numbers)
			if err != nil {
				return whole, err
			}
			whole.Or(part, s.shift(i))
			space.Release(mark)
		}
	}
	return whole.Trim(), nil
}

// segmentAt returns the last segment that starts by a frame, or else the first.
func (s *source) segmentAt(frame int) int {
	return max(0, sort.Search(len(s.segments), func(i int) bool { return s.shift(i) > frame })-1)
}

// measure writes a test's values in those of some frames where its objects are visible.
func (s *source) measure(test *predicate.Test, objects []int, frames span, out []float64) error {
	var found [3]int
	for i := s.segmentAt(frames.first); i < len(s.segments) && s.shift(i) <= frames.last; i++ {
		numbers := objects
		if len(s.segments) > 1 {
			if numbers = found[:len(objects)]; !s.numbersIn(i, objects, numbers) {
				continue
			}
		}
		err := s.stage(i).Measure(test, numbers, func(first int, values []float64) {
			if at := first + s.shift(i) - frames.first; at < len(out) && at+len(values) > 0 {
				copy(out[max(0, at):], values[max(0, -at):])
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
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
		places := s.roster.places[object]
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
