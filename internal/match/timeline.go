package match

import (
	"iter"
	"slices"
	"sort"
)

// timeline places the steps of one assignment in time.
//
// Each step takes a stretch of one of its runs, and gaps and the window bound
// differences between the stretches' ends. The frame-wise minimum of two
// placements is then a placement too, so there is an earliest one, and raising
// lower bounds until nothing is violated finds it.
type timeline struct {
	steps    []placed
	window   int
	reversed *timeline
	runs     []span // of the occurrence in hand
}

type placed struct {
	timing
	runs     []span // those long enough: those added, or a cache's, which is not to be changed
	added    []span
	backward bool // the runs are to be read with time reversed
	stretch  span
	run      int   // the one that holds the stretch
	shared   []int // the frames, ascending, in which it follows the step before it within the frame
}

func (t *timeline) reset(timings []timing, window int) {
	t.steps, t.window = slices.Grow(t.steps[:0], len(timings))[:len(timings)], window
	for i := range t.steps {
		t.steps[i] = placed{timing: timings[i], added: t.steps[i].added[:0]}
	}
}

func (t *timeline) addRun(step int, run span) {
	if p := &t.steps[step]; run.last-run.first+1 >= p.least {
		p.added = append(p.added, run)
		p.runs = p.added
	}
}

func (p *placed) runAt(i int) span {
	if p.backward {
		return p.runs[len(p.runs)-1-i].reversed()
	}
	return p.runs[i]
}

// startAfter returns the first frame that the step may take, given the last of the step before it.
func (p *placed) startAfter(frame int) int {
	if _, shared := slices.BinarySearch(p.shared, frame); shared {
		return frame
	}
	return frame + 1 + p.leastGap
}

// settle moves the stretch forward to the first place where it fits, and reports whether there is one.
func (p *placed) settle() bool {
	end := max(p.stretch.last, p.stretch.first+p.least-1)
	p.run = sort.Search(len(p.runs), func(i int) bool { return p.runAt(i).last >= end })
	if p.run == len(p.runs) {
		return false
	}
	p.stretch.first = max(p.stretch.first, p.runAt(p.run).first)
	p.stretch.last = max(end, p.stretch.first+p.least-1)
	return true
}

// earliest finds the earliest placement that starts at or after one frame, with its last step at or after another.
func (t *timeline) earliest(start, lastStepStart int) bool {
	first, last := &t.steps[0], &t.steps[len(t.steps)-1]
	for i := range t.steps {
		if t.steps[i].stretch = (span{start, start}); t.steps[i].mostGap < t.steps[i].leastGap {
			return false
		}
	}
	last.stretch.first = max(start, lastStepStart)
	for i := 0; ; {
		if i == len(t.steps) {
			if last.stretch.last-first.stretch.first < t.window {
				return true
			}
			first.stretch.first, i = last.stretch.last-t.window+1, 0
		}
		step := &t.steps[i]
		if i > 0 {
			step.stretch.first = max(step.stretch.first, step.startAfter(t.steps[i-1].stretch.last))
		}
		if !step.settle() {
			return false
		}
		if end := step.stretch.first - 1 - step.mostGap; i > 0 && t.steps[i-1].stretch.last < end {
			t.steps[i-1].stretch.last = end
			i--
		} else {
			i++
		}
	}
}

// reverse sets up the same timeline with time running backward, where the earliest placement is this one's latest.
func (t *timeline) reverse() *timeline {
	if t.reversed == nil {
		t.reversed = &timeline{}
	}
	r, n := t.reversed, len(t.steps)
	r.steps, r.window = slices.Grow(r.steps[:0], n)[:n], t.window
	for i := range r.steps {
		original, next := &t.steps[n-1-i], &t.steps[(n-i)%n]
		r.steps[i] = placed{
			timing: timing{least: original.least, leastGap: next.leastGap, mostGap: next.mostGap},
			runs:   original.runs, backward: true,
		}
		for _, frame := range slices.Backward(next.shared) {
			r.steps[i].shared = append(r.steps[i].shared, -frame)
		}
	}
	return r
}

func (s span) reversed() span { return span{-s.last, -s.first} }

// occurrences yields the frames of each event, and each step's whole run in it, which last until the next.
// One step's events are its runs. With more, an event is the tightest
// occurrence, and the next starts no earlier than the run in which it ended.
func (t *timeline) occurrences() iter.Seq2[span, []span] {
	return func(yield func(span, []span) bool) {
		n := len(t.steps)
		if n == 1 {
			for i, run := range t.steps[0].runs {
				if !yield(run, t.steps[0].runs[i:i+1]) {
					return
				}
			}
			return
		}
		var reversed *timeline
		last := &t.steps[n-1]
		for ended := (span{0, -1}); t.earliest(ended.first, ended.last+1); {
			if reversed == nil {
				reversed = t.reverse()
			}
			end := last.stretch.last
			reversed.earliest(-end, -end)
			t.runs = slices.Grow(t.runs[:0], n)[:n]
			for i := range reversed.steps {
				step := &reversed.steps[i]
				t.runs[n-1-i] = step.runAt(step.run).reversed()
			}
			start := -reversed.steps[n-1].stretch.last
			if !yield(span{start, end}, t.runs) {
				return
			}
			if ended = last.runs[last.run]; start == end { // its first step came before its last, though in that frame
				ended.first = end + 1
			}
		}
	}
}
