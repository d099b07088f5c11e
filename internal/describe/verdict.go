package describe

import (
	"math"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/mask"
	"equivocal/internal/scene"
)

// verdict is how true a claim is of a track, and when.
type verdict struct {
	grade       float64
	first, last int // frames in which it is more true than false; last < first if there are none
}

var falsehood = verdict{last: -1}

// window is the stretch of a segment that a claim is judged over.
type window struct {
	from    int  // frames before this one do not count
	ordered bool // the claim is one step of several, so it need not last the whole track
}

// judge grades a claim, as if it were not negated, of the track a and, if it names another, b.
func (s *Scorer) judge(c *claim, a, b *track, in window) verdict {
	first, last, seen := max(a.first, in.from), a.last, a.visible
	if b != nil {
		first, last = max(first, b.first), min(last, b.last)
	}
	if first > last || c.graded == nil {
		return falsehood
	}
	if s.scratch.Reset(); b != nil || first > a.first {
		seen = seen.Clone(&s.scratch)
		seen.Unset(0, first-1)
		if b != nil {
			seen.And(b.visible)
		}
	}
	out := s.borrow(first, last-first+1)
	defer s.giveBack()
	whole, divided, began := verdict{grade: 1, first: first}, falsehood, float32(0)
	for step := range c.graded {
		if !s.fill(out, &c.graded[step], a, b) {
			return falsehood
		}
		if step == 0 {
			began = out.grades[0]
		} else if len(c.graded) == 2 && !c.Not && c.Seconds == 0 && !s.training {
			divided = s.atCut(whole, began, out)
		}
		seconds := max(c.aspect.seconds(), c.steps[step].Least.Base())
		strict := c.steps[step].Least.Given
		if c.Seconds > 0 && step == len(c.graded)-1 {
			seconds, strict = c.Seconds, true
		}
		var v verdict
		var grades []float32
		if c.aspect >= mostly && !in.ordered {
			v = overall(out, seen, c.aspect)
		} else {
			grades = out.keep(seen, whole.first)
			if v = bestStretch(grades, seen, whole.first, s.frames(seconds), strict); strict {
				v.grade = ramp(v.grade, 0.8, 1)
			}
		}
		tooFaint := grades != nil && v.grade*seconds < 0.4*glimpse // to have a glimpse that is half true
		if v.grade < barely && !tooFaint && !strict && !s.training && c.mayBeBrief() {
			if grades == nil {
				grades = out.keep(seen, whole.first)
			}
			if brief := bestStretch(grades, seen, whole.first, s.frames(glimpse), true); brief.grade > 0.5 {
				v = verdict{barely, brief.first, brief.last}
			}
		}
		if v.last < v.first {
			v.first = last + 1 // no later step can follow it
		}
		whole = verdict{min(whole.grade, v.grade), v.first, v.last}
	}
	if divided.grade > whole.grade {
		return divided
	}
	return whole
}

// A motion that goes on for a glimpse, in seconds, is an event for a query, so a search must list it, if only last.
// With the grade barely it matches a phrase for one object, but does not join those of a plural.
const (
	glimpse = 0.5
	barely  = 0.62
)

// mayBeBrief leaves out a turn, for which a query asks a whole angle: a glimpse of one is a tracker's wobble.
func (c *claim) mayBeBrief() bool {
	return c.channel == Motion && !c.Not && c.aspect > briefly && c.aspect < throughout &&
		!strings.HasPrefix(c.Name, "turn")
}

// atCut grades a change, such as a stop, that a cut divides so that neither segment has enough of both its steps.
// The segment in which the second becomes true gets it, if that has any of the first. Lead is the verdict on the
// first step, and began its grade in the series' first frame.
func (s *Scorer) atCut(lead verdict, began float32, second series) verdict {
	grades, end := second.grades, second.first+len(second.grades)-1
	if s.stage.Flags&scene.CutAfter != 0 && end == s.stage.Frames-1 && lead.grade >= barely && grades[len(grades)-1] > 0.5 {
		return verdict{barely, end, end}
	}
	if s.stage.Flags&scene.CutBefore != 0 && second.first == 0 && began > 0 && grades[0] < barely {
		if at := slices.Index(grades[:min(len(grades), s.frames(3))], 1); at > 0 {
			return verdict{barely, at, at}
		}
	}
	return falsehood
}

func (s *Scorer) frames(seconds float64) int { return int(math.Round(seconds * s.stage.FPS)) }

func ramp(value, from, to float64) float64 { return min(max((value-from)/(to-from), 0), 1) }

// overall averages the grades over the frames that are seen.
func overall(s series, seen mask.Mask, a aspect) verdict {
	v, sum, frames := verdict{first: math.MaxInt, last: -1}, float32(0), 0
	for first, last := range seen.Runs() {
		frames += last - first + 1
		for i, grade := range s.grades[first-s.first : last-s.first+1] {
			if sum += grade; grade > 0.5 {
				v.first, v.last = min(v.first, first+i), first+i
			}
		}
	}
	if mean := float64(sum) / float64(max(frames, 1)); a == mostly {
		v.grade = ramp(mean, 0.1, 0.8)
	} else {
		v.grade = ramp(mean, 0.5, 0.95)
	}
	return v
}

// keep closes up the grades of the frames that are seen, from one on, and so passes over those in which a tracker
// lost the object. It spoils the series.
func (s series) keep(seen mask.Mask, from int) []float32 {
	kept := 0
	for first, last := range seen.Runs() {
		if first = max(first, from); first <= last {
			kept += copy(s.grades[kept:], s.grades[first-s.first:last-s.first+1])
		}
	}
	return s.grades[:kept]
}

// bestStretch finds the best mean of so many grades that were kept. A shorter track is judged whole, unless strict.
func bestStretch(grades []float32, seen mask.Mask, from, length int, strict bool) verdict {
	if !strict {
		length = min(length, len(grades))
	}
	length = max(length, 1)
	firstAt, lastAt, sum, best := -1, -1, float32(0), float32(0)
	for i, grade := range grades {
		if sum += grade; i >= length {
			sum -= grades[i-length]
		}
		if sum > best {
			best = sum
		}
		if 2*sum > float32(length) {
			if lastAt = i; firstAt < 0 {
				firstAt = i
			}
		}
	}
	// Rounding keeps a full grade exactly 1, which lets a search stop early.
	v := verdict{grade: ramp(math.Round(float64(best)/float64(length)*1000), 0, 1000), last: -1}
	if firstAt >= 0 {
		v.first, v.last = nthFrame(seen, from, firstAt), nthFrame(seen, from, lastAt)
	}
	return v
}

func nthFrame(seen mask.Mask, from, n int) int {
	for first, last := range seen.Runs() {
		if first = max(first, from); first+n <= last {
			return first + n
		}
		n -= max(last-first+1, 0)
	}
	return -1
}

// follows reports whether one node's doings stand to another's as a timing fact says.
func follows(fact english.Fact, own, target *fit) bool {
	if fact.Name == "while" {
		return own.first <= target.last && target.first <= own.last
	}
	return own.last > target.first
}
