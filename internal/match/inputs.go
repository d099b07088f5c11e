package match

import (
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// InputVariables are those of a learned predicate's inputs: its subject, its partner, and the next object.
// The partner is the predicate's second object or, if it has none, the nearest in each frame. The next is then the
// nearest besides those.
var InputVariables = []string{"a", "b", "c"}

// inputSet is the measures and conditions that a learned predicate reads.
type inputSet struct {
	nodes    []*node // a measure is a comparison whose first side it is
	measured []bool
	distance *node
	roles    slotSet // those that they name
}

// inputs compiles bound measures, as BindMeasure's queries spell them, and conditions. They call no learned predicate.
func (c *compiler) inputs(texts []string) (*inputSet, error) {
	outer := *c
	defer func() {
		c.variables, c.owned, c.models = outer.variables, outer.owned, outer.models
		c.negated, c.absent = outer.negated, outer.absent
	}()
	c.variables, c.owned, c.negated, c.absent, c.models = InputVariables, nil, false, false, nil
	set := &inputSet{}
	for _, text := range append([]string{"Distance(a, b) >= 0"}, texts...) {
		q, err := query.Parse(text)
		if err != nil {
			return nil, err
		}
		named := strings.Join(slices.Sorted(slices.Values(q.Variables())), "")
		if len(q.Steps) != 1 || !slices.Contains([]string{"", "a", "b", "c", "ab", "ac"}, named) {
			return nil, malformedInput(text)
		}
		nodes, err := c.all(q.Steps[0].Conditions[:1])
		if err != nil {
			return nil, err
		}
		n, measured := nodes[0], q.Steps[0].Conditions[0].Op == query.Compare
		if measured {
			n = n.measured()
		}
		if set.distance == nil {
			set.distance = n
			continue
		}
		set.nodes, set.measured, set.roles = append(set.nodes, n), append(set.measured, measured), set.roles|n.names
	}
	return set, nil
}

func malformedInput(text string) error {
	return fault.New(fault.Malformed, "a learned predicate cannot read %q", text)
}

// readInputs returns the series of each input over some frames. The partner is -1 for a predicate of one object.
func (s *search) readInputs(set *inputSet, subject, partner int, frames span) [][]float64 {
	outer := s.chosen
	defer func() { s.chosen = outer }()
	s.chosen[0], s.chosen[1] = subject, partner
	all := make([][]float64, len(set.nodes))
	fixed := slotSet(1<<0 | 1<<egoSlot)
	if partner >= 0 {
		fixed |= 1 << 1
	}
	for i, n := range set.nodes {
		if n.names&^fixed == 0 {
			all[i] = s.input(set, i, frames)
			if !set.measured[i] {
				s.hideUnseen(all[i], n.names, frames)
			}
		} else {
			all[i] = s.unknowns(frames.length())
		}
	}
	for i := s.source.segmentAt(frames.first); i < len(s.source.segments) && set.roles&^fixed != 0; i++ {
		start := s.source.shift(i)
		piece := frames.within(span{start, start + s.source.segments[i].Frames - 1})
		if start > frames.last || s.err != nil {
			break
		}
		if piece.length() > 0 {
			s.readNeighbours(set, subject, partner, piece, all, piece.first-frames.first)
		}
	}
	return all
}

// input returns one's series for the objects chosen. A condition is 1 or 0.
func (s *search) input(set *inputSet, i int, frames span) []float64 {
	n := set.nodes[i]
	if set.measured[i] {
		return s.series(n.inequality.Sides[0], n.parts[0][0], frames)
	}
	defer s.space.Release(s.space.Mark())
	values, holding := s.numbers.Take(frames.length()), s.maskOf(n)
	for i := range values {
		if values[i] = 0; holding.Has(frames.first + i) {
			values[i] = 1
		}
	}
	return values
}

// hideUnseen makes values unknown in the frames where one of the named objects is hidden.
func (s *search) hideUnseen(values []float64, names slotSet, frames span) {
	defer s.space.Release(s.space.Mark())
	seen := s.visibleIn(names, frames)
	for i := range values {
		if !seen.Has(frames.first + i) {
			values[i] = math.NaN()
		}
	}
}

// readNeighbours fills in, from a place on, the inputs of the objects that are nearest to the subject in some frames.
func (s *search) readNeighbours(set *inputSet, subject, partner int, frames span, all [][]float64, at int) {
	defer s.numbers.Release(s.numbers.Mark())
	nearest := s.twoNearest(set, subject, partner, frames)
	for rank, objects := range nearest {
		role := slot(1 + rank)
		if partner >= 0 {
			role++
		}
		if role > 2 || !set.roles.has(role) {
			continue
		}
		var done []float64
		for first, object := range objects {
			if math.IsNaN(object) || slices.Contains(done, object) {
				continue
			}
			done, s.chosen[role] = append(done, object), int(object)
			for i, n := range set.nodes {
				if !n.names.has(role) {
					continue
				}
				mark := s.numbers.Mark()
				for k, value := range s.input(set, i, span{frames.first + first, frames.last}) {
					if objects[first+k] == object {
						all[i][at+first+k] = value
					}
				}
				s.numbers.Release(mark)
			}
		}
	}
}

// twoNearest gives, for each frame, the nearest object to the subject and the next, or NaN. It leaves out a partner.
func (s *search) twoNearest(set *inputSet, subject, partner int, frames span) (nearest [2][]float64) {
	var least [2][]float64
	for rank := range nearest {
		nearest[rank], least[rank] = s.unknowns(frames.length()), s.unknowns(frames.length())
	}
	for object := range s.source.lifetimes().during(frames) {
		if object == subject || object == partner {
			continue
		}
		mark := s.numbers.Mark()
		s.chosen[1] = object
		for i, distance := range s.series(set.distance.inequality.Sides[0], set.distance.parts[0][0], frames) {
			if math.IsNaN(distance) || distance > least[1][i] {
				continue
			}
			// Ids settle a tie, since the order of objects depends on where the video was cut.
			beats := func(rank int) bool {
				return !(distance >= least[rank][i]) ||
					distance == least[rank][i] && s.source.id(object) < s.source.id(int(nearest[rank][i]))
			}
			if beats(0) {
				least[1][i], nearest[1][i], least[0][i], nearest[0][i] = least[0][i], nearest[0][i], distance, float64(object)
			} else if beats(1) {
				least[1][i], nearest[1][i] = distance, float64(object)
			}
		}
		s.numbers.Release(mark)
		s.work += frames.length() / 8
	}
	s.chosen[1] = partner
	return nearest
}

// InputReader gives the series of a learned predicate's inputs, for training it. It serves one goroutine.
type InputReader struct {
	search
	set *inputSet
}

// NewInputReader takes inputs as a model has them. Stop is as for a Matcher.
func NewInputReader(inputs []string, sites *predicate.Sites, stop func() bool) (*InputReader, error) {
	set, err := new(compiler).inputs(inputs)
	r := &InputReader{set: set}
	r.stop, r.source.sites = stop, sites
	return r, err
}

// Reach is how many frames to each side the inputs themselves read.
func (r *InputReader) Reach(fps float64) int { return reachOf(r.set.nodes, fps) }

// Open turns to consecutive segments of a video, with their boxes.
func (r *InputReader) Open(segments []*scene.Segment) {
	r.source.openVideo(segments)
	r.forgetMasks()
	r.chosen[egoSlot], r.err = r.source.objects, nil
}

// Read returns each input's values from one of the video's frames to another, given the ids of a subject and of
// any partner. They are NaN where unknown, and last until the next call.
func (r *InputReader) Read(subject, partner string, first, last int) ([][]float64, error) {
	r.numbers.Reset()
	if r.memo.full() {
		r.forgetMasks()
	}
	origin := r.source.segments[0].Origin
	a, _ := r.source.number(subject)
	b, paired := r.source.number(partner)
	if !paired || partner == "" {
		b = -1
	}
	inputs := r.readInputs(r.set, a, b, span{first - origin, last - origin})
	r.stopped()
	return inputs, r.err
}
