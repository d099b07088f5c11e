package ingest

import (
	"cmp"
	"slices"

	"equivocal/fault"
	"equivocal/internal/calibration"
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

	// Those of a map, which has no picture and whose y is upward.
	Metres      Units = "m"
	Centimetres Units = "cm"
	Millimetres Units = "mm"
	Feet        Units = "ft"
	Yards       Units = "yd"
	Degrees     Units = "degrees" // x is the longitude

	radians Units = "radians" // of a heading
)

var allUnits = []Units{Pixels, Fraction, Percent, Metres, Centimetres, Millimetres, Feet, Yards, Degrees}

// metres is the length of a unit, or 0 if it is none.
func (u Units) metres() float64 { return calibration.MetresIn(string(u)) }

func (u Units) onGround() bool { return u.metres() != 0 || u == Degrees }

func (u Units) describe() string {
	if u == Degrees {
		return "degrees of longitude and latitude"
	}
	return string(u) + ", y upward"
}

// units are those of the source's boxes, or "".
func (s *Source) units() Units {
	return cmp.Or(s.ownUnits, s.collector.options.Units, s.Units, s.UsualUnits)
}

// overhang is how far past the frame's edge a box may reach, in frames.
const overhang = 1.5

// ParseUnits reads the name of a unit, or "".
func ParseUnits(name string) (Units, error) {
	units := cmp.Or(unitAliases[name], Units(name))
	if name == "" || slices.Contains(allUnits, units) {
		return units, nil
	}
	var known []string
	for _, units := range allUnits {
		known = append(known, string(units))
	}
	return "", fault.NotFound("unit", name, known)
}

var unitAliases = map[string]Units{
	"px": Pixels, "pixel": Pixels, "metres": Metres, "meters": Metres, "metre": Metres, "meter": Metres,
	"feet": Feet, "yards": Yards, "deg": Degrees,
}

// toPixels gives a video the boxes that package tracks has.
func (c *Collector) toPixels(video *tracks.Video, source *Source) error {
	whole := 1.0
	switch source.units() {
	case "":
		return c.checkPixels(video, source)
	case Pixels:
		return nil
	case Percent:
		whole = 100
	case Fraction:
	default:
		return c.toMap(video, source)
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
func (c *Collector) checkPixels(video *tracks.Video, source *Source) error {
	if err := source.checkPoints(video); err != nil {
		return err
	}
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

// pointDoubt is how much reason a table gives to think that its points are not pixels.
type pointDoubt int

const (
	notInDoubt pointDoubt = iota
	barePoints            // pixels if they are whole numbers, or their frame has a size
	groundLike            // with a heading, a length or a velocity: pixels only if they lie in a frame
)

// checkPoints refuses points that could be metres as well as pixels, since the two have left and right swapped.
func (s *Source) checkPoints(video *tracks.Video) error {
	if s.doubt == notInDoubt {
		return nil
	}
	outside, fractional := 0, false
	for _, o := range video.Objects {
		for i, x := range o.X1 {
			y := o.Y1[i]
			if min(x, y) < 0 || video.Width > 0 && (x > float64(video.Width) || y > float64(video.Height)) {
				outside++
			}
			fractional = fractional || !isWhole(x) || !isWhole(o.Y1[i])
		}
	}
	inFrame := 2*outside <= video.Boxes()
	if video.Boxes() == 0 || inFrame && (video.Width > 0 || s.doubt == barePoints && !fractional) {
		return nil
	}
	return fault.New(fault.BadValue, "the points of video %q may be pixels or positions on the ground", video.Name).
		WithHint("%s", hint.Either(
			"name their columns with their units: "+hint.Columns("x_px=NAME,y_px=NAME")+
				" or, with y upward, "+hint.Columns("x_m=NAME,y_m=NAME"),
			"give --units pixels; or, with y upward, --units m, cm, mm, ft or yd; or --units fraction or percent"))
}

func isWhole(value float64) bool { return value == float64(int64(value)) }
