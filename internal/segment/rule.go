// Package segment cuts a video into the rows that are stored.
package segment

import (
	"math"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

const (
	defaultSeconds = 5
	defaultFrames  = 128 // when the rate is unknown
)

// Rule says how long segments are. The zero Rule is the default: 5 s, or 128 frames when the rate is unknown.
type Rule struct {
	Seconds float64
	Frames  int
	Whole   bool
	// Growing cuts even a short video, so that its segments keep their names as it grows.
	Growing bool
}

// ParseRule reads "5s", "20f", "whole", or "" for the default.
func ParseRule(text string) (Rule, error) {
	spelled := strings.ToLower(strings.TrimSpace(text))
	if spelled == "" || spelled == "whole" {
		return Rule{Whole: spelled == "whole"}, nil
	}
	if number, ok := strings.CutSuffix(spelled, "s"); ok {
		if seconds, err := strconv.ParseFloat(number, 64); err == nil && seconds > 0 && seconds <= tracks.MaxSpan {
			return Rule{Seconds: seconds}, nil
		}
	} else if number, ok := strings.CutSuffix(spelled, "f"); ok {
		if frames, err := strconv.Atoi(number); err == nil && frames > 0 && frames <= tracks.MaxSpan {
			return Rule{Frames: frames}, nil
		}
	}
	return Rule{}, fault.New(fault.BadValue, "invalid segment length %q", text).
		WithHint("give seconds (5s), frames (20f) or whole")
}

func (r Rule) String() string {
	switch {
	case r.Whole:
		return "whole"
	case r.Frames > 0:
		return strconv.Itoa(r.Frames) + "f"
	case r.Seconds > 0:
		return strconv.FormatFloat(r.Seconds, 'f', -1, 64) + "s"
	}
	return ""
}

// Length returns the frames per segment at a frame rate, or 0 for whole videos.
func (r Rule) Length(fps float64) (int, error) {
	switch {
	case r.Whole:
		return 0, nil
	case r.Frames > 0:
		return r.Frames, nil
	case fps == 0 && r.Seconds > 0:
		return 0, fault.New(fault.NotReady, "segments of %s need a frame rate", r).
			WithHint("give %s, or a length in frames such as %s", hint.FPS(), hint.Segment("128f"))
	case fps == 0:
		return defaultFrames, nil
	case r.Seconds == 0:
		r.Seconds = defaultSeconds
	}
	return int(min(max(1, math.Round(r.Seconds*fps)), tracks.MaxSpan)), nil
}
