package store

import (
	"math"
	"time"

	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// Time returns when a frame was filmed, in the camera's time zone, or the zero time if the start or the rate is unknown.
func (v *Video) Time(frame int32) time.Time {
	if v.Start.IsZero() || v.FPS == 0 {
		return time.Time{}
	}
	return walltime.After(InZone(v.Start, v.TimeZone), int64(frame)-int64(v.StartFrame), v.FPS)
}

// origin is the frame at which the footage of a video with boxes starts. Frame numbers alone do not
// say that there was any before the first box, but a start time does, or a duration that reaches that box.
func (v *Video) origin() int64 {
	if v.Start.IsZero() && float64(*v.First-v.StartFrame) >= v.Seconds*v.FPS {
		return int64(*v.First)
	}
	return int64(v.StartFrame)
}

// Frames returns those of the video's footage, with or without boxes, if any are known.
func (v *Video) Frames() (frames tracks.Span, known bool) {
	first := int64(v.StartFrame)
	if v.First != nil {
		first = v.origin()
	}
	last := int64(min(float64(first)+math.Round(v.Seconds*v.FPS)-1, tracks.MaxFrame))
	if v.First != nil {
		first, last = min(first, int64(*v.First)), max(last, int64(*v.Last))
	}
	return tracks.Span{First: int32(first), Last: int32(last)}, first <= last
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
	origin := v.origin()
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
