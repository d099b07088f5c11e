package walltime

import (
	"iter"
	"time"
)

// Period is a stretch of a local clock by which events are counted.
type Period int

// The periods. Under Whole, time is not divided.
const (
	Whole Period = iota
	Hour
	Day
)

// Floor returns the start of the period that holds t, on the clock of t's zone.
// When summer time ends, the hour that is shown twice is two periods, and the day has 25 hours.
func (p Period) Floor(t time.Time) time.Time {
	switch p {
	case Hour:
		return t.Add(-time.Duration(t.Minute()*60+t.Second())*time.Second - time.Duration(t.Nanosecond()))
	case Day:
		// Stepping back by hours is right even where the clocks skip or repeat midnight.
		start := Hour.Floor(t)
		for earlier := start; earlier.Day() == t.Day(); earlier = Hour.Floor(earlier.Add(-1)) {
			start = earlier
		}
		return start
	default:
		return time.Time{}
	}
}

// Split yields the start of each period that footage from start to end touches, and how much of it lies there.
func (p Period) Split(start, end time.Time) iter.Seq2[time.Time, time.Duration] {
	return func(yield func(time.Time, time.Duration) bool) {
		for from := start; from.Before(end); {
			period, to := p.Floor(from), end
			if p != Whole {
				// Any moment well inside the next period finds its start, whatever the length of this one.
				length := map[Period]time.Duration{Hour: time.Hour, Day: 24 * time.Hour}[p]
				if next := p.Floor(period.Add(length * 3 / 2)); next.After(from) && next.Before(end) {
					to = next
				}
			}
			if !yield(period, to.Sub(from)) {
				return
			}
			from = to
		}
	}
}
