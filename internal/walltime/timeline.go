package walltime

import (
	"math"
	"slices"
)

// Timeline gives the times of two or more of a video's frames, in seconds. Both ascend.
type Timeline struct {
	Frames  []int32
	Seconds []float64
}

// At is the time of any frame since the first, taking the rate as steady between those that are given.
func (t *Timeline) At(frame int32) float64 {
	i, _ := slices.BinarySearch(t.Frames, frame)
	i = min(max(i, 1), len(t.Frames)-1)
	return t.Seconds[i] - t.Seconds[0] + float64(frame-t.Frames[i])/t.rate(i-1, i)
}

func (t *Timeline) rate(from, to int) float64 {
	return float64(t.Frames[to]-t.Frames[from]) / (t.Seconds[to] - t.Seconds[from])
}

// MeanRate is in frames a second.
func (t *Timeline) MeanRate() float64 { return t.rate(0, len(t.Frames)-1) }

// Drift is the furthest, in seconds, that a frame is from where the mean rate puts it.
func (t *Timeline) Drift() (seconds float64) {
	rate := t.MeanRate()
	for i, frame := range t.Frames {
		seconds = max(seconds, math.Abs(t.Seconds[i]-t.Seconds[0]-float64(frame-t.Frames[0])/rate))
	}
	return seconds
}

// Rates returns the least and the greatest rate that is kept up for a second.
func (t *Timeline) Rates() (least, greatest float64) {
	least, greatest = t.MeanRate(), t.MeanRate()
	from := 0
	for to := range t.Frames {
		for from < to && t.Seconds[to]-t.Seconds[from+1] >= 1 {
			from++
		}
		if t.Seconds[to]-t.Seconds[from] >= 1 {
			least, greatest = min(least, t.rate(from, to)), max(greatest, t.rate(from, to))
		}
	}
	return least, greatest
}

// Uneven reports whether one rate would misplace events, or falsify speeds by more than a dropped frame or two does.
func (t *Timeline) Uneven() bool {
	const drift, spread = 0.25, 1.15
	least, greatest := t.Rates()
	return t.Drift() > drift || greatest > spread*least && greatest-least > 2.5
}

// SteadyRate is a whole rate at which the frames can be laid out without crowding any out.
func (t *Timeline) SteadyRate() float64 {
	const rounding = 0.995
	_, greatest := t.Rates()
	return math.Ceil(rounding * min(greatest, 8*t.MeanRate()))
}

// Pauses reports whether more time passes between two of its frames than the least rate elsewhere explains.
func (t *Timeline) Pauses() bool {
	dense := Timeline{[]int32{0}, []float64{0}}
	for i := 1; i < len(t.Frames); i++ {
		if n, elapsed := len(dense.Frames)-1, t.Seconds[i]-t.Seconds[i-1]; elapsed <= strayingSeconds {
			dense.Frames = append(dense.Frames, dense.Frames[n]+t.Frames[i]-t.Frames[i-1])
			dense.Seconds = append(dense.Seconds, dense.Seconds[n]+elapsed)
		}
	}
	if len(dense.Frames) < 2 {
		return true
	}
	least, _ := dense.Rates()
	for i := 1; i < len(t.Frames); i++ {
		if t.Seconds[i]-t.Seconds[i-1] > strayingSeconds+float64(t.Frames[i]-t.Frames[i-1])/least {
			return true
		}
	}
	return false
}
