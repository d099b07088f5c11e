package integration

import (
	"testing"

	"equivocal/integration/pgtest"
)

// BenchmarkServer times whole calls, as a client sees them, on 10,000 segments of 5 objects and 128 frames.
func BenchmarkServer(b *testing.B) {
	const (
		masked   = "Duration((Color(a, 'red'), Far(a, b)), 25); (Near(a, b), Top(c), Car(c))"
		measured = "Duration((Color(a, 'red'), Far(a, b, 2.5)), 25); (Near(a, b, 1.2), Top(c), Car(c))"
		segments = "select count(*) from equivocal.find_segments('d', $1)"
		oneCore  = "set max_parallel_workers_per_gather = 0; set equivocal.cache = off"
	)
	db, videos := pgtest.NewDatabase(b), randomVideos(1, 10_000, 5, 128)
	b.Run("import", func(b *testing.B) {
		for b.Loop() {
			db.Exec("truncate equivocal.videos")
			importVideos(b, db, "d", "whole", videos...)
		}
	})
	importVideos(b, db, "d", "whole", videos...)
	db.Exec("vacuum full analyze")
	for _, c := range []struct{ name, settings, sql, query string }{
		{"find_segments", oneCore, segments, masked},
		{"find_segments from boxes", oneCore, segments, measured},
		{"find_segments streamed", oneCore + "; set equivocal.memory = '16MB'", segments, masked},
		{"find_segments cached", "", segments, masked},
		{"find", oneCore, "select count(*) from equivocal.find('d', $1)", masked},
		{"segment_match", oneCore, "select count(*) from equivocal.segments where equivocal.segment_match(scene, boxes, (select equivocal.bind('d', $1)))", masked},
	} {
		b.Run(c.name, func(b *testing.B) {
			session := db.For(b)
			session.Exec(c.settings)
			rows := pgtest.Value[float64](session, c.sql, c.query)
			for b.Loop() {
				session.Exec(c.sql, c.query)
			}
			b.ReportMetric(rows, "rows")
		})
	}
	b.Run("first of a connection", func(b *testing.B) {
		for b.Loop() {
			session := db.For(b)
			session.Exec(oneCore)
			session.Exec(segments, masked)
			session.Conn().Close(b.Context())
		}
	})
}
