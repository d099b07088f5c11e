package predicate

import (
	"math"
	"sort"

	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Severity holds the worst values that two objects reach together. Each is NaN where the video cannot give it, or it never applies.
type Severity struct {
	Distance, Gap    float64 // the least, in metres, between centres and between edges
	ClosingSpeed     float64 // the greatest, in metres a second
	TimeToCollision  float64 // the least, in seconds
	PostEncroachment float64
	Angle            float64 // in degrees, between their paths where PostEncroachment is least
}

// Gauge measures the severity of encounters. It serves one goroutine.
type Gauge struct {
	sites *Sites
	tests []*Test // in the order of Severity's fields
	work  Workspace
	stage Stage
}

// NewGauge makes a gauge for the videos of a dataset.
func NewGauge(sites *Sites) (*Gauge, error) {
	g := &Gauge{sites: sites}
	for _, measure := range []struct {
		name      string
		dimension query.Dimension
	}{
		{"Near", query.Metres}, {GapBelow, query.Metres}, {"Approaching", query.Speed},
		{TimeToCollision, query.Seconds}, {PostEncroachment, query.Seconds}, {ConflictAngle, query.Degrees},
	} {
		test, err := NewTest(query.Call(measure.name, []string{"a", "b"}, query.Value{Amount: query.Of(1, measure.dimension)}))
		if err != nil {
			return nil, err
		}
		g.tests = append(g.tests, test)
	}
	return g, nil
}

// Measure gives the severity of two objects over some frames, given the segments of their video in order.
// An object is its id, or "" for ego.
func (g *Gauge) Measure(segments []*scene.Segment, ids [2]string, frames tracks.Span) (Severity, error) {
	const pet, angle = 4, 5
	worst := [...]float64{undefined, undefined, undefined, undefined, undefined, undefined}
	start := sort.Search(len(segments), func(i int) bool { return segments[i].Origin+segments[i].Frames > int(frames.First) })
	for _, segment := range segments[start:] {
		first, last := int(frames.First)-segment.Origin, int(frames.Last)-segment.Origin
		if last < 0 {
			break
		}
		objects := []int{numberOf(segment, ids[0]), numberOf(segment, ids[1])}
		if min(objects[0], objects[1]) < 0 {
			continue
		}
		if g.stage.Segment != segment {
			g.work.Reset()
			g.stage.Open(segment, g.sites, &g.work)
		}
		conflict := -1 // the frame of the least PET so far, if it is in this segment
		for i, test := range g.tests {
			if test.Needs&^g.stage.has != 0 || i == angle && conflict < 0 {
				continue
			}
			if i == angle {
				first, last, worst[i] = conflict, conflict, undefined
			}
			err := g.stage.Measure(test, objects, func(from int, values []float64) {
				for frame := max(first, from); frame <= min(last, from+len(values)-1); frame++ {
					if value := values[frame-from]; math.IsNaN(worst[i]) || test.sign*value < test.sign*worst[i] {
						worst[i] = value
						if i == pet && !math.IsNaN(value) {
							conflict = frame
						}
					}
				}
			})
			if err != nil {
				return Severity{}, err
			}
		}
	}
	return Severity{worst[0], worst[1], worst[2], worst[3], worst[pet], worst[angle]}, nil
}

// numberOf returns -1 for an object that is not in the segment.
func numberOf(segment *scene.Segment, id string) int {
	if id == "" && segment.Flags&scene.HasEgo != 0 {
		return segment.Objects
	}
	for number := range segment.Objects {
		if segment.ID(number) == id {
			return number
		}
	}
	return -1
}
