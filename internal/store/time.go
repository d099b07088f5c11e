package store

import (
	"time"

	"equivocal/internal/walltime"
)

// Time returns when a frame was filmed, in the camera's time zone, or the zero time if the start or the rate is unknown.
func (v *Video) Time(frame int32) time.Time {
	if v.Start.IsZero() || v.FPS == 0 {
		return time.Time{}
	}
	return walltime.After(InZone(v.Start, v.TimeZone), int64(frame)-int64(v.StartFrame), v.FPS)
}

// Observed returns when a video's footage starts and ends: from its start time for its duration, and
// over all of its boxes. Without a start time only the difference has a meaning. It fails without a rate.
func (v *Video) Observed() (start, end time.Time, ok bool) {
	start = InZone(v.Start, v.TimeZone)
	end = start.Add(time.Duration(v.Seconds * float64(time.Second)))
	switch {
	case v.First == nil:
		return start, end, true
	case v.FPS == 0:
		return start, end, false
	}
	origin := int64(v.StartFrame)
	if v.Start.IsZero() { // frame numbers alone do not say that there was footage before the first box
		origin = int64(*v.First)
	}
	first, last := walltime.After(start, int64(*v.First)-origin, v.FPS), walltime.After(start, int64(*v.Last)+1-origin, v.FPS)
	// A last frame that overruns a stated duration by a moment would otherwise add an hour with next to no footage.
	if last.After(end) && (v.Seconds == 0 || last.Sub(end) > time.Second) {
		end = last
	}
	if first.Before(start) {
		start = first
	}
	return start, end, true
}
