package synth

import (
	"math/bits"

	"equivocal/internal/match"
	"equivocal/internal/query"
)

// atom is a term said of two different variables in one step. The zero atom is an empty slot.
type atom struct {
	term       uint16
	a, b, step uint8
	used       bool
}

// sketch is a query as the search holds it: small, and copied by value. A step with no atoms is not there.
type sketch struct {
	atoms     [maxPredicates]atom
	durations [maxSteps]int32 // in frames; 0 is none
	window    int32
}

// shape counts a sketch's predicates, and has a bit for each step and variable that it uses.
type shape struct {
	predicates       int
	steps, variables uint8
	classed          uint8 // the variables whose class it gives
}

func (v *vocabulary) shapeOf(s *sketch) (sh shape) {
	for _, a := range s.atoms {
		if !a.used {
			continue
		}
		sh.predicates++
		sh.steps |= 1 << a.step
		switch v.terms[a.term].objects {
		case 1:
			sh.variables |= 1 << a.a
			sh.classed |= uint8(flag(v.terms[a.term].class)) << a.a
		case 2:
			sh.variables |= 1<<a.a | 1<<a.b
		}
	}
	return sh
}

func mix(x uint64) uint64 { // SplitMix64's finalizer
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// renamings lists the permutations of the variables, those that move only the first n first.
var renamings = func() [][maxVariables]uint8 {
	all := [][maxVariables]uint8{{0, 1, 2, 3}}
	for n := 1; n < maxVariables; n++ {
		for _, earlier := range all {
			for i := range n {
				swapped := earlier
				swapped[i], swapped[n] = swapped[n], swapped[i]
				all = append(all, swapped)
			}
		}
	}
	return all
}()

var factorials = [...]int{1, 1, 2, 6, 24}

// key is the same for sketches that differ only in the names of their variables and the slots that they use.
func (v *vocabulary) key(s *sketch) uint64 {
	sh := v.shapeOf(s)
	rank := func(step uint8) uint64 { return uint64(bits.OnesCount8(sh.steps & (1<<step - 1))) }
	times := mix(uint64(s.window) + 1)
	for step, frames := range s.durations {
		if sh.steps>>step&1 != 0 {
			times += mix(uint64(frames)<<8 | (rank(uint8(step))+1)<<56)
		}
	}
	least := ^uint64(0)
	for _, name := range renamings[:factorials[bits.Len8(sh.variables)]] {
		sum := times
		for _, a := range s.atoms {
			if !a.used {
				continue
			}
			t, first, second := &v.terms[a.term], name[a.a], name[a.b]
			switch {
			case t.objects == 0:
				first, second = 0, 0
			case t.objects == 1:
				second = 0
			case t.symmetric() && first > second:
				first, second = second, first
			}
			sum += mix(1<<62 | uint64(a.term)<<24 | uint64(first)<<16 | uint64(second)<<8 | rank(a.step))
		}
		least = min(least, sum)
	}
	return least
}

// clock spells a number of frames as a time. Where videos differ in rate, it is in seconds at the rate given.
type clock struct{ fps float64 }

func (c clock) time(frames int32) query.Amount {
	switch {
	case frames == 0:
		return query.Amount{}
	case c.fps == 0:
		return query.Of(float64(frames), query.Plain)
	}
	return query.Of(float64(int(float64(frames)/c.fps*1000+0.5))/1000, query.Seconds)
}

// worker matches sketches for one goroutine.
type worker struct {
	*match.Sketcher
	clock  clock
	sketch match.Sketch
}

func (w *worker) use(s *sketch) {
	m := &w.sketch
	m.Atoms, m.Durations, m.Within = m.Atoms[:0], m.Durations[:0], w.clock.time(s.window)
	steps := 0
	for _, a := range s.atoms {
		if a.used {
			m.Atoms, steps = append(m.Atoms, match.SketchAtom{Term: int(a.term), A: a.a, B: a.b, Step: a.step}), max(steps, int(a.step)+1)
		}
	}
	for _, frames := range s.durations[:steps] {
		m.Durations = append(m.Durations, w.clock.time(frames))
	}
	w.Use(m)
}
