package synth

import (
	"math/bits"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// Roughly the memory of a candidate, with room for its list to grow, and of an entry of seen.
const bytesPerChild, bytesPerKey = 300, 32

// expand replaces the beam with its children. A child only narrows its parent,
// so it is matched on just those labels that the parent matched.
func (r *beamRun) expand(c *crew) error {
	var children []candidate
	for _, parent := range r.candidates {
		if c.stopped() {
			return c.Context.Err()
		}
		if int64(len(children)*(bytesPerChild+len(r.labels)/8)+len(r.seen)*bytesPerKey) > r.Memory {
			return fault.New(fault.OverLimit, "the beam needs more memory than equivocal.memory allows").
				WithHint("raise that setting, lower %s, or narrow the task's vocabulary",
					hint.Either("beam_width", "--beam-width"))
		}
		r.children(&parent.sketch, func(child sketch) {
			if key := r.key(&child); !r.seen[key] {
				r.seen[key], children = true, append(children, candidate{sketch: child, key: key, hits: parent.hits})
			}
		})
	}
	r.candidates = children
	return c.each(len(children), func(w *worker, i int) error {
		child := &children[i]
		child.hits = slices.Clone(child.hits)
		w.use(&child.sketch)
		for l := range r.labels {
			if child.hits.has(l) {
				hit, err := w.matches(&r.labels[l])
				if child.hits.put(l, hit); err != nil {
					return err
				}
			}
		}
		return nil
	})
}

// children applies the paper's three actions in every way.
func (b *beam) children(parent *sketch, visit func(sketch)) {
	for step := range bits.Len8(b.shapeOf(parent).steps) { // duration refinement
		child := *parent
		if child.durations[step] += int32(b.options.DurationStep); int(child.durations[step]) <= b.options.MaxDuration {
			visit(child)
		}
	}
	b.withPredicate(parent, b.usable, func(child sketch, _ int) { visit(child) })
}

// withPredicate visits a sketch with each of some terms added in every way. Its slots and steps must be filled from the first.
func (m *prior) withPredicate(parent *sketch, terms []int, visit func(child sketch, added int)) {
	sh := m.shapeOf(parent)
	if sh.predicates == m.slots {
		return
	}
	steps := bits.Len8(sh.steps)
	for _, added := range m.additions(terms, bits.Len8(sh.variables)) {
		for step := range uint8(steps) { // graph construction
			if added.step = step; !slices.Contains(parent.atoms[:], added) {
				child := *parent
				child.atoms[sh.predicates] = added
				visit(child, int(added.term))
			}
		}
		if steps == m.steps || steps > 0 && !m.terms[added.term].usual {
			continue
		}
		for step := range steps + 1 { // sequence construction
			child := withStepAt(*parent, step)
			added.step = uint8(step)
			child.atoms[sh.predicates] = added
			visit(child, int(added.term))
		}
	}
}

// additions lists the terms on the variables in use and the next unused ones.
func (m *prior) additions(terms []int, inUse int) []atom {
	var all []atom
	for _, index := range terms {
		t := &m.terms[index]
		for first := range min(inUse+1, m.variables) {
			added := atom{term: uint16(index), a: uint8(first), b: uint8(flag(first == 0)), used: true}
			if t.objects == 1 || t.objects == 0 && first == 0 {
				all = append(all, added)
			}
			for second := 0; t.objects == 2 && second < min(max(inUse, first+1)+1, m.variables); second++ {
				if added.b = uint8(second); second > first || second < first && !t.symmetric() {
					all = append(all, added)
				}
			}
		}
	}
	return all
}

// withStepAt makes room for a new step.
func withStepAt(s sketch, step int) sketch {
	for i := range s.atoms {
		if a := &s.atoms[i]; a.used && int(a.step) >= step {
			a.step++
		}
	}
	copy(s.durations[step+1:], s.durations[step:])
	s.durations[step] = 0
	return s
}
