package integration

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/match/matchtest"
)

// ownBoxes makes the table mine.boxes, as a user might have it, from random videos in the dataset "d".
func ownBoxes(t *testing.T, db *pgtest.Database) {
	importVideos(t, db, "d", "whole", randomVideos(4, 6, 4, 180)...)
	db.Exec(`create schema mine; create type mine.color as enum ('red', 'blue', 'green');
		create table mine.boxes as
		select video as vid, frame as fid, object as oid, class as "Class", color::mine.color, light, x1, y1, x2, y2
		from equivocal.objects left join (
			select video, frame, object, min(value) filter (where key = 'color') as color, min(value) filter (where key = 'light') as light
			from equivocal.attributes group by 1, 2, 3) a using (video, frame, object)
		order by md5(frame || object);
		analyze mine.boxes`)
}

func TestLoadGivesWhatImportingTheSameRowsDoes(t *testing.T) {
	db := pgtest.NewDatabase(t)
	ownBoxes(t, db)
	file := pgtest.WriteFile(t, "boxes.csv", db.Psql("copy mine.boxes to stdout csv header").OK()+"\n")
	db.CLI("import", "file", file, "--size", "200x120", "--fps", "10", "--segment", "4s").OK()

	const digest = "select md5(array(select (segment, scene, boxes) from equivocal.segments where dataset = $1 order by 1)::text)"
	db.Exec("set search_path = mine; create function mine.kept(integer) returns boolean language plpgsql as 'begin perform from boxes limit 1; return true; end'")
	for _, rows := range []string{"boxes", ` MINE."boxes" `, "-- mine\nselect * from boxes where kept(fid);", "table boxes"} {
		db.Exec("select equivocal.load('table', $1, 200, 120, 10, '4s')", rows)
		if pgtest.Value[string](db, digest, "table") != pgtest.Value[string](db, digest, "file") {
			t.Errorf("%q loads differently", rows)
		}
	}

	_, err := driver(t, db).Load(t.Context(), "unrated", client.Table{Rows: "mine.boxes"},
		client.ImportOptions{Segment: "4s"})
	wantFault(t, err, "55000", "frame rate")
	summary, err := driver(t, db).Load(t.Context(), "table", client.Table{Rows: "mine.boxes", FPS: 10}, client.ImportOptions{})
	if err != nil {
		t.Fatal(err)
	}
	if boxes := pgtest.Value[int](db, "select count(*) from mine.boxes"); summary.Boxes != boxes || summary.Replaced != 6 {
		t.Errorf("got %+v, want %d boxes in 6 replaced videos", summary, boxes)
	}
}

func TestLoadTakesOtherColumnNamesAndSaysWhatItLeftOut(t *testing.T) {
	db := pgtest.NewDatabase(t)
	result := db.Psql(`select videos, objects, boxes from load('fish',
		'select n as step, nullif(n % 3, 0) as fish, n * 1.5 as x, 2::real as y from generate_series(1, 9) n', columns => 'frame=step,id=fish,x_px=x,y_px=y')`)
	if got := result.OK(); got != "1|2|6" || !strings.Contains(result.Stderr, "NOTICE") {
		t.Errorf("got %q and %q", got, result.Stderr)
	}
	wantSegments(t, db, "fish", "Appears(a)", "fish")
}

func TestALoadThatFailsChangesNothing(t *testing.T) {
	db := pgtest.NewDatabase(t)
	ownBoxes(t, db)
	before := storedData(db)
	for _, c := range []struct{ rows, code, text string }{
		{"nowhere", "42P01", "nowhere"},
		{"", "42602", "name"},
		{"select vid, oid, x1, y1, x2, y2 from mine.boxes", "22023", "frame"},
		{"select * from mine.boxes where false", "22023", "no boxes"},
		{"select n as frame, 1 as id, 5 as x1, 0 as y1, 3000 - n as x2, 9 as y2 from generate_series(1, 3000) n", "22023", "row 2996"},
		{"select n as frame, 1 as id, 1 / (40000 - n) as x, 0 as y from generate_series(1, 40000) n", "22012", "division by zero"},
		{"delete from mine.boxes returning *", "0A000", "DELETE"},
		{"select 1; select 2", "42P11", "multi-query"},
	} {
		wantRefusal(t, db, "select equivocal.load('d', '"+c.rows+"')", c.code, c.text)
	}
	if storedData(db) != before {
		t.Error("the data changed")
	}

	writer, role := db.As("writer")
	db.Exec("grant usage on schema equivocal, mine to " + role + "; grant select, insert, update, delete on all tables in schema equivocal to " + role)
	wantRefusal(t, writer, "select equivocal.load('d', 'mine.boxes')", "42501", "boxes")
	db.Exec("grant select on mine.boxes to " + role)
	writer.Exec("select equivocal.load('d', 'mine.boxes')")
}

func TestSQLOverAUsersOwnTableAgreesWithTheMatcher(t *testing.T) {
	db := pgtest.NewDatabase(t)
	ownBoxes(t, db)
	db.Exec("set jit = off; set enable_nestloop = off")
	r, matched := rand.New(rand.NewPCG(5, 0)), 0
	for range 50 {
		query := strings.ReplaceAll(matchtest.PaperQuery(r), "Holds", "Near")
		want := segmentsFound(db, "d", query)
		matched += len(want)
		sql := pgtest.Value[string](db, "select equivocal.table_sql('mine.boxes', $1, 200, 120)", query)
		if got := pgtest.Column[string](db, sql+" order by 1"); !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q\n%s", query, got, want, sql)
		}
	}
	if matched < 50 || matched > 250 {
		t.Errorf("%d of 300 answers were yes, which proves little", matched)
	}

	sql := db.CLI("sql", "--table", "select * from mine.boxes where vid = 'v2' -- one", "Duration(Left(a), 0.1s)", "--size", "200x120", "--fps", "10").OK()
	if got := db.Psql(sql).OK(); got != "v2" {
		t.Errorf("got %q from\n%s", got, sql)
	}
	wantRefusal(t, db, "select equivocal.table_sql('mine.boxes', 'Left(a)')", "55000", "frame size", "width")
	wantRefusal(t, db, "select equivocal.table_sql('mine.boxes', 'Colr(a, ''red'')')", "42704", `"Color"`)
	wantRefusal(t, db, "select equivocal.table_sql('select vid, fid, oid from mine.boxes', 'Near(a, b)')", "22023", "x1")
}
