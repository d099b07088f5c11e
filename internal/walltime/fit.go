package walltime

import (
	"math"
	"time"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// How far timestamps may stray from a steady frame rate.
const (
	strayingSeconds = 2.0
	strayingShare   = 0.002 // of the time since the start: 29.97 frames a second pass for 30
)

// Stamp is the time of one frame.
type Stamp struct {
	Frame int32
	Reading
}

// Fit returns the time of the first of a video's stamps, which are in order of frame. Given no
// frame rate it also finds that, or leaves it 0 if the stamps are too few or too coarse to tell.
//
// A video has one start and one rate, so stamps that jump are refused.
func Fit(stamps []Stamp, fps float64, zone *time.Location) (start time.Time, rate float64, err error) {
	first, last := stamps[0], stamps[len(stamps)-1]
	starts, ends := first.instants(zone), last.instants(zone)
	if len(starts) == 0 || len(ends) == 0 {
		_, err = first.In(zone)
		if err == nil {
			_, err = last.In(zone)
		}
		return start, 0, err
	}
	// Where summer time ends a reading may be either of two instants. The other stamps show which.
	fits := 0
	for _, from := range starts {
		for _, to := range ends {
			tried := fps
			if fps == 0 {
				tried = measureRate(last.Frame-first.Frame, to.Sub(from), first.Wall == math.Trunc(first.Wall) && last.Wall == math.Trunc(last.Wall))
			}
			if stray := firstStray(stamps, from, tried, strayingShare); stray != nil {
				err = stray
			} else if !from.Equal(start) {
				start, rate, fits = from, tried, fits+1
			}
		}
	}
	if fits == 1 {
		return start, rate, nil
	} else if fits > 1 {
		_, err = first.In(zone)
	}
	return time.Time{}, 0, err
}

// measureRate takes a whole number, or else a broadcast rate such as 29.97, when the stamps cannot tell it from their own.
func measureRate(frames int32, elapsed time.Duration, wholeSeconds bool) float64 {
	const precision = 0.02
	resolution, seconds := 0.005, elapsed.Seconds()
	if wholeSeconds {
		resolution = 1
	}
	if resolution > precision*seconds {
		return 0
	}
	rate := float64(frames) / seconds
	for _, usual := range []float64{math.Round(rate), math.Round(rate) / 1.001} {
		if math.Abs(float64(frames)/usual-seconds) <= resolution {
			return usual
		}
	}
	return rate
}

// CheckPace is Fit's refusal for a stretch of a live video, whose camera may run a little off its stated rate.
// Like Fit without a zone, it cannot judge local times.
func CheckPace(stamps []Stamp, fps float64) error {
	const share = 0.03
	starts := stamps[0].instants(nil)
	if len(starts) == 0 {
		return nil
	}
	return firstStray(stamps, starts[0], fps, share)
}

func firstStray(stamps []Stamp, start time.Time, fps, share float64) error {
	if fps == 0 {
		return nil
	}
	for _, stamp := range stamps {
		expected := After(start, int64(stamp.Frame-stamps[0].Frame), fps)
		offset := stamp.Offset
		if _, local := expected.Zone(); math.IsNaN(offset) {
			offset = float64(local)
		}
		off := stamp.Wall - offset - seconds(expected)
		if math.Abs(off) > strayingSeconds+share*expected.Sub(start).Seconds() {
			return fault.New(fault.BadValue, "the timestamp of frame %d is %+.0f s from where a steady %.4g frames a second puts it", stamp.Frame, off, fps).
				WithHint("check %s, make a video of each unbroken stretch, or leave the column out with %s",
					hint.Either("fps", "--fps"), hint.Columns("skip=NAME"))
		}
	}
	return nil
}
