package integration

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// twoCars is a table in which the given ids drive along two lanes. More is the header and cell of another column.
func twoCars(upper, lower string, frames int, more ...string) string {
	more = append(more, "", "")
	text := "frame,id,class,x1,y1,x2,y2" + more[0] + "\n"
	for frame := range frames {
		for lane, id := range []string{upper, lower} {
			if id != "" {
				text += fmt.Sprintf("%d,%s,car,%d,%d,%d,%d%s\n",
					frame, id, frame, 50*lane, frame+20, 50*lane+20, more[1])
			}
		}
	}
	return text
}

func writeTracks(t *testing.T, path, content string) string {
	t.Helper()
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(content), 0o644); err != nil {
		t.Fatal(err)
	}
	return path
}

func wantFacts(t *testing.T, db *pgtest.Database, dataset, want string) {
	t.Helper()
	got := pgtest.Column[string](db, `
		select concat_ws(' ', object, key, value, count(*)) from equivocal.attributes
		where dataset = $1 and key <> 'class' group by object, key, value union all
		select concat_ws(' ', subject, name, object, count(*)) from equivocal.relationships
		where dataset = $1 group by subject, name, object order by 1`, dataset)
	if strings.Join(got, ", ") != want {
		t.Errorf("the facts are %q, want %s", got, want)
	}
}

const addFacts = `
	select equivocal.add_attributes('d', $$select 'v' video, 1 as object, 'plate' as key, 'AB' as value$$);
	select equivocal.add_relationships('d',
		$$select 'v' video, 'tows' as name, 1 subject, 2 as object, 10 first_frame, 19 last_frame$$)`

