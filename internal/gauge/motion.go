package gauge

import (
	"math"
	"slices"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

const (
	restingSpeed   = 0.5 // metres a second, as for Stopped
	longestBridged = 2   // seconds without a known speed, over which an object is taken to have gone on
)

// Motion sums up a track's speeds. Each value is nil if no speed is known.
type Motion struct {
	Distance                      *float64 // in metres or pixels
	MeanSpeed, P85Speed, MaxSpeed *float64
}

// motion gathers the speeds of one track.
type motion struct {
	unit           query.Amount
	speed, stopped *predicate.Test // nil where the video cannot give them

	frames  []int32
	speeds  []float64
	resting []bool
}

// prepareMotion readies the gauge for the video's speeds in a unit, or for none.
func (g *Gauge) prepareMotion(unit string) {
	m := &g.motion
	m.unit, m.speed, m.stopped = query.Amount{Number: 1, Unit: unit, Given: true}, nil, nil
	if unit == "" {
		return
	}
	if speed := builtin("Stopped", query.Value{Amount: m.unit}); g.offers(speed) {
		m.speed = speed
	}
	const restingWidths = 0.2
	if stopped := builtin("Stopped", query.Value{Amount: query.Of(restingWidths, query.Plain)}); g.offers(stopped) {
		m.stopped = stopped
	}
}

func (m *motion) reset() { m.frames, m.speeds, m.resting = m.frames[:0], m.speeds[:0], m.resting[:0] }

// add takes an object as at rest only where it is so both on the ground and for its size: a mouse walks
// at under half a metre a second, and a distant car at a fraction of its width.
func (m *motion) add(s stretch) error {
	if m.speed == nil {
		return nil
	}
	row := len(m.speeds)
	err := s.measure(m.speed, func(frame int, speeds []float64) {
		m.speeds = append(m.speeds, speeds...)
		for i := range speeds {
			m.frames, m.resting = append(m.frames, int32(frame+i)), append(m.resting, false)
		}
	})
	if err != nil || m.stopped == nil || !slices.ContainsFunc(m.speeds[row:], m.isSlow) {
		return err
	}
	return s.measure(m.stopped, func(_ int, widths []float64) {
		for _, speed := range widths {
			m.resting[row] = m.isSlow(m.speeds[row]) && m.stopped.Holds(speed)
			row++
		}
	})
}

func (m *motion) isSlow(speed float64) bool {
	return speed < restingSpeed || m.unit.Dimension() == query.PixelSpeed
}

// distance integrates the smoothed speed. A sum of steps would add up the jitter of the boxes.
func (m *motion) distance(fps float64) float64 {
	total, before, since := 0.0, 0.0, math.Inf(-1)
	for row, speed := range m.speeds {
		if !isKnown(speed) {
			continue
		}
		if m.resting[row] {
			speed = 0
		}
		if frames := float64(m.frames[row]) - since; frames <= longestBridged*fps || frames == 1 {
			total += (before + speed) / 2 * frames
		}
		before, since = speed, float64(m.frames[row])
	}
	return total / fps
}

func (g *Gauge) sumUpMotion() Motion {
	m := &g.motion
	if g.known = appendKnown(g.known[:0], m.speeds); len(g.known) == 0 {
		return Motion{}
	}
	speed := func(s Statistic) *float64 { return Rounded(s.Of(g.known) / m.unit.Base()) }
	return Motion{Rounded(m.distance(g.FPS())), speed(Mean), speed(85), speed(Max)}
}
