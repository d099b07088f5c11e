package calibration

import (
	"slices"

	"equivocal/fault"
	"equivocal/tracks"
)

// Sizes holds the length and breadth, in metres, of the objects of some classes.
type Sizes map[string][2]float64

// Check refuses a size that is not one.
func (s Sizes) Check() error {
	const largest = 1000
	for class, size := range s {
		if !(min(size[0], size[1]) > 0 && max(size[0], size[1]) <= largest) {
			return fault.New(fault.BadValue, "invalid size %vx%v for class %q", size[0], size[1], class).
				WithHint("give its length and breadth in metres")
		}
	}
	return nil
}

// Apply gives each object the size of its class, in any letter case, in place of its own.
func (s Sizes) Apply(video *tracks.Video) {
	for class, size := range s {
		for i := range video.Objects {
			if o := &video.Objects[i]; tracks.SameName(o.Property(tracks.Class), class) {
				fillNumber(o, tracks.Length, size[0])
				fillNumber(o, tracks.Breadth, size[1])
			}
		}
	}
}

// fillNumber gives an object a column of one value, and returns it.
func fillNumber(o *tracks.Object, name string, value float64) []float64 {
	values := slices.Repeat([]float64{value}, len(o.Frames))
	o.Numbers = slices.DeleteFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == name })
	o.Numbers = append(o.Numbers, tracks.Numbers{Name: name, Values: values})
	return values
}
