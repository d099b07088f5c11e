package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

// sightings is a table at one frame a second, in which an object is seen for a few frames from each of some minutes.
// Those at odd minutes are cyclists, and the rest cars. Stamp, if not nil, gives a timestamp column.
func sightings(stamp func(frame int) string, minutes ...int) string {
	table := "frame,id,class,x1,y1,x2,y2"
	if stamp != nil {
		table += ",timestamp"
	}
	for _, minute := range minutes {
		for frame := 60 * minute; frame < 60*minute+3; frame++ {
			table += fmt.Sprintf("\n%d,%d,%s,10,10,20,20", frame, minute, []string{"car", "cyclist"}[minute%2])
			if stamp != nil {
				table += "," + stamp(frame)
			}
		}
	}
	return table + "\n"
}

func folderOf(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		path := filepath.Join(folder, name)
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func wantCSV(t *testing.T, db *pgtest.Database, want string, args ...string) {
	t.Helper()
	got := db.CLI(append(args, "--output", "csv")...).OK()
	if want = strings.ReplaceAll(want, "\t", ""); strings.TrimSpace(got) != strings.TrimSpace(want) {
		t.Errorf("%q gave\n%s\nwant%s", args, got, want)
	}
}

func TestCountsAcrossMidnightAndAGap(t *testing.T) {
	db := pgtest.NewDatabase(t)
	folder := folderOf(t, map[string]string{
		"north/20260630_2330.csv": sightings(nil, 0, 29, 30, 58),
		"north/20260701_0030.csv": sightings(nil), // a quiet hour
		"north/20260701_0400.csv": sightings(nil, 2),
		"south/20260701_0400.csv": "",
	})
	db.CLI("import", "d", folder, "--fps", "1", "--name-pattern", "{camera}/%Y%m%d_%H%M").Fails("--timezone")
	db.CLI("import", "d", folder, "--fps", "1", "--name-pattern", "{camera}/%Y%m%d_%H%M", "--timezone", "Asia/Kolkata", "--duration", "1h").OK()
	wantCSV(t, db, `
		hour,camera,events,hours_observed,per_hour
		2026-06-30 23:00+05:30,north,2,0.5,4
		2026-07-01 00:00+05:30,north,2,1,2
		2026-07-01 01:00+05:30,north,0,0.5,0
		2026-07-01 04:00+05:30,north,1,1,1
		2026-07-01 04:00+05:30,south,0,1,0`, "find", "d", "Appears(a)", "--count-by", "hour,camera")
	wantCSV(t, db, `
		day,class,events,hours_observed,per_hour
		2026-06-30,car,1,0.5,2
		2026-06-30,cyclist,1,0.5,2
		2026-07-01,car,3,2.5,1.2
		2026-07-01,cyclist,0,2.5,0`, "find", "d", "Appears(a)", "--count-by", "day,class", "--where", "camera=north")
	wantCSV(t, db, `
		video,first_frame,last_frame,objects,steps,camera,start_time,end_time,start_seconds,seconds
		north/20260630_2330,1740,1742,"{""a"":""29""}","[[1740,1742]]",north,2026-06-30T23:59:00.000+05:30,2026-06-30T23:59:02.000+05:30,1740,3`,
		"find", "d", "Cyclist(a)")
	db.CLI("find", "d", "Car(a)", "--count-by", "week").Fails("unknown grouping")

	file := filepath.Join(t.TempDir(), "report.html")
	db.CLI("report", "d", "Cyclist(a)", file).OK()
	report, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	wantTexts(t, string(report), "in Asia/Kolkata.", "2026-06-30 23:59:00 IST")
	wantTexts(t, string(report), "<dt>4 h</dt>")
	wantTexts(t, db.CLI("datasets").OK(), "4h0m0s")
}

func TestCountsAcrossSummerTime(t *testing.T) {
	db := pgtest.NewDatabase(t)
	folder := folderOf(t, map[string]string{"spring.csv": sightings(nil, 10, 40, 42), "autumn.csv": sightings(nil, 10, 40, 100, 102, 104)})
	manifest := pgtest.WriteFile(t, "videos.csv", "File;Start time;Duration;Weather\nspring.csv;2026-03-29 01:30;3600;dry\nautumn;2026-10-25 01:30;03:00:00;wet\n")
	db.CLI("import", "d", folder, "--fps", "1").OK()
	db.CLI("find", "d", "Appears(a)", "--count-by", "hour").Fails("needs a start time")
	db.CLI("set", "d", "--manifest", manifest, "--timezone", "Europe/Berlin").OK()
	wantCSV(t, db, `
		hour,events,hours_observed,per_hour
		2026-03-29 01:00+01:00,1,0.5,2
		2026-03-29 03:00+02:00,2,0.5,4
		2026-10-25 01:00+02:00,1,0.5,2
		2026-10-25 02:00+02:00,1,1,1
		2026-10-25 02:00+01:00,3,1,3
		2026-10-25 03:00+01:00,0,0.5,0`, "find", "d", "Appears(a)", "--count-by", "hour")
	wantCSV(t, db, "day,events,hours_observed,per_hour\n2026-03-29,3,1,3", "find", "d", "Appears(a)", "--count-by", "day", "--where", "Weather=dry")
	db.CLI("find", "d", "Car(a)", "--where", "Weather=dyr").Fails(`did you mean "dry"`)
	db.CLI("find", "d", "Car(a)", "--where", "wether=dry").Fails(`did you mean "Weather"`)
	db.CLI("set", "d", "--video", "autumn", "--start", "2026-10-25 02:30").Fails("twice")
	if got := pgtest.Value[int](db, `select count(*) from equivocal.find_segments('d', 'Car(a)', '{spring}', '{"Weather": ["wet"]}')`); got != 0 {
		t.Errorf("%d segments pass a filter that no named video does", got)
	}
}

func TestTimestampsGiveTheClock(t *testing.T) {
	db := pgtest.NewDatabase(t)
	berlin, err := time.LoadLocation("Europe/Berlin")
	if err != nil {
		t.Fatal(err)
	}
	start := time.Date(2026, 10, 25, 0, 20, 0, 0, time.UTC).In(berlin) // 02:20, which the clocks will show again
	at := func(frame int) time.Time { return start.Add(time.Duration(frame) * time.Second) }
	for name, stamp := range map[string]func(int) string{
		"local":  func(frame int) string { return at(frame).Format(time.DateTime) },
		"offset": func(frame int) string { return at(frame).Format(time.RFC3339) },
		"epoch":  func(frame int) string { return fmt.Sprint(at(frame).UnixMilli()) },
	} {
		db.CLI("import", name, pgtest.WriteFile(t, "v.csv", sightings(stamp, 0, 20, 50, 121)), "--timezone", "Europe/Berlin").OK()
		events, err := driver(t, db).Find(t.Context(), name, "Cyclist(a)")
		if err != nil || len(events) != 1 || events[0].Start.String() != at(121*60).String() {
			t.Errorf("%s: %v, %v", name, events, err)
		}
		counts, err := driver(t, db).CountEvents(t.Context(), name, "Appears(a)", client.Selection{}, "hour")
		if err != nil || len(counts) != 3 || counts[0].Events != 2 || counts[1].Events != 1 || *counts[1].HoursObserved != 1 {
			t.Errorf("%s: %+v, %v", name, counts, err)
		}
	}
	paused := pgtest.WriteFile(t, "paused.csv", sightings(func(frame int) string { return at(frame + frame/600*300).Format(time.RFC3339) }, 0, 5, 10))
	db.CLI("import", "paused", paused, "--fps", "1").Fails("frame 600 is +300 s")
	db.CLI("import", "paused", paused, "--fps", "1", "--columns", "skip=timestamp").OK()
	zoneless := pgtest.WriteFile(t, "zoneless.csv", sightings(func(frame int) string { return at(frame).Format(time.DateTime) }, 0))
	if said := db.CLI("import", "zoneless", zoneless).Stderr; !strings.Contains(said, "give --timezone") {
		t.Errorf("import said %q", said)
	}
}

func TestSetVideosFromSQL(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("a_1", 20, 10), passingVideo("b_1", 20, 10))
	db.Exec(`select equivocal.set_videos('d', jsonb_agg(jsonb_build_object(
		'video', video, 'camera', split_part(video, '_', 1), 'start', timestamptz '2026-01-01 12:00Z', 'lanes', 2))) from equivocal.videos`)
	got := pgtest.Value[string](db, `select camera || ' ' || (start_time at time zone 'UTC') from equivocal.find('d', $1, filter => '{"lanes": 2, "camera": "b"}')`, carPasses)
	if got != "b 2026-01-01 12:00:00.9" {
		t.Errorf("got %q", got)
	}
	for manifest, want := range map[string][2]string{
		`{"video": "a_1"}`: {"22P03", "array"}, `[{"camera": "c"}]`: {"22023", "names no video"}, `[{"video": "c_1"}]`: {"42704", "unknown video"},
		`[{"video": "a_1", "fps": 5}]`: {"0A000", "fps =>"}, `[{"video": "a_1", "timezone": "Mars"}]`: {"42704", "time zone"},
		`[{"video": "a_1", "duration": -1}]`: {"22023", "duration"},
	} {
		wantRefusal(t, db, "select equivocal.set_videos('d', '"+manifest+"')", want[0], want[1])
	}
}

