package match

import (
	"errors"
	"math"
	"slices"

	"equivocal/fault"
	"equivocal/internal/model"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// models has the learned predicates that a query calls, by name.
type models map[string]*model.Model

// bindModels finds those of a bound query, and checks that the dataset can give all that they read.
func bindModels(q *query.Query, catalog *predicate.Catalog) (models, error) {
	found := models{}
	_, err := q.Map(func(c query.Condition) (query.Condition, error) {
		for _, side := range c.Parts {
			call := side[0]
			for call.Op == query.Measure && call.Parts != nil {
				call = call.Parts[0][0]
			}
			if call.Op != query.Measure || call.Name != predicate.LearnedName || found[call.Values[0].Text] != nil {
				continue
			}
			m, err := predicate.FindLearned(catalog, call)
			if err != nil {
				return c, err
			}
			if err := checkInputs(m, catalog); err != nil {
				return c, cannotRead(call, err)
			}
			found[call.Values[0].Text] = m
		}
		return c, nil
	})
	return found, err
}

// checkInputs accepts a class or a value that the dataset lacks, which is then true of nothing.
func checkInputs(m *model.Model, catalog *predicate.Catalog) error {
	plain := predicate.WithLearned(catalog, nil)
	for _, input := range m.Inputs {
		q, err := query.Parse(input)
		if err != nil {
			return err
		}
		if _, err := bind(q, plain, plain.Rebind); err != nil {
			return err
		}
	}
	return nil
}

func cannotRead(call query.Condition, err error) error {
	cause, ours := errors.AsType[*fault.Error](err)
	if !ours {
		return err
	}
	refusal := fault.New(cause.Code, "the learned predicate %s reads what this dataset cannot give: %s",
		call.Values[0], cause.Message)
	refusal.Hint, refusal.Position = cause.Hint, call.At
	return refusal
}

func (m models) encode() map[string][]byte {
	packed := map[string][]byte{}
	for name, one := range m {
		packed[name] = one.Encode()
	}
	return packed
}

func decodeModels(packed map[string][]byte) (models, error) {
	decoded := models{}
	for name, bytes := range packed {
		one, err := model.Decode(bytes)
		if err != nil {
			return nil, err
		}
		decoded[name] = one
	}
	return decoded, nil
}

// learned is a compiled learned predicate.
type learned struct {
	*model.Model
	inputs *inputSet
}

// learned makes a node of a score. Its inputs are its one part, though they have variables of their own.
func (c *compiler) learned(n *node, score *predicate.Formula) error {
	m := c.models[score.Learned()]
	if m == nil || m.Objects != len(score.Call.Objects) {
		return fault.New(fault.Unknown, "unknown learned predicate %q", score.Learned())
	}
	inputs, err := c.inputs(m.Inputs)
	if err != nil {
		return err
	}
	n.op, n.learned, n.parts = query.Measure, &learned{m, inputs}, [][]*node{append(inputs.nodes, inputs.distance)}
	for _, name := range score.Call.Objects {
		at, _ := c.slotOf(name)
		n.args, n.names = append(n.args, at), n.names|1<<at
	}
	return nil
}

// margin is how far from a frame the rows lie that decide its score: the two around it, and their neighbours.
func (l *learned) margin(fps float64) int { return 2 * model.Stride(l.Step, fps) }

func (l *learned) reach(fps float64) int { return l.margin(fps) + model.Reach(l.Features, fps) }

// scoring is a search's memory for learned predicates.
type scoring struct {
	model.Summarizer
	entries []int16
	scores  []float32
}

// scoreEach writes a learned predicate's score in each of some frames: that of the nearer frame that is scored.
func (s *search) scoreEach(n *node, frames span, out []float64) {
	defer s.numbers.Release(s.numbers.Mark())
	defer s.space.Release(s.space.Mark())
	l, segment, life := n.learned, s.source.segments[0], s.sharedLife(n.names)
	stride, scored := model.Stride(l.Step, segment.FPS), frames.widened(l.margin(segment.FPS)).within(life)
	read := scored.widened(model.Reach(l.Features, segment.FPS)).within(span{0, s.source.frames - 1})
	if scored.length() <= 0 {
		return
	}
	seen := s.visibleIn(n.names, scored)
	var places []int
	for frame := (segment.Origin+scored.first+stride-1)/stride*stride - segment.Origin; frame <= scored.last; frame += stride {
		if seen.Has(frame) {
			places = append(places, frame-read.first)
		}
	}
	if places == nil {
		return
	}
	partner := -1
	if len(n.args) > 1 {
		partner = s.chosen[n.args[1]]
	}
	scores := s.scoring.score(l, s.readInputs(l.inputs, s.chosen[n.args[0]], partner, read), places, stride, segment.FPS)
	s.work += len(places) * len(l.Features) / 8
	for _, reach := range [...]span{{1 - stride, stride - 1}, {-stride / 2, (stride - 1) / 2}} {
		for i, place := range places {
			near := span{read.first + place + reach.first, read.first + place + reach.last}.within(frames)
			for frame := near.first; frame <= near.last; frame++ {
				if seen.Has(frame) {
					out[frame-frames.first] = math.Round(float64(scores[i])*1e6) / 1e6
				}
			}
		}
	}
}

func (s *scoring) score(l *learned, inputs [][]float64, places []int, stride int, fps float64) []float32 {
	width := len(l.Weights)
	s.entries = slices.Grow(s.entries[:0], len(places)*width)[:len(places)*width]
	s.scores = slices.Grow(s.scores[:0], len(places))[:len(places)]
	clear(s.entries)
	s.Fill(slices.Collect(slices.Chunk(s.entries, width)), l.Features, inputs, places, fps)
	l.Score(s.scores, s.entries)
	for from, i := 0, 1; i <= len(places); i++ {
		if i == len(places) || places[i] != places[i-1]+stride {
			model.Smooth(s.scores[from:i])
			from = i
		}
	}
	return s.scores
}
