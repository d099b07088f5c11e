package walltime

import "time"

// Period is a stretch of a local clock by which events are counted: at most a day. Periods start afresh at midnight.
type Period time.Duration

// The periods that have names.
const (
	Hour = Period(time.Hour)
	Day  = 24 * Hour
)

// Around returns the start and end of the period that holds t, on the clock of t's zone. When summer time ends,
// the day has 25 hours. Any shorter period ends as the clocks change, so an hour that is shown twice is two.
func (p Period) Around(t time.Time) (start, end time.Time) {
	if p == Day {
		start = midnight(t)
		// Any moment well inside the next day finds its start, whatever the length of this one.
		return start, midnight(start.Add(36 * time.Hour))
	}
	hour, minute, second := t.Clock()
	shown := time.Duration((hour*60+minute)*60+second)*time.Second + time.Duration(t.Nanosecond())
	start = t.Add(-shown % time.Duration(p))
	end = Earlier(start.Add(time.Duration(p)), t.Add(time.Duration(Day)-shown))
	changed, changes := t.ZoneBounds()
	if changed.After(start) && !sameOffset(start, t) {
		start = changed
	}
	if changes.After(t) && !sameOffset(end.Add(-1), t) {
		end = Earlier(end, changes)
	}
	return start, end
}

// midnight steps back by hours, which is right even where the clocks skip or repeat it.
func midnight(t time.Time) (start time.Time) {
	for earlier := t; earlier.Day() == t.Day(); earlier = start.Add(-1) {
		start, _ = Hour.Around(earlier)
	}
	return start
}

func sameOffset(a, b time.Time) bool {
	_, first := a.Zone()
	_, second := b.Zone()
	return first == second
}

// Earlier is the earlier of two times.
func Earlier(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

// Later is the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
