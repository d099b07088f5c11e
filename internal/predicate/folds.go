package predicate

import (
	"math"
	"strings"

	"equivocal/internal/window"
)

// The longest window, with any that it holds.
const (
	MaxWindowSeconds = 60
	MaxWindowFrames  = 3600
)

// Fold makes a measure from any other.
type Fold struct {
	Name, Alias string
	Windowed    bool   // it takes a length of time, and reads half of that on each side of the frame
	Doc         string // of the measure m
	reading     string // with {m} and {t}
	// ofDirections stands in for apply on a Circular measure, and keepsDirection says that the result is one too.
	apply, ofDirections func(window.Window, []float64) []float64
	keepsDirection      bool
}

// Folds lists them, in the order of the reference.
var Folds = []*Fold{{
	Name: "Mean", Windowed: true, Doc: "the mean of m over the time", reading: "the mean over {t} of {m}",
	apply: window.Window.Mean, ofDirections: window.Window.MeanDirection, keepsDirection: true,
}, {
	Name: "Least", Alias: "Min", Windowed: true, Doc: "its least value", reading: "the least in {t} of {m}",
	apply: window.Window.Least,
}, {
	Name: "Greatest", Alias: "Max", Windowed: true, Doc: "its greatest value", reading: "the greatest in {t} of {m}",
	apply: window.Window.Greatest,
}, {
	Name: "Spread", Windowed: true, Doc: "its standard deviation", reading: "the spread over {t} of {m}",
	apply: window.Window.Spread, ofDirections: window.Window.DirectionSpread,
}, {
	Name: "Change", Windowed: true, Doc: "its last value less its first; for a direction, the whole turn to the left",
	reading: "the change over {t} in {m}", apply: window.Window.Change, ofDirections: window.Window.Turn,
}, {
	Name: "Abs", Doc: "m without its sign", reading: "the size of {m}", apply: absolute,
}}

// Usage shows how the fold is called.
func (f *Fold) Usage() string {
	if f.Windowed {
		return f.Name + "(m, time)"
	}
	return f.Name + "(m)"
}

func lookUpFold(name string) *Fold {
	for _, f := range Folds {
		if strings.EqualFold(f.Name, name) || strings.EqualFold(f.Alias, name) {
			return f
		}
	}
	return nil
}

func absolute(w window.Window, values []float64) []float64 {
	out := w.Space.Take(len(values))
	for i, value := range values {
		out[i] = math.Abs(value)
	}
	return out
}
