package integration

import (
	"fmt"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"equivocal/integration/pgtest"
	"equivocal/watch"
)

// steadyCar is a table of a car that drives at 100 px/s, filmed and stamped at some times.
func steadyCar(t *testing.T, frames int, filmed, stamped func(frame int) float64) string {
	rows := "frame,id,class,x1,y1,x2,y2,light,timestamp\n"
	for frame := range frames {
		x, light, stamp := 50+100*filmed(frame), map[bool]string{true: "on", false: "off"}[frame >= 150], ""
		if stamped != nil {
			at := time.Date(2026, 5, 4, 8, 0, 0, 0, time.UTC).Add(time.Duration(stamped(frame) * float64(time.Second)))
			stamp = at.Format("2006-01-02T15:04:05.000Z")
		}
		rows += fmt.Sprintf("%d,1,car,%.2f,100,%.2f,150,%s,%s\n", frame, x, x+60, light, stamp)
	}
	return pgtest.WriteFile(t, "v.csv", rows)
}

// slowing is 25 frames a second for 4 s, and then half as many.
func slowing(frame int) float64 { return float64(frame+max(0, frame-100)) / 25 }

func wantSteady(t *testing.T, db *pgtest.Database, dataset string, seconds float64) {
	t.Helper()
	wantSegments(t, db, dataset, "Or(Accelerating(a, 10px/s2), Braking(a, 10px/s2), Moving(a, 103px/s), Stopped(a, 97px/s))")
	const lasts = "select count(*) from equivocal.find($1, format('Duration(Car(a), %ss, %ss)', $2::float8 - 0.2, $2::float8 + 0.2))"
	if pgtest.Value[int](db, lasts, dataset, seconds) != 1 {
		t.Errorf("in %s the car is not seen for %v s", dataset, seconds)
	}
}

func TestUnevenTimestampsGiveTrueSpeedsAndTimes(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	db.CLI("import", "slowing", steadyCar(t, 200, slowing, slowing)).OK()
	wantSteady(t, db, "slowing", 12)
	const lit = `select concat_ws(' ', (start_time at time zone 'UTC')::time, numbers -> 'source_frame')
		from equivocal.find('slowing', 'Light(a, ''on'')') join equivocal.objects on frame = first_frame`
	if got := pgtest.Value[string](db, lit); got != "08:00:08 150" {
		t.Errorf("the light goes on at %s", got)
	}

	r, times := rand.New(rand.NewPCG(1, 2)), []float64{0}
	for range 199 {
		times = append(times, times[len(times)-1]+0.04*float64(1+r.IntN(3)))
	}
	dropping := func(frame int) float64 { return times[frame] }
	db.CLI("import", "dropping", steadyCar(t, 200, dropping, dropping)).OK()
	wantSteady(t, db, "dropping", times[199])

	// The frames are steady, but a stall delays some of their stamps.
	steady := func(frame int) float64 { return float64(frame) / 25 }
	stalled := func(frame int) float64 {
		return steady(frame) + 0.02*float64(max(0, 110-frame)*min(1, max(0, frame-89)))
	}
	db.CLI("import", "stalled", steadyCar(t, 200, steady, stalled)).OK()
	wantSteady(t, db, "stalled", 8)
	if boxes := pgtest.Value[int](db, "select box_count from equivocal.videos where dataset = 'stalled'"); boxes != 200 {
		t.Errorf("steady frames became %d", boxes)
	}
}

func TestUnevenFootageGivesTrueSpeedsAndCues(t *testing.T) {
	t.Parallel()
	db, film := pgtest.NewDatabase(t), filepath.Join(t.TempDir(), "v.mp4")
	pgtest.Run(t, exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-f", "lavfi", "-i", "color=s=1600x200:r=25:d=8",
		"-vf", "setpts='if(lt(N,100),N,100+(N-100)*2)'", "-fps_mode", "passthrough", "-preset", "ultrafast", film)).OK()
	db.CLI("import", "d", steadyCar(t, 200, slowing, nil), "--video", film).OK()
	wantSteady(t, db, "d", 12)
	if cues := db.CLI("find", "d", "Light(a, 'on')", "-o", "vtt").OK(); !strings.Contains(cues, "00:00:08.000 --> 00:00:11.960") {
		t.Errorf("got %s", cues)
	}
}

