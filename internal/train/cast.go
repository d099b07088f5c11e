package train

import (
	"math"
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Mark says who and when, as synth.Mark does.
type Mark struct {
	Positive bool
	Objects  []string
	Frames   []tracks.Span
}

// Label is what is known of a segment.
type Label struct {
	Segment string
	Yes, No bool // neither, if the marks do not settle it
	Found   bool // the user came upon it, so it was chosen for its answer
	Marks   []Mark
	Hints   []Mark // of a yes: objects, any of which may be its subject, and frames in which to look first
}

// Sighting is what a segment shows of the objects that a yes names.
type Sighting struct {
	classes  []string // of those that it has, in order
	distance float64  // between the first two: the median in the marked frames
}

// Sight looks a mark's objects up in its segment, which has its boxes.
func Sight(catalog *predicate.Catalog, s *scene.Segment, mark Mark) (sighting Sighting, err error) {
	classes := classesOf(s)
	var ids []string
	for _, id := range mark.Objects {
		for object, class := range classes {
			if s.ID(object) == id {
				ids, sighting.classes = append(ids, id), append(sighting.classes, class)
			}
		}
	}
	if len(ids) < 2 {
		return sighting, nil
	}
	reader, err := match.NewInputReader([]string{distanceIn(distanceUnit(catalog))}, &catalog.Sites, nil)
	if err != nil {
		return sighting, err
	}
	reader.Open([]*scene.Segment{s})
	series, err := reader.Read(ids[0], ids[1], s.Origin, s.Origin+s.Frames-1)
	if err != nil {
		return sighting, err
	}
	var distances []float64
	for i, distance := range series[0] {
		if !math.IsNaN(distance-distance) && mark.covers(int32(s.Origin+i), 0) {
			distances = append(distances, distance)
		}
	}
	if slices.Sort(distances); distances != nil {
		sighting.distance = distances[len(distances)/2]
	}
	return sighting, nil
}

// covers reports whether the mark has a frame, or one within some of it.
func (m *Mark) covers(frame, slack int32) bool {
	return m.Frames == nil || slices.ContainsFunc(m.Frames, func(s tracks.Span) bool {
		return s.First-slack <= frame && frame <= s.Last+slack
	})
}

func distanceUnit(catalog *predicate.Catalog) string {
	switch has := catalog.Has(); {
	case has&predicate.Metres != 0:
		return string(query.Metres)
	case has&predicate.BoxSize != 0:
		return string(query.Widths)
	}
	return string(query.Pixels)
}

// CastOf works out whom an event is about. It also returns how many objects most marks name.
func CastOf(catalog *predicate.Catalog, sightings []Sighting) (cast Cast, objects int) {
	var sizes []int
	for _, s := range sightings {
		if len(s.classes) > 0 {
			sizes = append(sizes, len(s.classes))
		}
	}
	if slices.Sort(sizes); sizes == nil {
		return cast, 0
	}
	objects = sizes[len(sizes)/2]
	var subjects, partners []string
	var distances []float64
	for _, s := range sightings {
		if len(s.classes) < min(objects, 2) {
			continue
		}
		if subjects = append(subjects, s.classes[0]); objects > 1 {
			partners, distances = append(partners, s.classes[1]), append(distances, s.distance)
		}
	}
	cast.Subject, cast.Partner = usual(subjects), usual(partners)
	if slices.Sort(distances); objects > 1 {
		// Twice as far as nearly all, and a power of two so that few labels change it.
		far := max(distances[len(distances)*19/20], 1.0/64)
		reach := math.Exp2(math.Ceil(math.Log2(2 * far)))
		cast.Within = query.Amount{Number: reach, Unit: distanceUnit(catalog), Given: true}
	}
	return cast, objects
}

// Fits reports whether a cast, of which most marks name so many objects, takes in what a mark names.
func (c Cast) Fits(s Sighting, objects int) bool {
	is := func(role int, class string) bool { return class == "" || s.classes[role] == class }
	switch {
	case len(s.classes) == 0:
		return true
	case len(s.classes) == 1: // its partner may be hidden
		return objects > 1 || objects == 1 && is(0, c.Subject)
	}
	return objects > 1 && is(0, c.Subject) && is(1, c.Partner) && s.distance < c.Within.Number
}

// usual returns the class that nearly all have, or "".
func usual(classes []string) string {
	slices.Sort(classes)
	if n := len(classes); n > 0 {
		if rare := n / 20; classes[rare] == classes[n-1-rare] {
			return classes[rare]
		}
	}
	return ""
}
