package gauge

import (
	"math"
	"slices"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// Route is a track's way through some zones and lines.
type Route struct {
	Origin      string `json:",omitempty"`
	Destination string `json:",omitempty"`
	// Frame dates the movement: as the object leaves its origin, or else reaches its destination, or else appears.
	Frame  int32
	Inside map[string]int // its frames in each polygon
}

// routeProbes has one for each of the zones that the video has.
func (g *Gauge) routeProbes(zones []string) (probes []probe) {
	site := g.site()
	for _, name := range zones {
		switch zone := site.Zone(name); {
		case zone == nil:
		case zone.Line:
			probes = append(probes, probe{zone: name, passage: builtin("Crosses", text(name))})
		default:
			probes = append(probes, polygonProbe(name))
		}
	}
	return probes
}

func (g *Gauge) route(t *Track, probes []probe, visits []visit) (Route, error) {
	r := Route{Frame: t.First, Inside: map[string]int{}}
	origin, destination, began, ended := -1, -1, math.Inf(1), math.Inf(-1)
	for i := range visits {
		first, last := visits[i].bounds()
		if first < began {
			origin, began = i, first
		}
		if last > ended {
			destination, ended = i, last
		}
		if probes[i].inside != nil {
			r.Inside[probes[i].zone] = Frames(visits[i].inside)
		}
	}
	if origin < 0 {
		return r, nil
	}
	r.Origin, r.Destination = probes[origin].zone, probes[destination].zone
	arrived, departed := visits[origin].frames()
	if r.Frame = departed; origin != destination {
		return r, nil
	}
	left, err := g.leftAndReturned(t, r.Origin, &visits[origin])
	if err != nil {
		return r, err
	}
	if left != nil {
		r.Frame = int32(left.Frame)
		return r, nil
	}
	inward, err := g.goesInward(t, r.Origin, probes)
	if inward {
		r.Destination = ""
	} else {
		r.Origin, r.Frame = "", arrived
	}
	return r, err
}

// goesInward reports whether a track that meets only one zone is on its way to the others, and so comes from that one.
// How long it took before and after says nothing, since vehicles wait.
func (g *Gauge) goesInward(t *Track, zone string, probes []probe) (bool, error) {
	var others calibration.Point
	site := g.site()
	own := middle(site.Zone(zone))
	for _, p := range probes {
		away := middle(site.Zone(p.zone)).Minus(own)
		others.X, others.Y = others.X+away.X, others.Y+away.Y
	}
	start, err := g.centre(t.places[0], t.First)
	if err != nil {
		return false, err
	}
	end, err := g.centre(t.places[len(t.places)-1], t.Last)
	return end.Minus(start).Dot(others) >= 0, err
}

func middle(zone *predicate.Zone) (mean calibration.Point) {
	points := slices.Concat(zone.Paths...)
	for _, p := range points {
		mean.X, mean.Y = mean.X+p.X/float64(len(points)), mean.Y+p.Y/float64(len(points))
	}
	return mean
}

// centre is that of an object's box in a frame.
func (g *Gauge) centre(at place, frame int32) (calibration.Point, error) {
	var boxes scene.Boxes
	if err := g.segments[at.segment].ReadBoxes(at.number, &boxes); err != nil {
		return calibration.Point{}, err
	}
	var corners [4]float64
	g.known = slices.Grow(g.known[:0], boxes.Rows)[:boxes.Rows]
	for _, run := range boxes.Runs {
		if int(frame) < run.First || int(frame) > run.Last {
			continue
		}
		for i := range corners {
			boxes.Corner(i, g.known)
			corners[i] = g.known[run.Row+int(frame)-run.First]
		}
	}
	return calibration.Point{X: (corners[0] + corners[2]) / 2, Y: (corners[1] + corners[3]) / 2}, nil
}

// frames gives the first and last frame of a visit that is not empty.
func (v *visit) frames() (first, last int32) {
	if v.inside != nil {
		return v.inside[0].First, v.inside[len(v.inside)-1].Last
	}
	return int32(v.passages[0].Frame), int32(v.passages[len(v.passages)-1].Frame)
}

// leftAndReturned gives an object's first exit from a zone if it came back. Wavering on the outline is no exit.
func (g *Gauge) leftAndReturned(t *Track, zone string, v *visit) (*predicate.Passage, error) {
	if len(v.passages) > 1 {
		return &v.passages[0], nil
	}
	if len(v.inside) < 2 {
		return nil, nil
	}
	leaves, enters := builtin("Leaves", text(zone)), builtin("Enters", text(zone))
	both, err := g.visits(t, []probe{{passage: leaves}, {passage: enters}})
	if err != nil {
		return nil, err
	}
	left, _ := both[0].bounds()
	if _, entered := both[1].bounds(); entered <= left {
		return nil, nil
	}
	return &both[0].passages[0], nil
}
