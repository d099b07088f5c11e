package tally

import (
	"slices"
	"time"

	"equivocal/tracks"
)

// seamSlack is how far apart two files of one unbroken recording may be said to end and start.
const seamSlack = 250 * time.Millisecond

// seams matches the events that are going on as a camera's file ends with those that are as its next one starts.
type seams struct {
	ends map[seamKey][]*bout
	held []*bout
}

type seamKey struct {
	camera string
	group
}

// bout is an event, or its part in one zone.
type bout struct {
	*footage
	group
	frames  tracks.Span
	seconds float64
	goesOn  *bout // its part in the next file
}

func (b *bout) key() seamKey    { return seamKey{b.Camera, b.group} }
func (b *bout) over() time.Time { return b.Time(b.frames.Last + 1) }

// hold keeps a bout that may reach into another file, and reports whether it did.
func (s *seams) hold(b bout) bool {
	frames, _ := b.Frames()
	if b.Start.IsZero() || b.FPS == 0 || b.frames.First == b.frames.Last {
		return false
	}
	atEnd := b.frames.Last == frames.Last
	if !atEnd && !b.atStart() {
		return false
	}
	held := new(b)
	if s.held = append(s.held, held); atEnd {
		if s.ends == nil {
			s.ends = map[seamKey][]*bout{}
		}
		s.ends[b.key()] = append(s.ends[b.key()], held)
	}
	return true
}

// atStart allows for the few frames that a tracker takes to confirm what it sees.
func (b *bout) atStart() bool {
	frames, _ := b.Frames()
	return float64(b.frames.First-frames.First)/b.FPS <= seamSlack.Seconds()
}

// joined returns the held bouts, each with the length of those that go on from it, which it leaves out.
func (s *seams) joined() []*bout {
	for _, ends := range s.ends {
		slices.SortStableFunc(ends, func(a, b *bout) int { return a.over().Compare(b.over()) })
	}
	continues := func(b *bout) bool { return b.atStart() && s.link(b) }
	firsts := slices.DeleteFunc(s.held, continues)
	for _, b := range firsts {
		for next := b.goesOn; next != nil; next = next.goesOn {
			b.seconds += next.seconds
		}
	}
	return firsts
}

// link looks for a bout that was going on just before another's file started.
func (s *seams) link(b *bout) bool {
	frames, _ := b.Frames()
	seam, slack := b.Time(frames.First), seamSlack+time.Duration(float64(time.Second)/b.FPS)
	ends := s.ends[b.key()]
	i, _ := slices.BinarySearchFunc(ends, seam.Add(-slack), func(end *bout, at time.Time) int {
		return end.over().Compare(at)
	})
	for ; i < len(ends) && ends[i].over().Sub(seam) <= slack; i++ {
		if earlier := ends[i]; earlier.goesOn == nil && earlier.Start.Before(b.Start) {
			earlier.goesOn = b
			return true
		}
	}
	return false
}
