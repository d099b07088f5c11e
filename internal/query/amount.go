package query

import (
	"maps"
	"math"
	"slices"
	"strconv"
)

// Dimension is what an amount measures, named by its base unit.
type Dimension string

// The dimensions.
const (
	Plain             Dimension = "" // frames, box widths or a ratio, by where it stands
	Frames            Dimension = "f"
	Seconds           Dimension = "s"
	Pixels            Dimension = "px"
	PixelSpeed        Dimension = "px/s"
	PixelAcceleration Dimension = "px/s2"
	Metres            Dimension = "m"
	Speed             Dimension = "m/s"
	Acceleration      Dimension = "m/s2"
	Degrees           Dimension = "deg"
	TurnRate          Dimension = "deg/s"
)

type unit struct {
	dimension Dimension
	factor    float64
}

var units = map[string]unit{
	"": {Plain, 1}, "%": {Plain, 0.01},
	"f": {Frames, 1}, "s": {Seconds, 1}, "ms": {Seconds, 0.001}, "min": {Seconds, 60}, "h": {Seconds, 3600},
	"px": {Pixels, 1}, "px/s": {PixelSpeed, 1}, "px/s2": {PixelAcceleration, 1},
	"m": {Metres, 1}, "cm": {Metres, 0.01}, "ft": {Metres, 0.3048},
	"m/s": {Speed, 1}, "km/h": {Speed, 1 / 3.6}, "mph": {Speed, 0.44704}, "m/s2": {Acceleration, 1},
	"deg": {Degrees, 1}, "deg/s": {TurnRate, 1},
}

func unitNames() []string { return slices.Sorted(maps.Keys(units))[1:] }

// Amount is a number with its unit. The zero Amount is one that was not given.
type Amount struct {
	Number float64
	Unit   string
	Given  bool
}

// Of makes an amount in a dimension's base unit.
func Of(number float64, dimension Dimension) Amount { return Amount{number, string(dimension), true} }

// Dimension returns what the amount measures.
func (a Amount) Dimension() Dimension { return units[a.Unit].dimension }

// Base returns the amount in its dimension's base unit.
func (a Amount) Base() float64 { return a.Number * units[a.Unit].factor }

// Frames returns a time as a whole number of frames at the rate.
func (a Amount) Frames(fps float64) int {
	frames := a.Base()
	if a.Dimension() == Seconds {
		frames *= fps
	}
	return int(min(math.Round(frames), math.MaxInt32))
}

func (a Amount) String() string { return strconv.FormatFloat(a.Number, 'f', -1, 64) + a.Unit }
