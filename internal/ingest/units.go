package ingest

import (
	"cmp"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// Units say what coordinates measure. The zero value is "not stated", which is read as pixels if it can be.
type Units string

// The units of coordinates.
const (
	Pixels   Units = "pixels"
	Fraction Units = "fraction" // of the frame's width and height
	Percent  Units = "percent"
)

// overhang is how far past the frame's edge a box may reach, in frames.
const overhang = 1.5

// ParseUnits reads the name of a unit, or "".
func ParseUnits(name string) (Units, error) {
	switch units := Units(name); units {
	case "", Pixels, Fraction, Percent:
		return units, nil
	}
	return "", fault.NotFound("unit", name, []string{string(Pixels), string(Fraction), string(Percent)})
}

func (c *Collector) toPixels(video *tracks.Video, source *Source) error {
	whole := 1.0
	switch cmp.Or(c.options.Units, source.Units) {
	case "":
		return c.checkPixels(video)
	case Pixels:
		return nil
	case Percent:
		whole = 100
	case Fraction:
	}
	if video.Width == 0 {
		return fault.New(fault.NotReady, "the boxes of video %q are relative to a frame of unknown size", video.Name).
			WithHint("give %s: a file, or a folder with a file named after it",
				hint.Either("Width and Height, or its Footage", "--size WxH, or with --video its footage"))
	}
	scale := func(values []float64, size int) {
		for i := range values {
			values[i] = values[i] * float64(size) / whole
		}
	}
	for _, o := range video.Objects {
		scale(o.X1, video.Width)
		scale(o.X2, video.Width)
		scale(o.Y1, video.Height)
		scale(o.Y2, video.Height)
		for _, name := range o.Keypoints() {
			xs, ys := o.Number(name+tracks.KeypointX), o.Number(name+tracks.KeypointY)
			inPixels := func(value float64) bool { return value > overhang*whole }
			if !slices.ContainsFunc(xs, inPixels) && !slices.ContainsFunc(ys, inPixels) {
				scale(xs, video.Width)
				scale(ys, video.Height)
			}
		}
	}
	return nil
}

// checkPixels looks for signs that coordinates of unstated units are not pixels.
func (c *Collector) checkPixels(video *tracks.Video) error {
	var largest float64
	fractional := false
	for _, o := range video.Objects {
		for i := range o.Frames {
			if largest = max(largest, -o.X1[i], -o.Y1[i], o.X2[i], o.Y2[i]); largest > 100*overhang {
				return nil
			}
			fractional = fractional || !isWhole(o.X1[i]) || !isWhole(o.Y1[i]) || !isWhole(o.X2[i]) || !isWhole(o.Y2[i])
		}
	}
	switch {
	case fractional && largest <= overhang:
		return fault.New(fault.BadValue, "no coordinate of video %q is above %g, so they may be fractions of the frame", video.Name, largest).
			WithHint("%s", hint.Either(
				"give pixels: multiply them by the frame's width and height",
				"give --units fraction with --size WxH, or --units pixels"))
	case fractional && largest <= 105 && (video.Width == 0 || video.Width > 200):
		c.Report.Assume("coordinates are pixels, though some videos have none much above 100; "+
			"if they are percent of the frame, %s", hint.Either("scale them to pixels", "give --units percent"))
	}
	return nil
}

func isWhole(value float64) bool { return value == float64(int64(value)) }
