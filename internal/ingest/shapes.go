package ingest

import (
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// Trackers write corners where a format has sizes, and the reverse. How the boxes move gives that away.

// leastTravel is the pixels that objects must move, in all, to show which numbers move with them.
const leastTravel = 20

// reading is how a source's four numbers were taken to describe a box.
type reading struct {
	shape   Shape
	stated  bool     // by the user
	columns []string // of a table
}

// ReadBoxesAs returns the shape that the user has chosen, or else the format's own, which is then checked
// against the boxes.
func (s *Source) ReadBoxesAs(chosen, usual Shape) Shape {
	s.reading = reading{shape: usual, stated: chosen != ""}
	if chosen != "" {
		s.reading.shape = chosen
	}
	return s.reading.shape
}

// choose is the way to say that the numbers have a shape.
func (r reading) choose(shape Shape) string {
	return hint.Either(r.chooseWithoutFlags(shape), "--box "+string(shape))
}

func (r reading) chooseWithoutFlags(shape Shape) string {
	if len(r.columns) == 0 {
		return `Box: "` + string(shape) + `"`
	}
	if len(r.columns) == 1 {
		name := map[Shape]string{Corners: "xyxy", Corner: "tlwh", Centre: "cxcywh"}[shape]
		return "the column the name " + name + ", with " + hint.Columns("box="+name)
	}
	var pairs []string
	usual := slices.IndexFunc(arrangements, func(a arrangement) bool { return a.shape == shape })
	for i, role := range arrangements[usual].roles {
		pairs = append(pairs, string(role)+"="+r.columns[i])
	}
	return hint.Columns(strings.Join(pairs, ","))
}

// doubt starts the hint for a bad box, where the numbers may have another shape.
func (r reading) doubt() string {
	if r.shape != Corners {
		return ""
	}
	return "if the last two numbers are a width and a height, give " + r.choose(Corner) + "; or else "
}

// checkInverted refuses corners of which most are the wrong way round. Leaving those out would keep the rest,
// all wrong.
func (t *table) checkInverted(l *Layout) error {
	r := t.source.reading
	if r.shape != Corners || r.stated {
		return nil
	}
	inverted, rows := 0, 0
	for _, row := range t.sample {
		var box Box
		if len(row) <= slices.Max(l.geometry.columns) || l.geometry.read(&box, row, l) != nil ||
			!(box.X2 > 0 && box.Y2 > 0) {
			continue
		}
		rows++
		if box.X2 < box.X1 || box.Y2 < box.Y1 {
			inverted++
		}
	}
	if 2*inverted <= rows || inverted < 2 {
		return nil
	}
	return fault.New(fault.BadValue, "read as corners, %s make %d of the first %d boxes inverted",
		fault.List(r.columns), inverted, rows).
		WithHint("if the last two numbers are a width and a height, give %s; for a centre and a size, %s",
			r.choose(Corner), r.choose(Centre))
}

// checkShape looks at a video, in pixels, for signs that its numbers have another shape.
func (s *Source) checkShape(video *tracks.Video) error {
	r := s.reading
	var seen string
	var other Shape
	switch {
	case video.Map != nil:
		return nil
	case (r.shape == Corner || r.shape == Centre) && sizesAreCorners(video, r.shape):
		seen, other = "widths and heights of video %q behave as right and bottom edges do", Corners
	case r.shape == Corners && cornersAreSizes(video):
		seen, other = "right and bottom edges of video %q stay put as its objects move, as widths and heights do", Corner
	default:
		return nil
	}
	if r.stated {
		s.Report().Assume("the boxes are read as you said, though the "+seen+"; if that is what they are, give %s",
			video.Name, r.choose(other))
		return nil
	}
	return fault.New(fault.BadValue, "the "+seen, video.Name).
		WithHint("if that is what they are, give %s; if not, %s", r.choose(other), r.choose(r.shape))
}

// sizesAreCorners is true if every size exceeds its position, and either grows with it or puts the box far out
// of the frame.
func sizesAreCorners(video *tracks.Video, shape Shape) bool {
	const overhang = 1.2
	anchor := 0.0 // how far into the box its position is
	if shape == Centre {
		anchor = 0.5
	}
	var asSizes, asCorners float64 // how much sizes vary along tracks, under each reading
	outside, fits := 0, video.Width > 0
	for _, o := range video.Objects {
		for axis, edges := range [2][2][]float64{{o.X1, o.X2}, {o.Y1, o.Y2}} {
			limit := float64([2]int{video.Width, video.Height}[axis])
			var sizes, differences extent
			for i, low := range edges[0] {
				size := edges[1][i] - low
				position := low + anchor*size
				if size < position {
					return false
				}
				sizes.add(size)
				differences.add(size - position)
				fits = fits && size <= overhang*limit
				if edges[1][i] > overhang*limit {
					outside++
				}
			}
			asSizes, asCorners = asSizes+sizes.length(), asCorners+differences.length()
		}
	}
	return asSizes >= leastTravel && 2*asCorners < asSizes || fits && 2*outside > video.Boxes()
}

// cornersAreSizes is true if one corner moves and the other does not, though no edge of the frame holds it.
func cornersAreSizes(video *tracks.Video) bool {
	const margin = 0.95
	var near, far float64
	for _, o := range video.Objects {
		var x1, y1, x2, y2 extent
		for i := range o.Frames {
			if o.X2[i] >= margin*float64(video.Width) || o.Y2[i] >= margin*float64(video.Height) {
				return false
			}
			x1.add(o.X1[i])
			y1.add(o.Y1[i])
			x2.add(o.X2[i])
			y2.add(o.Y2[i])
		}
		near, far = near+x1.length()+y1.length(), far+x2.length()+y2.length()
	}
	return video.Boxes() >= restlessSample && near >= leastTravel && 10*far < near
}

// extent is the range of some numbers.
type extent struct {
	least, most float64
	started     bool
}

func (e *extent) add(value float64) {
	if !e.started {
		*e = extent{value, value, true}
	}
	e.least, e.most = min(e.least, value), max(e.most, value)
}

func (e *extent) length() float64 { return e.most - e.least }