func TestAWatchRefusesFramesAtAnUnevenRate(t *testing.T) {
	t.Parallel()
	db := pgtest.NewServer(t).NewDatabase(t)
	// A car drives at 100 px/s. In "stalled" its frames are steady, and only their stamps are not.
	db.Exec(`create table slowing as select f as frame, 1 as id, 100 * s as x1, 100 as y1, 100 * s + 60 as x2, 150 as y2,
			timestamptz '2026-05-04 08:00Z' + s * interval '1s' as timestamp
			from generate_series(0, 129) f, lateral (select (f + greatest(0, f - 100)) / 25.0) at (s);
		create table stalled as select frame, id, 4 * frame as x1, y1, 4 * frame + 60 as x2, y2, timestamp from slowing;
		create table mended as select round(x1 / 100 * 25)::int as frame, id, x1, y1, x2, y2, timestamp from slowing;
		alter table slowing replica identity full;
		alter table stalled replica identity full;
		alter table mended replica identity full`)
	db.CLI("watch", "slowing", "slowing", "--fps", "25", "--once").Fails("a second, so speeds would be wrong")
	wantRefusal(t, db, "select equivocal.load('grown', 'slowing', fps => 25, growing => true)", "0A000", "speeds")
	for _, table := range []string{"stalled", "mended"} {
		db.CLI("watch", table, table, "--fps", "25", "--once").OK()
		wantSegments(t, db, table, "Or(Moving(a, 103px/s), Stopped(a, 97px/s))")
	}
	db.CLI("watch", "slowing", "slowing", "--fps", "25", "--once", "--columns", "skip=timestamp").OK()
}

func TestARunningWatchStopsAtAnUnevenRateAndGoesOnOnceItIsMended(t *testing.T) {
	t.Parallel()
	server := pgtest.NewServer(t)
	// A car drives at 100 px/s, and is filmed in frame f at these times.
	for name, seconds := range map[string]string{
		"halving": "(f + greatest(0, f - 150)) / 25.0",
		"stall":   "f / 25.0 + (f > 150)::int * 0.6",
		"pause":   "f / 25.0 + (f > 150)::int * 3",
		"sagging": "f / 25.0 + f * f / 20000.0",
	} {
		t.Run(name, func(t *testing.T) {
			db := server.NewDatabase(t)
			db.Exec(`create table staged as select f as frame, 1 as id, 100 * s as x1, 100 as y1, 100 * s + 60 as x2,
					150 as y2, timestamptz '2026-05-04 08:00Z' + s * interval '1s' as timestamp
					from generate_series(0, 299) f, lateral (select ` + seconds + `) at (s);
				create table boxes as select * from staged where frame < 50;
				alter table boxes replica identity full`)
			options := watch.Options{Dataset: "d", Table: "boxes", Settings: watch.Settings{FPS: 25}}
			w := startWatch(t, db, options)
			w.commit("insert into boxes select * from staged where frame between 50 and 99")
			db.Exec("insert into boxes select * from staged where frame >= 100")
			eventually(t, "the end", func() bool {
				select {
				case <-w.ended:
					return true
				default:
					return false
				}
			})
			if !strings.Contains(fmt.Sprint(w.err), "number the frames by their time") {
				t.Fatalf("it ended with %v", w.err)
			}
			if last := pgtest.Value[int](db, "select max(frame) from equivocal.objects"); last != 99 {
				t.Errorf("it stored frames up to %d", last)
			}
			db.Exec("update boxes set frame = round(x1 / 100 * 25)")
			db.CLI("watch", "d", "--once").OK()
			if boxes := pgtest.Value[int](db, "select count(*) from equivocal.objects"); boxes != 300 {
				t.Errorf("it went on with %d boxes", boxes)
			}
			wantSegments(t, db, "d", "Or(Moving(a, 110px/s), Stopped(a, 90px/s))")
		})
	}
}
