package web_test

import (
	"flag"
	"slices"
	"strconv"
	"testing"
	"time"

	"equivocal/integration/pgtest"
)

var segments = flag.Int("segments", 10_000, "about how many segments BenchmarkKeyToPicture generates")

// stopwatch times from a key to the frame after the one in which another segment is drawn.
const stopwatch = `window.waits = [];
addEventListener('keydown', ({timeStamp}) => {
	const shown = () => document.querySelector('.screen canvas').ariaLabel;
	const before = shown();
	const look = () => requestAnimationFrame(shown() === before ? look : () => waits.push(performance.now() - timeStamp));
	requestAnimationFrame(look);
}, true)`

// BenchmarkKeyToPicture labels in a browser, after watching each segment for a while. Run it with -benchtime 20x.
func BenchmarkKeyToPicture(b *testing.B) {
	db := pgtest.NewDatabase(b)
	b.Log("\n" + db.CLI("bench", "page", "--keep", "--segments", strconv.Itoa(*segments)).OK())
	truth := segmentsOf(db, "bench-page", "Car(a), Cyclist(b), Overtakes(a, b, 3m)")
	s := serve(b, db)
	for _, watching := range []time.Duration{2 * time.Second, 0} {
		task := "watching " + watching.String()
		db.Exec("select equivocal.label('bench-page', $1, unnest($2::text[]), true)", task, []string{truth[0], truth[len(truth)/2], truth[len(truth)-1]})
		b.Run(task, func(b *testing.B) {
			page := newTab(b)
			page.open(s, "teach", "dataset", "bench-page", "task", task)
			asked := page.question("")
			evaluate[bool](page, stopwatch+", true")
			for n := 1; b.Loop(); n++ {
				time.Sleep(watching)
				page.press(answerKey(slices.Contains(truth, asked)))
				page.until("waits.length === %d", n)
				asked = page.question(asked)
			}
			waits := slices.Sorted(slices.Values(evaluate[[]float64](page, "waits")))
			b.ReportMetric(0, "ns/op")
			b.ReportMetric(waits[len(waits)/2], "median-ms")
			b.ReportMetric(slices.Max(waits), "slowest-ms")
		})
	}
}
