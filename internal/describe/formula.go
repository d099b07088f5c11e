package describe

import (
	"math"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

type operator uint8

const (
	test operator = iota
	and
	or
	not
)

// formula is a condition in graded form: from 0 to 1 in each frame. A predicate's grade is one half
// at its threshold and follows its measure from there; and, or and not are least, most and the rest.
type formula struct {
	op    operator
	parts []formula

	test          *predicate.Test
	reach         *predicate.Test // if not nil, it holds wherever the grade is above 0
	roles         []role
	slope, offset float64 // the grade is slope * measure + offset; without a slope it is 0 or 1
}

// role says which object an argument is.
type role uint8

const (
	subject role = iota
	other
	egoVehicle
)

// How far from its threshold a measure must be to grade 0 or 1, as a share of that threshold.
const (
	vagueness       = 0.4
	statedVagueness = 0.05
)

func gradedTest(t *predicate.Test, objects []string, stated bool) formula {
	f := formula{test: t}
	for _, object := range objects {
		f.roles = append(f.roles, map[string]role{"a": subject, "b": other, query.Ego: egoVehicle}[object])
	}
	threshold := t.Threshold.Base()
	width := vagueness * math.Abs(threshold)
	switch {
	case !t.Measured() || threshold == 0:
		return f
	case stated:
		width = statedVagueness * math.Abs(threshold)
	case t.Name == "Faster": // a ratio, of which 1 is plainly false
		width = threshold - 1
	}
	if f.slope = 0.5 / width; t.Comparison == predicate.Below {
		f.slope = -f.slope
	}
	f.offset = 0.5 - f.slope*threshold
	if beyondZero := threshold - 0.501/f.slope; t.Comparison != predicate.NotAbove && width > 0 {
		f.reach = t.Reaching(beyondZero, f.roles[0] != f.roles[len(f.roles)-1])
	}
	return f
}

// addSheets adds to a list those that would spare the formula some measuring on a stage.
func (f *formula) addSheets(all []*predicate.Sheet, stage *predicate.Stage) []*predicate.Sheet {
	if f.reach != nil {
		all = stage.AddSheets(all, f.reach)
	}
	for i := range f.parts {
		all = f.parts[i].addSheets(all, stage)
	}
	return all
}

// series holds a grade for each frame from first on.
type series struct {
	first  int
	grades []float32
}

// fill writes the formula's grades for the tracks a and b. It reports false if all are 0.
func (s *Scorer) fill(out series, f *formula, a, b *track) bool {
	if f.op == test {
		return s.fillTest(out, f, a, b)
	}
	some := s.fill(out, &f.parts[0], a, b)
	if f.op == not {
		for i, grade := range out.grades {
			out.grades[i] = 1 - grade
		}
		return true
	}
	next := s.borrow(out.first, len(out.grades))
	defer s.giveBack()
	for part := 1; part < len(f.parts) && (some || f.op == or); part++ {
		if s.fill(next, &f.parts[part], a, b) {
			some = true
		} else if f.op == and {
			some = false
		}
		for i, grade := range next.grades {
			if (grade < out.grades[i]) == (f.op == and) {
				out.grades[i] = grade
			}
		}
	}
	return some
}

func (s *Scorer) fillTest(out series, f *formula, a, b *track) (some bool) {
	clear(out.grades)
	pieces := func(r role) []int { return [...]*track{a, b, &s.ego}[r].pieces }
	var objects [2]int
	for _, objects[0] = range pieces(f.roles[0]) {
		if len(f.roles) == 1 {
			some = s.fillPiece(out, f, objects[:1]) || some
			continue
		}
		for _, objects[1] = range pieces(f.roles[1]) {
			some = s.fillPiece(out, f, objects[:]) || some
		}
	}
	return some
}

func (s *Scorer) fillPiece(out series, f *formula, objects []int) (some bool) {
	s.objects = append(s.objects[:0], objects...)
	if f.slope == 0 {
		frames, err := s.stage.Mask(f.test, s.objects, &s.scratch)
		s.fail(err)
		for first, last := range frames.Runs() {
			for i := max(first-out.first, 0); i <= min(last-out.first, len(out.grades)-1); i++ {
				out.grades[i], some = 1, true
			}
		}
		return some
	}
	if f.reach != nil && s.stage.HasSheets() {
		frames := s.stage.Visible(objects[0]).Clone(&s.scratch)
		if s.stage.RuleOut(frames, f.reach, objects[0], objects[len(objects)-1]); frames.Empty() {
			return false
		}
	}
	cutoff := math.Inf(1)
	if zeroAt := -f.offset / f.slope; f.slope < 0 && zeroAt > 0 && !f.test.OrUnknown {
		cutoff = zeroAt * (1 + 1e-9)
	}
	s.fail(s.stage.MeasureBelow(cutoff, f.test, s.objects, func(first int, values []float64) {
		from := max(first, out.first)
		to := min(first+len(values), out.first+len(out.grades))
		if from >= to {
			return
		}
		grades := out.grades[from-out.first : to-out.first]
		for i, value := range values[from-first : to-first] {
			if grade := f.slope*value + f.offset; grade >= 1 { // neither branch takes NaN
				grades[i], some = 1, true
			} else if grade > 0 {
				grades[i], some = float32(grade), true
			}
		}
	}))
	return some
}

// borrow lends a series until giveBack. Formulas nest only a few deep, so a stack of them serves all.
func (s *Scorer) borrow(first, frames int) series {
	if s.lent == len(s.buffers) {
		s.buffers = append(s.buffers, nil)
	}
	if cap(s.buffers[s.lent]) < frames {
		s.buffers[s.lent] = make([]float32, frames)
	}
	s.lent++
	return series{first, s.buffers[s.lent-1][:frames]}
}

func (s *Scorer) giveBack() { s.lent-- }