func TestAnEventThatRunsOnIntoTheNextFileCountsOnce(t *testing.T) {
	db := pgtest.NewDatabase(t)
	folder := folderOf(t, map[string]string{
		"north/20260701_080000.csv": twoCars("1", "", 100),
		"north/20260701_080010.csv": twoCars("1", "2", 100), // one goes on, and one is new
		"north/20260701_080020.csv": twoCars("1", "2", 100),
		"north/20260701_080040.csv": twoCars("1", "", 100), // after a gap
		"south/20260701_080010.csv": twoCars("1", "", 100),
	})
	db.CLI("import", "d", folder, "--fps", "10", "--name-pattern", "{camera}/%Y%m%d_%H%M%S", "--timezone", "UTC").OK()
	got := pgtest.Column[string](db, "select camera || events from equivocal.count_events('d', 'Car(a)', 'camera')")
	if strings.Join(got, " ") != "north3 south1" {
		t.Errorf("counted %q", got)
	}
}

func TestAnEmptyFileHidesNoFaultOfItsManifest(t *testing.T) {
	db := pgtest.NewDatabase(t)
	folder := folderOf(t, map[string]string{"day.csv": sightings(nil, 1), "night.csv": sightings(nil)})
	manifest := func(rows string) string { return pgtest.WriteFile(t, "videos.csv", "video,duration\nday,1h\n"+rows) }
	db.CLI("import", "d", folder, "--manifest", manifest("night,soon\n")).Fails("videos.csv, line 3", "soon")
	wantTexts(t, db.CLI("import", "d", folder, "--manifest", manifest("")).Stderr, "empty files: 1")
}

func TestADatasetLastsAsLongAsItsCountsObserve(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", sightings(nil, 2, 5)), "--fps", "1").OK()
	for _, change := range []string{
		"duration = null", "duration = 60", "duration = 200", "duration = 302.5", "duration = 900",
		"start_time = now(), duration = null", "start_frame = 150", "duration = 900",
	} {
		db.Exec("update equivocal.videos set " + change)
		seconds := pgtest.Column[int](db, `select round(10 * seconds)::int from equivocal.dataset_sizes
			union all select round(36000 * hours_observed)::int from equivocal.count_events('d', 'Appears(a)', 'video')`)
		if len(seconds) != 2 || seconds[0] != seconds[1] {
			t.Errorf("with %s, the dataset and its counts have %v tenths of a second", change, seconds)
		}
	}
}
