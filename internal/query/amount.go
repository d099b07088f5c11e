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
	PixelArea         Dimension = "px2"
	Widths            Dimension = "widths" // of the box, or the mean of two
	WidthSpeed        Dimension = "widths/s"
	WidthAcceleration Dimension = "widths/s2"
)

type unit struct {
	dimension Dimension
	factor    float64
}

var units = allUnits()

func allUnits() map[string]unit {
	const radian = 180 / math.Pi
	all := map[string]unit{
		"": {Plain, 1}, "%": {Plain, 0.01},
		"f": {Frames, 1}, "s": {Seconds, 1}, "ms": {Seconds, 0.001}, "min": {Seconds, 60}, "h": {Seconds, 3600},
		"px": {Pixels, 1}, "px/s": {PixelSpeed, 1}, "px/s2": {PixelAcceleration, 1}, "px2": {PixelArea, 1},
		"widths": {Widths, 1}, "widths/s": {WidthSpeed, 1}, "widths/s2": {WidthAcceleration, 1},
		"km/h": {Speed, 1 / 3.6}, "mph": {Speed, 0.44704}, "kn": {Speed, 1.852 / 3.6}, "g": {Acceleration, 9.80665},
		"deg": {Degrees, 1}, "deg/s": {TurnRate, 1}, "rad": {Degrees, radian}, "rad/s": {TurnRate, radian},
	}
	lengths := map[string]float64{"mm": 0.001, "cm": 0.01, "m": 1, "km": 1000, "in": 0.0254, "ft": 0.3048, "yd": 0.9144}
	for name, metres := range lengths {
		all[name], all[name+"/s"] = unit{Metres, metres}, unit{Speed, metres}
		all[name+"/s2"] = unit{Acceleration, metres}
	}
	return all
}

// UnitNames lists the units that amounts take.
func UnitNames() []string { return slices.Sorted(maps.Keys(units))[1:] }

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
