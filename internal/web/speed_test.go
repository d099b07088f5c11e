package web_test

import (
	"flag"
	"slices"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

var segments = flag.Int("segments", 10_000, "about how many segments the benchmarks generate")

// longStreet is the dataset "street", calibrated, and its segments in which a car passes close to a cyclist.
func longStreet(b *testing.B) (db *pgtest.Database, truth []string) {
	const perVideo, seconds = 120, 600
	db = pgtest.NewDatabase(b)
	driver, err := client.Connect(b.Context(), db.URL)
	must(b, err)
	defer driver.Close()
	_, err = driver.Import(b.Context(), "street", func(yield func(*tracks.Video, error) bool) {
		for i := range (*segments + perVideo - 1) / perVideo {
			if !yield(streetsim.Generate(streetsim.Options{Seconds: seconds, FPS: 10}, i), nil) {
				return
			}
		}
	}, client.ImportOptions{})
	must(b, err)
	_, err = driver.Calibrate(b.Context(), "street", client.Scope{}, client.Survey(streetsim.Marks()))
	must(b, err)
	truth = segmentsOf(db, "street", "Car(a), Cyclist(b), Overtakes(a, b, 3m)")
	if len(truth) < 3 {
		b.Fatal("so few segments hardly show the event to learn; give -segments 1000 or more")
	}
	return db, truth
}

func startTask(db *pgtest.Database, task string, truth []string) {
	examples := []string{truth[0], truth[len(truth)/2], truth[len(truth)-1]}
	db.Exec("select equivocal.label('street', $1, unnest($2::text[]), true)", task, examples)
}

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
	db, truth := longStreet(b)
	s := serve(b, db)
	for _, watching := range []time.Duration{2 * time.Second, 0} {
		task := "watching " + watching.String()
		startTask(db, task, truth)
		b.Run(task, func(b *testing.B) {
			page := newTab(b)
			page.open(s, "teach", "dataset", "street", "task", task)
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
