package synth

import (
	"math/bits"
	"slices"
)

// simplifier rewrites a sketch in ways that leave its matches in a panel as they are.
type simplifier struct {
	*panel
	worker *worker
	sketch sketch
	hits   bitSet
	err    error
}

// minimal drops, the rarest first, each part of a sketch that changes nothing, and says what objects are as early as it can.
func (p *panel) minimal(w *worker, original sketch, hits bitSet) (sketch, error) {
	s := simplifier{panel: p, worker: w, sketch: original, hits: hits}
	s.try(wider, func(k *sketch) { k.window = 0 })
	var slots []int
	for slot, a := range original.atoms {
		if a.used {
			slots = append(slots, slot)
		}
	}
	slices.SortStableFunc(slots, func(i, j int) int { return p.byWeight(original.atoms[i], original.atoms[j]) })
	for _, slot := range slots {
		s.gather(slot)
	}
	for _, slot := range slots {
		s.try(wider, func(k *sketch) { k.atoms[slot] = atom{} })
	}
	for step := range original.durations {
		s.try(wider, func(k *sketch) { k.durations[step] = 0 })
	}
	return s.sketch, s.err
}

// gather moves an attribute to the first step that says something else of its object.
func (s *simplifier) gather(slot int) {
	attribute := func(a atom) bool { return s.terms[a.term].test != nil && s.terms[a.term].test.Attribute }
	moved, steps := s.sketch.atoms[slot], uint8(0)
	for _, a := range s.sketch.atoms {
		if objects := s.terms[a.term].objects; a.used && !attribute(a) && (objects > 0 && a.a == moved.a || objects > 1 && a.b == moved.a) {
			steps |= 1 << a.step
		}
	}
	if steps != 0 && attribute(moved) {
		s.try(unrelated, func(k *sketch) { k.atoms[slot].step = uint8(bits.TrailingZeros8(steps)) })
	}
}

func (s *simplifier) try(how relation, change func(*sketch)) {
	next := s.sketch
	change(&next)
	sh := s.shapeOf(&next)
	if next == s.sketch || sh.predicates == 0 || s.err != nil {
		return
	}
	if len(s.extra) > 0 && sh.classed != s.shapeOf(&s.sketch).classed {
		return // of a rare event, the panel has too few near misses to show that a class does not matter
	}
	s.worker.use(&next)
	for i := s.size() - 1; i >= 0; i-- {
		if how != wider || !s.hits.has(i) {
			var hit bool
			if hit, s.err = s.holds(s.worker, i); hit != s.hits.has(i) || s.err != nil {
				return
			}
		}
	}
	s.sketch = next
}
