package synth

import (
	"math/bits"
	"slices"
)

// expand replaces the beam with its children. A child only narrows its parent,
// so it is matched on just those labels that the parent matched.
func (r *beamRun) expand(c *crew) error {
	var children []candidate
	for _, parent := range r.candidates {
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

// children applies the paper's three actions in every way. Slots and steps are filled from the first.
func (b *beam) children(parent *sketch, visit func(sketch)) {
	sh := b.shapeOf(parent)
	steps := bits.Len8(sh.steps)
	for step := range steps { // duration refinement
		child := *parent
		if child.durations[step] += int32(b.options.DurationStep); int(child.durations[step]) <= b.options.MaxDuration {
			visit(child)
		}
	}
	if sh.predicates == b.slots {
		return
	}
	for _, added := range b.additions(bits.Len8(sh.variables)) {
		for step := range uint8(steps) { // graph construction
			if added.step = step; !slices.Contains(parent.atoms[:], added) {
				child := *parent
				child.atoms[sh.predicates] = added
				visit(child)
			}
		}
		for step := 0; step <= steps && steps < b.steps; step++ { // sequence construction
			child := withStepAt(*parent, step)
			added.step = uint8(step)
			child.atoms[sh.predicates] = added
			visit(child)
		}
	}
}

// additions lists every term on the variables in use and the next unused ones.
func (b *beam) additions(inUse int) []atom {
	var all []atom
	for _, index := range b.usable {
		t := &b.terms[index]
		for first := range min(inUse+1, b.variables) {
			added := atom{term: uint16(index), a: uint8(first), b: uint8(flag(first == 0)), used: true}
			if t.objects == 1 || t.objects == 0 && first == 0 {
				all = append(all, added)
			}
			for second := 0; t.objects == 2 && second < min(max(inUse, first+1)+1, b.variables); second++ {
				if added.b = uint8(second); second > first || second < first && !t.test.Symmetric {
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
