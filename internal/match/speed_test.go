package match_test

import (
	"testing"

	"equivocal/internal/bench/speed/sample"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

var kindsOfQuery = map[string]string{
	"masks":      "Duration((Color(a, 'red'), Far(a, b)), 25); Near(a, b), Top(b), Car(b)",
	"distance":   "Far(a, b, 2.5); Near(a, b, 0.7); Far(a, b, 2.5)",
	"boxes":      "Duration(Overlaps(a, b, 0.2), 2); Duration(TurningRight(b), 4)",
	"motion":     "Duration((Moving(a, 1.5), Receding(a, b, 0.4)), 8); Stopped(a, 0.3)",
	"heading":    "Duration(Follows(a, b, 2), 10)",
	"comparison": "Duration(Speed(a) > 3 * Speed(b), 100)",
	"window":     "Duration(Spread(Speed(a), 2s) > 20px/s, 50)",
}

// BenchmarkKinds times one thread on 1,000 scenes of five objects, and on three minutes of a crowd.
func BenchmarkKinds(b *testing.B) {
	var scenes []*scene.Segment
	for v, err := range sample.Scenes(1, 1000, 5) {
		if err != nil {
			b.Fatal(err)
		}
		scenes = append(scenes, cut(b, v, segment.Rule{Whole: true})...)
	}
	recording := cut(b, sample.Recording(1, 180, 1000), segment.Rule{})
	catalog := predicate.Catalog{Attributes: map[string][]string{tracks.Class: {"car"}, "color": {"red"}}}
	catalog.Note("v", predicate.Has(scenes[0]))
	for kind, text := range kindsOfQuery {
		q, _ := query.Parse(text)
		bound, err := match.Bind(q, &catalog)
		if err != nil {
			b.Fatal(err)
		}
		index(bound, scenes)
		index(bound, recording)
		m := bound.Matcher(nil)
		holds := func(i int) error {
			_, err := m.Holds(scenes[i])
			return err
		}
		b.Run(kind+"/scenes", func(b *testing.B) {
			for b.Loop() {
				if err := m.Sift(len(scenes), func(i int) *scene.Segment { return scenes[i] }, holds); err != nil {
					b.Fatal(err)
				}
			}
		})
		b.Run(kind+"/recording", func(b *testing.B) {
			for b.Loop() {
				if _, err := m.Events(recording); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
