package study

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"strings"

	"equivocal/internal/calibration"
	"equivocal/internal/describe"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// sighting is what the simulator knows of one object in one segment.
type sighting struct {
	id, class, colour string
	frames            []int32
	places            []calibration.Point
	speeds            []float64
	turned            float64 // radians to the left
	left              float64 // the share of its frames in which it is left of the camera's axis
}

// trait is something that a generated sentence can say, and whether it is true.
type trait struct {
	words string
	holds func(s *sighting, others []sighting) bool
}

var (
	doings = []trait{
		{"", func(*sighting, []sighting) bool { return true }},
		{"stationary", func(s *sighting, _ []sighting) bool { return slices.Max(s.speeds) < 0.3 }},
		{"moving", func(s *sighting, _ []sighting) bool { return slices.Max(s.speeds) > 0.8 }},
		{"turning left", func(s *sighting, _ []sighting) bool { return s.turned > 0.4 }},
		{"turning right", func(s *sighting, _ []sighting) bool { return s.turned < -0.4 }},
		{"slowing down", func(s *sighting, _ []sighting) bool { return s.speeds[0]-slices.Min(s.speeds) > 2 }},
	}
	places = []trait{
		doings[0],
		{"on the left", func(s *sighting, _ []sighting) bool { return s.left > 0.5 }},
		{"on the right", func(s *sighting, _ []sighting) bool { return s.left < 0.5 }},
		{"near a pedestrian", func(s *sighting, others []sighting) bool { return s.near("pedestrian", others) }},
		{"near a van", func(s *sighting, others []sighting) bool { return s.near("van", others) }},
	}
	// nouns gives a class's singular and plural.
	nouns = map[string][2]string{
		"car": {"car", "cars"}, "van": {"van", "vans"}, "bus": {"bus", "buses"},
		"cyclist": {"cyclist", "cyclists"}, "pedestrian": {"person", "people"},
	}
)

func (s *sighting) near(class string, others []sighting) bool {
	return slices.ContainsFunc(others, func(other sighting) bool {
		for i, frame := range s.frames {
			j, seen := slices.BinarySearch(other.frames, frame)
			if seen && other.class == class && other.id != s.id && s.places[i].Distance(other.places[j]) < 6 {
				return true
			}
		}
		return false
	})
}

// sightings reads the truth of a segment from a video that was filmed without noise.
func sightings(video *tracks.Video, in *scene.Segment) (all []sighting) {
	for i := range video.Objects {
		o := &video.Objects[i]
		from, to := rowsIn(o, in)
		s := sighting{id: o.ID, class: o.Property(tracks.Class), colour: o.Property("color"), frames: o.Frames[from:to]}
		xs, ys, headings := o.Number(tracks.GroundX), o.Number(tracks.GroundY), o.Number(tracks.Heading)
		for row := from; row < to; row++ {
			before, after := max(row-2, 0), min(row+2, len(xs)-1)
			s.places = append(s.places, calibration.Point{X: xs[row], Y: ys[row]})
			s.speeds = append(s.speeds, math.Hypot(xs[after]-xs[before], ys[after]-ys[before])*video.FPS/float64(max(o.Frames[after]-o.Frames[before], 1)))
			s.turned += calibration.Wrap(headings[row] - headings[max(row-1, from)])
			if o.X1[row]+o.X2[row] < float64(video.Width) {
				s.left += 1 / float64(to-from)
			}
		}
		if to > from {
			all = append(all, s)
		}
	}
	return all
}

// clause makes up a sentence about one class, and returns the objects of which it is true.
func clause(rng *rand.Rand, subject sighting, all []sighting) (text string, objects []string) {
	doing, place, colour := doings[rng.IntN(len(doings))], places[rng.IntN(len(places))], ""
	if rng.IntN(3) == 0 {
		colour = subject.colour
	}
	fitting := slices.DeleteFunc(slices.Clone(all), func(s sighting) bool {
		return s.class != subject.class || colour != "" && s.colour != colour || !doing.holds(&s, all) || !place.holds(&s, all)
	})
	words := []string{colour, nouns[subject.class][1], doing.words, place.words}
	if rng.IntN(2) == 0 { // a singular is about the one that is longest in view
		slices.SortStableFunc(fitting, func(a, b sighting) int { return len(b.frames) - len(a.frames) })
		words, fitting = []string{"a", colour, nouns[subject.class][0], doing.words, place.words}, fitting[:min(len(fitting), 1)]
	}
	for _, s := range fitting {
		objects = append(objects, s.id)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " "), objects
}

// Generated makes examples from street scenes whose truth is known: half seen
// from a car in metres, and half from a mast in pixels with jittering boxes.
func Generated(seed uint64, videos int) ([]describe.Example, error) {
	rng := rand.New(rand.NewPCG(seed, 0))
	var examples []describe.Example
	for number := range videos {
		exact := streetsim.Options{Seed: seed, FPS: 10, Metres: true, Moving: number%2 == 0}
		filmed := exact
		filmed.Metres, filmed.Jitter = exact.Moving, 1
		truth := streetsim.Generate(exact, number)
		corpus, err := NewCorpus([]*tracks.Video{streetsim.Generate(filmed, number)}, segment.Rule{}, predicate.Sites{})
		if err != nil {
			return nil, err
		}
		var labelled []describe.Labelled
		for _, name := range corpus.Names {
			all := sightings(truth, corpus.Segments[name])
			for range min(len(all), 4) {
				sentence, objects := clause(rng, all[rng.IntN(len(all))], all)
				labelled = append(labelled, describe.Labelled{Segment: name, Sentence: sentence, Objects: objects})
			}
		}
		more, _, err := corpus.Examples(labelled, corpus.Segments)
		if err != nil {
			return nil, err
		}
		examples = append(examples, more...)
	}
	return examples, nil
}

// DefaultWeights learns the weights that are shipped.
func DefaultWeights(ctx context.Context) (describe.Weights, error) {
	examples, err := Generated(1, 24)
	if err != nil {
		return describe.Weights{}, err
	}
	return describe.Train(ctx, examples, describe.EvenWeights)
}
