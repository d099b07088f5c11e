package integration

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/match/matchtest"
	"equivocal/tracks"
)

// BenchmarkQuestion times next_segment after each answer, among 100,000 segments. Run it with -benchtime 20x.
func BenchmarkQuestion(b *testing.B) {
	const event = "Car(a), Color(a, 'red'), Far(a, b); Duration((Near(a, b), Top(b)), 5)"
	db, r := pgtest.NewDatabase(b), rand.New(rand.NewPCG(1, 0))
	videos := func(yield func(*tracks.Video, error) bool) {
		for i := 0; i < 100_000 && yield(matchtest.Video(r, strconv.Itoa(i), 5, 128), nil); i++ {
		}
	}
	if _, err := driver(b, db).Import(b.Context(), "d", videos, client.ImportOptions{Segment: "whole"}); err != nil {
		b.Fatal(err)
	}
	truth := segmentsFound(db, "d", event)
	for _, task := range []string{"same connection", "new connection"} {
		b.Run(task, func(b *testing.B) {
			tr := teacher{db.For(b), truth}
			tr.db.Exec("select equivocal.label('d', $1, s, true) from unnest($2::text[]) s", task, truth[:10])
			tr.answer(task, 1)
			var waits []time.Duration
			for b.Loop() {
				if task == "new connection" {
					tr.db.Conn().Close(b.Context())
					tr.db.Conn()
				}
				start := time.Now()
				tr.answer(task, 1)
				waits = append(waits, time.Since(start))
			}
			slices.Sort(waits)
			b.ReportMetric(100*float64(len(truth))/100_000, "%positive")
			b.ReportMetric(waits[len(waits)/2].Seconds()*1000, "median-ms")
			b.ReportMetric(waits[len(waits)-1].Seconds()*1000, "longest-ms")
		})
	}
}
