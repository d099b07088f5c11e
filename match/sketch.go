package match

import "equivocal/query"

// SketchAtom is a term, said of two variables in one step. The variables that the term does not name are ignored.
type SketchAtom struct {
	Term       int
	A, B, Step uint8
}

// Sketch is a query made of terms. Steps without atoms are left out.
type Sketch struct {
	Atoms     []SketchAtom
	Durations []query.Amount // by step
	Within    query.Amount
}

// Sketcher matches one sketch after another against Tabled segments, without allocating. It serves one goroutine.
type Sketcher struct {
	search
	terms     *Terms
	tabulator search
	sketch    *Sketch
	fps       float64 // for which the plan was made, or -1
	lookups   []uint8 // the atoms, those that rule out most first
}

// Sketcher makes a sketcher. Stop is as for Bound.Matcher.
func (t *Terms) Sketcher(stop func() bool) *Sketcher {
	s := &Sketcher{terms: t}
	s.stop, s.tabulator.stop, s.tabulator.source.sites = stop, stop, t.sites
	return s
}

// Use makes a sketch the one to match. It must not change until the next is used.
func (s *Sketcher) Use(sketch *Sketch) { s.sketch, s.fps = sketch, -1 }

func (s *Sketcher) makePlan(fps float64) {
	p := &s.plan
	p.reset(limitOf(s.sketch.Within, fps))
	for step, duration := range s.sketch.Durations {
		before := len(p.atoms)
		for _, a := range s.sketch.Atoms {
			if int(a.Step) == step {
				n := s.terms.nodes[a.Term]
				p.atoms = append(p.atoms, atom{
					node: n, term: a.Term, a: a.A, b: a.B, step: uint8(len(p.timings)),
					names: (n.names&1)<<a.A | (n.names>>1&1)<<a.B, selectivity: n.selectivity,
				})
			}
		}
		if len(p.atoms) > before {
			p.timings = append(p.timings, timing{least: max(1, duration.Frames(fps)), most: unlimited, mostGap: unlimited})
		}
	}
	s.finishPlan()
	s.fps, s.lookups = fps, s.lookups[:0]
	for _, stored := range []bool{true, false} { // a stored fact may spare the making of a table
		for i := range p.atoms {
			if (p.atoms[i].node.cost() == 0) == stored {
				s.lookups = append(s.lookups, uint8(i))
			}
		}
	}
}

// Holds reports whether the sketch occurs in the segment. Given some of the
// segment's objects, it must involve them all or, if it has fewer variables, no others.
func (s *Sketcher) Holds(segment *Tabled, involved []int) (bool, error) {
	if s.fps != segment.FPS {
		s.makePlan(segment.FPS)
	}
	s.source.openSegment(segment.Segment)
	if !s.begin() {
		return false, nil
	}
	for _, i := range s.lookups {
		a := &s.plan.atoms[i]
		t := segment.tables[a.term].Load()
		if t == nil {
			if err := s.tabulate(segment, a.term); err != nil {
				return false, err
			}
			t = segment.tables[a.term].Load()
		}
		if t == never || segment.Objects <= fewObjects && !(s.narrow(a.a, t.firsts, t.strideA) && s.narrow(a.b, t.seconds, t.strideB)) {
			return false, nil
		}
		s.tables[i] = t.table
	}
	if s.found = nil; len(involved) > 0 {
		s.found = func() bool { return s.involves(involved) && s.fitsTimes() }
	}
	return s.run() && s.err == nil, s.err
}

// narrow keeps those of a variable's candidates for which a term ever holds, if the term names it.
func (s *Sketcher) narrow(variable slot, ever uint64, stride int) bool {
	if stride == 0 {
		return true
	}
	s.allowed[variable%slots] &= ever
	return s.allowed[variable%slots] != 0
}

func (s *Sketcher) involves(objects []int) bool {
	var variables slotSet
	for _, l := range s.plan.levels[1 : s.plan.variables+1] {
		variables |= 1 << l.variable
	}
	shared := 0
	for _, object := range objects {
		if s.names(variables, object) {
			shared++
		}
	}
	return shared == min(len(objects), s.plan.variables)
}
