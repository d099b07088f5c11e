package integration

import (
	"testing"

	"equivocal/client"
	"equivocal/ground"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
	"equivocal/traffic"
)

// BenchmarkWorld times each predicate over 10,000 segments with the cache off.
func BenchmarkWorld(b *testing.B) {
	db := pgtest.NewDatabase(b)
	c := driver(b, db)
	sizes := ground.Sizes{}
	for class, size := range traffic.Sizes {
		sizes[class] = [2]float64{size.Length, size.Breadth}
	}
	pairs := []string{"Stopped(a)", "Near(a, b, 3m)", "GapBelow(a, b)", "ClosingSpeed(a, b, 25m/s)", "TTC(a, b)", "PET(a, b)", "PET(a, b, 3s)", "Headway(a, b)"}
	for _, dataset := range []struct {
		name    string
		options traffic.Options
		calls   []string
	}{
		{"calibrated", traffic.Options{Density: 1.06}, pairs},
		{"ego", traffic.Options{Density: 0.74, Moving: true}, append(pairs, "Headway(ego, a)", "TTC(ego, a)", "OnPath(a)", "UpPath(a)", "AlongPath(a)")},
	} {
		b.Run(dataset.name, func(b *testing.B) {
			dataset.options.Seconds, dataset.options.Jitter = 500, 1
			summary, err := c.Import(b.Context(), dataset.name, func(yield func(*tracks.Video, error) bool) {
				for number := range 101 {
					video := traffic.Generate(dataset.options, number)
					if sizes.Apply(video); !yield(video, nil) {
						return
					}
				}
			}, client.ImportOptions{})
			if err == nil && !dataset.options.Moving {
				_, err = c.Calibrate(b.Context(), dataset.name, client.Scope{}, ground.Survey(traffic.Marks()))
			}
			if err != nil {
				b.Fatal(err)
			}
			b.Logf("%d segments, %d boxes", summary.Segments, summary.Boxes)
			db.Exec("set equivocal.cache = off")
			for _, call := range dataset.calls {
				b.Run(call, func(b *testing.B) {
					segmentsFound(db, dataset.name, call)
					for b.Loop() {
						b.ReportMetric(float64(pgtest.Value[int](db, "select count(*) from equivocal.find_segments($1, $2)", dataset.name, call)), "segments")
					}
				})
			}
		})
	}
}