func TestImportingAgainKeepsTheDescription(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	path := pgtest.WriteFile(t, "v.csv", twoCars("1", "2", 20))
	db.CLI("import", "d", path, "--fps", "10", "--size", "200x120", "--camera", "mast", "--duration", "1m",
		"--start", "2026-05-04T08:00:00Z", "--meta", "sky=grey", "--meta", "road=wet", "--object-size", "car=4x2").OK()
	db.Exec("update equivocal.videos set footage = '/films/v.mp4'")
	wantDescribed := func(want string) {
		t.Helper()
		got := pgtest.Value[string](db, `select concat_ws(' ', fps, width, camera, start_time at time zone 'UTC',
			duration, footage, metadata, (select max(numbers ->> 'length') from equivocal.objects))
			from equivocal.videos`)
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
	const rest = ` 2026-05-04 08:00:00 60 /films/v.mp4 {"sky": "blue", "road": "wet"} 4`
	report := db.CLI("import", "d", path, "--meta", "sky=blue").Stderr
	if !strings.Contains(report, "kept: videos' camera") || strings.Contains(report, "unknown") {
		t.Error(report)
	}
	wantDescribed("10 200 mast" + rest)
	db.Exec(`select equivocal.load('d',
		$$select 'v' video, 0 frame, 1 id, 'car' as class, 0 x1, 0 y1, 9 x2, 9 y2, 'roof' camera$$, fps => 5)`)
	wantDescribed("5 200 roof" + rest)
	db.CLI("import", "d", path, "--replace").OK()
	wantDescribed("{}")
}

func TestImportingAgainKeepsAddedFactsAndNoStaleOnes(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	path := filepath.Join(t.TempDir(), "v.csv")
	again := func(content string, options ...string) string {
		t.Helper()
		result := db.CLI(append([]string{"import", "d", writeTracks(t, path, content)}, options...)...)
		result.OK()
		return result.Stderr
	}
	teams := func(rows string) string { return pgtest.WriteFile(t, "teams.csv", "id,team\n"+rows) }
	again(twoCars("1", "2", 20, ",paint", ",red"), "--attributes", teams("1,home\n2,away\n"))
	db.Exec(addFacts)
	export := filepath.Join(t.TempDir(), "d.jsonl")
	db.CLI("export", "d", export).OK()
	db.CLI("drop", "d").OK()
	db.CLI("import", "d", export).OK()

	again(twoCars("1", "2", 30))
	wantFacts(t, db, "d", "1 plate AB 30, 1 team home 30, 1 tows 2 10, 2 team away 30")
	again(twoCars("2", "7", 30), "--attributes", teams("7,guest\n")) // the tracker ran again
	wantFacts(t, db, "d", "2 plate AB 30, 2 tows 7 10, 7 team guest 30")
	wantTexts(t, again(twoCars("2", "7", 15)), `frames, are gone: 1 (first: "tows" of object "2"`)
	wantFacts(t, db, "d", "2 plate AB 15, 2 tows 7 5, 7 team guest 15")
	wantTexts(t, again(twoCars("2", "", 15, ",plate", ",CD")), `says otherwise: 1 (first: "plate"`, "are gone: 2")
	wantFacts(t, db, "d", "2 plate CD 15")
	again(twoCars("2", "", 15))
	wantFacts(t, db, "d", "")
}

func TestAVideoOfAnEarlierVersionKeepsWhatItsFileLacks(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	path := pgtest.WriteFile(t, "v.csv", twoCars("1", "2", 20, ",paint", ",red"))
	db.CLI("import", "d", path, "--object-size", "car=4x2").OK()
	db.Exec(addFacts + "; update equivocal.videos set added = null, source = null")
	db.CLI("set", "d", "--fps", "10").OK()
	db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", "frame,id,x1,y1,x2,y2\n0,1,90,90,99,99\n")).Fails("--name v")
	db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", twoCars("1", "2", 20, ",paint", ",blue"))).OK()
	wantFacts(t, db, "d", "1 paint blue 20, 1 plate AB 20, 1 tows 2 10, 2 paint blue 20")
	if length := pgtest.Value[string](db, "select min(numbers ->> 'length') from equivocal.objects"); length != "4" {
		t.Errorf("cars are %s m long", length)
	}
}

func TestAnotherFileOfTheSameNameReplacesNothingUnasked(t *testing.T) {
	t.Parallel()
	db, root := pgtest.NewDatabase(t), t.TempDir()
	write := func(folder string, frames int) string {
		return writeTracks(t, filepath.Join(root, folder, "tracks.csv"), twoCars("1", "2", frames))
	}
	monday, tuesday := write("new/mon", 20), write("new/tue", 30)
	db.CLI("import", "d", monday).OK()
	db.CLI("import", "d", tuesday).Fails(monday, tuesday, "--name", "--replace")
	db.CLI("import", "d", write("other/mon", 21)).Fails("would replace it")
	db.CLI("import", "d", monday, tuesday).Fails("would both become", "--name-pattern '{folder}/*'")
	db.CLI("import", "both", monday, tuesday, "--name-pattern", "{folder}/*").OK()
	db.CLI("import", "d", write("new/mon", 15)).OK()
	if err := os.Rename(filepath.Join(root, "new"), filepath.Join(root, "old")); err != nil {
		t.Fatal(err)
	}
	db.CLI("import", "d", write("old/mon", 12)).OK()
	db.CLI("import", "d", write("copy", 12)).OK()
	db.CLI("import", "d", write("tue", 30), "--name", "tracks").OK()
	db.CLI("import", "d", write("wed", 8), "--replace").OK()
	got := pgtest.Column[string](db, "select concat_ws(' ', video, box_count) from equivocal.videos order by 1")
	if strings.Join(got, ", ") != "mon/tracks 40, tracks 16, tue/tracks 60" {
		t.Errorf("the videos are %q", got)
	}
}

func TestDailyFilesThatNameOneVideoDoNotReplaceEachOther(t *testing.T) {
	t.Parallel()
	db, root := pgtest.NewDatabase(t), t.TempDir()
	write := func(folder, upper, lower string) string {
		return writeTracks(t, filepath.Join(root, folder, "tracks.csv"), twoCars(upper, lower, 20, ",video", ",gate"))
	}
	db.CLI("import", "d", write("mon", "1", "")).OK()
	db.CLI("import", "d", write("tue", "", "1")).Fails(`video "gate" came from`, "--replace")
	db.CLI("import", "d", write("mon-tracked-again", "5", "6")).OK()
}

func TestAFactDoesNotPassToAnotherObjectThatGetsItsID(t *testing.T) {
	t.Parallel()
	db, path := pgtest.NewDatabase(t), filepath.Join(t.TempDir(), "v.csv")
	db.CLI("import", "d", writeTracks(t, path, twoCars("1", "2", 20))).OK()
	db.Exec(addFacts)
	wantTexts(t, db.CLI("import", "d", writeTracks(t, path, twoCars("", "1", 20))).Stderr, "are gone: 2")
	wantFacts(t, db, "d", "")
}

func TestOtherDaysReplaceNothingUnasked(t *testing.T) {
	t.Parallel()
	db, root := pgtest.NewDatabase(t), t.TempDir()
	first, second := twoCars("1", "", 20), twoCars("", "1", 20)
	write := func(path, content string) string { return writeTracks(t, filepath.Join(root, path), content) }
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	db.CLI("import", "deleted", write("mon/out/t.csv", first)).OK()
	must(os.RemoveAll(filepath.Join(root, "mon")))
	db.CLI("import", "deleted", write("tue/out/t.csv", second)).Fails("would replace it")

	db.CLI("import", "beside", write("t.csv", first)).OK()
	db.CLI("import", "beside", write("t.txt", second)).Fails("would replace it")

	latest := filepath.Join(root, "latest")
	must(os.Symlink(filepath.Dir(write("a/t.csv", first)), latest))
	db.CLI("import", "linked", filepath.Join(latest, "t.csv")).OK()
	must(os.Remove(latest))
	must(os.Symlink(filepath.Dir(write("b/t.csv", second)), latest))
	db.CLI("import", "linked", filepath.Join(latest, "t.csv")).Fails("would replace it")

	db.CLI("import", "dated", write("2026-05-04.csv", twoCars("1", "", 20, ",video", ",gate"))).OK()
	db.CLI("import", "dated", write("2026-05-05.csv", twoCars("", "1", 20, ",video", ",gate"))).Fails("would replace it")

	db.CLI("import", "timed", write("today.csv", first), "--start", "2026-05-04T08:00:00Z").OK()
	db.CLI("import", "timed", write("today.csv", first), "--start", "2026-05-04T09:00:00Z").OK()
	db.CLI("import", "timed", write("today.csv", second), "--start", "2026-05-05T09:00:00Z").Fails("another time")
}

func TestACopyOfAFileMayBeImportedWithOtherOptions(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	content := twoCars("1", "2", 20) + "25,1,car,25,0,45,20\n"
	db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", content)).OK()
	db.CLI("import", "d", pgtest.WriteFile(t, "v.csv", content), "--fill-gaps", "10f").OK()
}

func TestATableOfAnotherSchemaReplacesNothingUnasked(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	for day, y := range map[string]int{"mon": 0, "tue": 500} {
		db.Exec(fmt.Sprintf(`create schema %[1]s; create table %[1]s.tracks as
			select f frame, 1 id, f x1, %[2]d y1, f + 9 x2, %[2]d + 9 y2 from generate_series(0, 9) f`, day, y))
	}
	db.Exec("set search_path = mon; select equivocal.load('d', 'tracks')")
	db.Exec("update tracks set y2 = 40; select equivocal.load('d', 'tracks'); set search_path = tue")
	wantRefusal(t, db, "select equivocal.load('d', 'tracks')", "42710", "mon.tracks", "tue.tracks", "column video")
	db.Exec("select equivocal.load('d', $$select 'tracks' as video, * from tracks$$)")
	for range 2 { // a temporary schema's name depends on the session
		db.Psql("create temp table t as select * from mon.tracks where frame < 3 + pg_backend_pid() % 7; " +
			"select equivocal.load('d', 't')").OK()
	}
}
