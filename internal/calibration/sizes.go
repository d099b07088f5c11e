package calibration

import (
	"maps"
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
func (s Sizes) Apply(video *tracks.Video) { s.give(video, func(*tracks.Object) bool { return true }) }

// Complete is Apply for the objects that have no size. It reports whether there were any.
func (s Sizes) Complete(video *tracks.Video) bool {
	return s.give(video, func(o *tracks.Object) bool { return o.Number(tracks.Length) == nil })
}

func (s Sizes) give(video *tracks.Video, wanted func(*tracks.Object) bool) (given bool) {
	for class, size := range s {
		for i := range video.Objects {
			o := &video.Objects[i]
			if !tracks.SameName(o.Property(tracks.Class), class) || !wanted(o) {
				continue
			}
			o.Numbers = slices.Clone(o.Numbers)
			fillNumber(o, tracks.Length, size[0])
			fillNumber(o, tracks.Breadth, size[1])
			if video.Added.Sizes[tracks.Fold(class)] != size {
				recorded := Sizes{}
				maps.Copy(recorded, video.Added.Sizes)
				recorded[tracks.Fold(class)], video.Added.Sizes = size, recorded
			}
			given = true
		}
	}
	return given
}

// SizesOf returns the sizes of the classes whose objects all have one and the same, as Apply leaves them.
func SizesOf(video *tracks.Video) Sizes {
	sizes, varied := Sizes{}, map[string]bool{}
	for _, o := range video.Objects {
		class := tracks.Fold(o.Property(tracks.Class))
		lengths, breadths := o.Number(tracks.Length), o.Number(tracks.Breadth)
		if lengths == nil || breadths == nil {
			varied[class] = true
			continue
		}
		size := [2]float64{slices.Max(lengths), slices.Max(breadths)}
		other, seen := sizes[class]
		if size != [2]float64{slices.Min(lengths), slices.Min(breadths)} || seen && other != size {
			varied[class] = true
		}
		sizes[class] = size
	}
	maps.DeleteFunc(sizes, func(class string, _ [2]float64) bool { return varied[class] })
	return sizes
}

// fillNumber gives an object a column of one value, and returns it.
func fillNumber(o *tracks.Object, name string, value float64) []float64 {
	values := slices.Repeat([]float64{value}, len(o.Frames))
	o.Numbers = slices.DeleteFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == name })
	o.Numbers = append(o.Numbers, tracks.Numbers{Name: name, Values: values})
	return values
}
