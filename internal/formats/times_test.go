package formats

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"equivocal/internal/ingest"
)

// steadyWalk has an object at x = 100 + 50 t at each of its times, which are spelled by a function.
func steadyWalk(column string, spell func(seconds float64) string, timesByID ...[]float64) string {
	var table strings.Builder
	table.WriteString(column + ",id,x_px,y_px\n")
	for id, times := range timesByID {
		for _, seconds := range times {
			fmt.Fprintf(&table, "%s,%d,%.4f,%d\n", spell(seconds), id+1, 100+50*seconds, 100*id)
		}
	}
	return table.String()
}

func every(step float64, count int) (times []float64) {
	for i := range count {
		times = append(times, float64(i)*step)
	}
	return times
}

func inSeconds(seconds float64) string { return fmt.Sprintf("%.3f", seconds) }

func atRate(fps float64) job { return job{ingest: ingest.Options{FPS: fps}} }

// walksSteadily checks that every object has a box in each frame of its track, at the place for that frame's time.
func (r result) walksSteadily(t *testing.T) result {
	t.Helper()
	for _, o := range r.objects(t) {
		for row, frame := range o.Frames {
			want := 100 + 50*float64(frame)/r.videos[0].FPS
			if int(frame-o.Frames[0]) != row || math.Abs(o.X1[row]-want) > 0.1 {
				t.Fatalf("row %d of object %s is frame %d at %v, want %v", row, o.ID, frame, o.X1[row], want)
			}
		}
	}
	return r
}

func TestEvenTimesInPlaceOfFrames(t *testing.T) {
	start := time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC)
	at := func(seconds float64) time.Time { return start.Add(time.Duration(seconds * float64(time.Second))) }
	for column, spell := range map[string]func(float64) string{
		"time": inSeconds, "t": inSeconds, "timestep": inSeconds,
		"timestamp_ms": func(s float64) string { return fmt.Sprintf("%.0f", 1000*s) },
		"elapsed":      func(s float64) string { return fmt.Sprintf("%d:%06.3f", int(s)/60, math.Mod(s, 60)) },
		"timestamp":    func(s float64) string { return at(s).Format(time.RFC3339Nano) },
		"epoch":        func(s float64) string { return fmt.Sprint(at(s).UnixMilli()) },
	} {
		t.Run(column, func(t *testing.T) {
			r := job{}.text(t, steadyWalk(column, spell, every(1.001/30, 2000))).walksSteadily(t)
			equal(t, fmt.Sprintf("%.4f %d", r.videos[0].FPS, r.videos[0].Boxes()), "29.9700 2000")
			if wall := column == "timestamp" || column == "epoch"; wall != r.videos[0].Start.Equal(start) {
				t.Errorf("the start is %v", r.videos[0].Start)
			}
		})
	}
}

func TestTimesKeepTheirGaps(t *testing.T) {
	times := every(0.1, 40)
	r := job{}.text(t, steadyWalk("time", inSeconds, times, []float64{1, 1.1, 1.3, 1.4}))
	equal(t, r.objects(t)[1].Frames, "[10 11 13 14]")
	for _, fps := range []float64{4, 11, 25} {
		atRate(fps).text(t, steadyWalk("time", inSeconds, times)).walksSteadily(t)
	}
}

func TestUnevenTimes(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	wandering := func() (times []float64) {
		for seconds := 0.0; seconds < 20; seconds += 0.02 + 0.15*random.Float64() {
			times = append(times, math.Round(1000*seconds)/1000)
		}
		return times
	}
	slowing := every(0.04, 100)
	for _, seconds := range every(0.12, 50) {
		slowing = append(slowing, 4+seconds)
	}
	for _, table := range []string{
		steadyWalk("time", inSeconds, wandering(), wandering(), wandering()), steadyWalk("time", inSeconds, slowing),
	} {
		job{}.text(t, table).walksSteadily(t).noted(t, "uneven times in time")
		atRate(10).text(t, table).walksSteadily(t)
	}
}

func TestTheUnitOfATimeIsNotGuessed(t *testing.T) {
	table := steadyWalk("time", func(s float64) string { return fmt.Sprintf("%.0f", 1000*s) }, every(0.04, 9))
	job{}.text(t, table).refused(t, "steps of 40", "time_ms")
	atRate(25).text(t, table).walksSteadily(t)
	job{columns: "time_ms=time"}.text(t, table).walksSteadily(t)
	job{}.text(t, table+"soon,1,5,5\n").refused(t, `line 11: time is "soon"`)
	job{}.text(t, "time,id,x,y\n0,1,5,5\n0.1,1,5,5\n0.2,1,5,5\n1e9,1,5,5\n").refused(t, "frames from its first time")
	stingy := job{ingest: ingest.Options{FPS: 5000, Admit: func(_ string, bytes int64) error {
		if bytes > 1<<20 {
			return errors.New("too large")
		}
		return nil
	}}}
	stingy.text(t, steadyWalk("time_s", inSeconds, every(1, 9))).refused(t, "too large")
	equal(t, job{}.text(t, "frame,time_ms,id,x,y\n1,40,1,5,5\n26,1040,1,5,5\n").named(t, "street").videos[0].FPS, "25")
}
