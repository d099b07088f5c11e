package integration

import (
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

// boutsDataset has videos at 10 frames a second in which the car passes at the frames 50 and 30.
func boutsDataset(t *testing.T) *pgtest.Database {
	t.Helper()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 100, 50), passingVideo("w", 100, 30), passingVideo("x", 40, 90))
	db.Exec("select equivocal.set_dataset('d', fps => 10), equivocal.create_task('d', 't', effort => 0.2)")
	return db
}

func TestBoutsAndTheRestOfTheirVideosTeachATask(t *testing.T) {
	db := boutsDataset(t)
	db.Exec(`create table bouts (event, video, first_frame, last_frame, objects) as values
		('pass', 'v', 45, 55, '{1,2}'::text[]), ('pass', 'w', 25, 35, '{1,2}'), ('stop', 'x', 0, 5, null);
		select equivocal.skip('d', 't', 'w:80')`)
	want := []string{
		"w:80 skipped", "v:40 true example {1,2} {[45,56)}", "w:20 true example {1,2} {[25,36)}",
		"v:0 false example {[0,45),[56,100)}", "w:0 false example {[0,25),[36,80)}", "x:0 false example {[0,40)}",
	}
	for range 2 {
		n := pgtest.Value[int](db, "select equivocal.add_labels('d', 't', 'bouts', 'Pass', rest_is_no => true)")
		if n != 2 {
			t.Errorf("%d bouts, want 2", n)
		}
		wantSame(t, "labels", labelsOf(db, "t"), want)
	}
	query := pgtest.Value[string](db, "select query from equivocal.task_status('d', 't')")
	wantSegments(t, db, "d", query, "v:40", "w:20")
	if !pgtest.Value[bool](db, "select equivocal.next_segment('d', 't') is null") {
		t.Error("it asks about videos that were scored")
	}

	// Scored again, one bout has moved.
	rows := []client.LabelRow{{Video: "v", Verdict: client.VerdictYes, Frames: []tracks.Span{{First: 60, Last: 70}}}}
	if _, err := driver(t, db).AddLabels(t.Context(), "d", "t", rows, client.LabelOptions{RestIsNo: true}); err != nil {
		t.Fatal(err)
	}
	want = []string{
		want[0], want[2], want[4], want[5], "v:60 true example {[60,71)}", "v:0 false example {[0,60),[71,100)}",
	}
	wantSame(t, "labels", labelsOf(db, "t"), want)
}

func TestTheCLITeachesFromBORISAndListsWhatItCanReadBack(t *testing.T) {
	db := boutsDataset(t)
	export := pgtest.WriteFile(t, "boris.csv", `Observation id,one,,,
Player #1,C:\footage\v.mp4,,,
,,,,
Time,Media file path,Subject,Behavior,Status
4.5,C:\footage\v.mp4,2,pass,START
5.6,C:\footage\v.mp4,2,pass,STOP
7.0,C:\footage\v.mp4,adult,pass,POINT
8.0,C:\footage\v.mp4,2,wait,START
50.0,C:\footage\v.mp4,2,pass,POINT
`)
	teach := []string{"synthesize", "d", "t", "--labels", export}
	db.CLI(teach...).Fails(`"pass", "wait"`, "--behavior pass")
	db.CLI(append(teach, "--behavior", "pas")...).Fails(`did you mean "pass"`)
	db.CLI(append(teach, "--behavior", "wait")...).Fails("boris.csv, line 8", "no end")
	result := db.CLI(append(teach, "--behavior", "pass", "--rest-is-no", "--positive", "w:20", "--objects", "2,1")...)
	wantTexts(t, result.Stderr, "without tracks: 1", "line 9", `"adult"`, `the behaviors "wait"`)
	wantSame(t, "labels", labelsOf(db, "t"), []string{
		"v:40 true example {2} {[45,56)}", "v:60 true example {[70,71)}", "w:20 true example {2,1}",
		"v:0 false example {[0,45),[56,70),[71,100)}",
	})

	db.Exec(`select equivocal.set_dataset('d', segment_length => '25f'), equivocal.skip('d', 't', 'x:0');
		select equivocal.label('d', 't', 'w:75', false, objects => '{1}', frames => '{[80,85]}')`)
	listed := pgtest.WriteFile(t, "listed.csv", db.CLI("tasks", "d", "t", "--labels", "-o", "csv").OK())
	db.CLI("synthesize", "d", "u", "--labels", listed, "--effort", "0.01")
	const whole = `select (to_jsonb(l) - 'task' - 'ordinal')::text from equivocal.labels l
		where task = $1 order by ordinal`
	wantSame(t, "labels read back", pgtest.Column[string](db, whole, "u"), pgtest.Column[string](db, whole, "t"))
}

func TestTheEventsOfFindGetTheirOwnVerdicts(t *testing.T) {
	db := boutsDataset(t)
	db.Exec(`select equivocal.add_labels('d', 't', $$
		select *, objects ->> 'a' = '1' as positive from equivocal.find('d', 'Car(a), LeftOf(a, b)', '{v}') limit 1$$);
		select equivocal.add_labels('d', 't', $$select segment, video, first_frame, last_frame, 'yes' as label
			from equivocal.segments where segment = 'w:20'$$)`)
	event := pgtest.Value[string](db, `select multirange(int4range(first_frame, last_frame, '[]'))::text
		from equivocal.find('d', 'Car(a), LeftOf(a, b)', '{v}') limit 1`)
	wantSame(t, "frames",
		pgtest.Column[string](db, "select concat(objects, frames) from equivocal.labels order by ordinal"),
		[]string{"{1,2}" + event, ""})
}

func TestBadBoutsAreRefused(t *testing.T) {
	db := boutsDataset(t)
	const bout = "select 'v' as video, 1 as first_frame, 5 as last_frame"
	for rows, texts := range map[string][]string{
		bout + " union all select 'vv', 1, 5":                       {"42704", "row 2", `unknown video "vv"`},
		bout + ", '9' as objects":                                   {"42704", `video "v" has no object "9"`},
		"select 1 as first_frame, 5 as last_frame":                  {"22023", "names no video"},
		"select 'v' as video, 500 as start_time, 600 as end_time":   {"22023", "no bout is in frames that have tracks"},
		"select 'v' as video, 5 as start_time, 1 as end_time":       {"22023", "before the start"},
		"select 'v' as video, 1e30 as start_time, 1e31 as end_time": {"22023", "no bout is in frames"},
		bout + ", y as positive from unnest('{t,f}'::bool[]) y":     {"22023", "row 1 and", "row 2 disagree"},
		"select 1 as x": {"22023", "do not give labels"},
	} {
		wantRefusal(t, db, "select equivocal.add_labels('d', 't', $$"+rows+"$$)", texts[0], texts[1:]...)
	}
	for _, rows := range []string{
		`[{"Verdict": 9}]`, `[{"Video": "v", "Verdict": 1, "Frames": [{"First": 9, "Last": -3}]}]`,
		`[{"Video": "v", "Verdict": 1, "Span": {"First": 0, "Last": 2147483647}}]`,
	} {
		call := "select equivocal_internal.add_label_rows('d', 't', '" + rows + "', '', false)"
		wantRefusal(t, db, call, "22023", "label 1")
	}
	if labels := labelsOf(db, "t"); len(labels) > 0 {
		t.Errorf("%q were stored", labels)
	}
}
