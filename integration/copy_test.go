package integration

import (
	"fmt"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
	"equivocal/tracks"
)

const (
	runFrames = 300 // at a frame to a segment, so that three videos fill a run
	carIsLeft = "Car(a), LeftOf(a, b)"
	carMoves  = "Car(a), Moving(a)"
)

// importRuns makes the dataset "d" of several runs, and turns off the cache of results.
func importRuns(t *testing.T, db *pgtest.Database) {
	t.Helper()
	var videos []*tracks.Video
	for i := range 9 {
		videos = append(videos, passingVideo(fmt.Sprint("v", i), runFrames, i+1))
	}
	importVideos(t, db, "d", "1f", videos...)
	db.Exec("alter database " + db.Name + " set equivocal.cache = off; set equivocal.cache = off")
}

// segmentsByRows is find_segments in SQL that reads only the table.
func segmentsByRows(db *pgtest.Database, query string) []string {
	return pgtest.Column[string](db, `select segment from equivocal.segments where dataset = 'd'
		and equivocal.segment_match(scene, boxes, (select equivocal.bind('d', $1))) order by video, first_frame`, query)
}

// wantWhatRowsHold asks one query that needs only scenes, and one that needs boxes and envelopes.
func wantWhatRowsHold(t *testing.T, db *pgtest.Database) {
	t.Helper()
	for _, query := range []string{carIsLeft, carMoves} {
		wantSegments(t, db, "d", query, segmentsByRows(db, query)...)
	}
}

func copyFolder(db *pgtest.Database) string {
	return pgtest.Value[string](db, `select 'base/' || oid || '/pgsql_tmp_equivocal' from pg_database
		where datname = current_database()`)
}

// filesIn lists the files of the runs in a shared copy.
func filesIn(db *pgtest.Database, folder string) []string {
	return pgtest.Column[string](db, `select file from pg_ls_dir($1, true, false) run,
		format('%s/%s/segments', $1, run) file where (pg_stat_file(file, true)).size is not null order by 1`, folder)
}

func wantFiles(t *testing.T, db *pgtest.Database, when string, want int) {
	t.Helper()
	if files := filesIn(db, copyFolder(db)); len(files) != want {
		t.Errorf("%s, the shared copy has %d files, want %d", when, len(files), want)
	}
}

func runCount(db *pgtest.Database) int {
	return pgtest.Value[int](db, "select count(*) from equivocal_internal.runs")
}

// inDataFolder runs a shell command on the server, which may be in a container.
func inDataFolder(db *pgtest.Database, command string) {
	db.Exec("copy (select where false) to program $command$" + command + "$command$")
}

func TestConnectionsShareOneCopyAndAChangeRenewsOnlyItsRun(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	wantRows := func(what string, session *pgtest.Database, least, most int) {
		t.Helper()
		if rows := segmentRowsRead(session, carIsLeft); rows < least || rows > most {
			t.Errorf("%s read %d rows, want %d to %d", what, rows, least, most)
		}
		wantWhatRowsHold(t, session)
	}
	wantRows("the first query", db, 9*runFrames, 9*runFrames)
	wantRows("a new connection", db.For(t), 0, 0)
	db.Exec(`update equivocal.videos set camera = 'north';
		select equivocal.set_zones('d', '{"type": "Feature", "properties": {"name": "gate"},
			"geometry": {"type": "LineString", "coordinates": [[0,0],[9,9]]}}')`)
	wantRows("a query after a new camera and zone", db, 0, 0)
	importVideos(t, db, "d", "", passingVideo("v4b", 10, 5))
	wantRows("a query after one more video", db, 10, 1024)
	wantFiles(t, db, "after one more video", runCount(db))
	if len(segmentsByRows(db, carMoves)) == 0 {
		t.Error("no car moves, so these tests say nothing of motion")
	}
}

func copyBytes(db *pgtest.Database) int {
	return pgtest.Value[int](db, "select sum((pg_stat_file(file)).size) from unnest($1::text[]) file",
		append(filesIn(db, copyFolder(db)), sheetFiles(db)...))
}

// sheetFiles lists those of the shared copy's bounds.
func sheetFiles(db *pgtest.Database) []string {
	return pgtest.Column[string](db, `select path from pg_ls_dir($1, true, false) run,
		pg_ls_dir($1 || '/' || run, true, false) file, format('%s/%s/%s', $1, run, file) path
		where file ~ '^derived-\w+$' order by 1`, copyFolder(db))
}

// sheetSeals differ once a sheet has been written.
func sheetSeals(db *pgtest.Database) []string {
	return pgtest.Column[string](db, `select seal from pg_ls_dir($1) run, pg_ls_dir($1 || '/' || run) seal
		where seal like 'derived-%.%' order by 1`, copyFolder(db))
}

// wantWithinBound checks the size of a copy that has boxes.
func wantWithinBound(t *testing.T, db *pgtest.Database, what string) {
	t.Helper()
	manual, err := os.ReadFile("../docs/operations.md")
	if err != nil {
		t.Fatal(err)
	}
	bound := regexp.MustCompile(`pg_size_pretty(\(.*\)) AS at_most`).FindStringSubmatch(string(manual))[1]
	got, least := copyBytes(db), pgtest.Value[int](db, "select sum(length(scene || boxes)) from equivocal.segments")
	if most := pgtest.Value[int](db, "select "+bound+" from equivocal.segments"); got < least || got > most {
		t.Errorf("%s take %d bytes, want %d to %d", what, got, least, most)
	}
}

func TestTheSharedCopyKeepsWithinTheManualsBound(t *testing.T) {
	db := pgtest.NewDatabase(t)
	for shape, size := range map[string]struct{ videos, objects, boxes, stride int }{
		"tiny": {300, 1, 1, 1}, "sparse": {3, 9, 40, 120}, "crowded": {1, 60, 20, 1}, "long": {2, 5, 1000, 1},
	} {
		db.Exec("delete from equivocal.datasets")
		db.Exec(`select equivocal.load('d', $1, fps => 25, width => 480, height => 320, keep_ids => true)`,
			fmt.Sprintf(`select video, n * %d as frame, id, id * 5 + n %% 7 as left, 9 as top, 9 as w, 9 as h
				from generate_series(1, %d) video, generate_series(1, %d) id, generate_series(1, %d) n`,
				size.stride, size.videos, size.objects, size.boxes))
		db.Exec("select equivocal.calibrate('d', $1)", `[{"x": 0, "y": 0, "ground_x": 0, "ground_y": 32},
			{"x": 480, "y": 0, "ground_x": 48, "ground_y": 32}, {"x": 480, "y": 320, "ground_x": 48, "ground_y": 0},
			{"x": 0, "y": 320, "ground_x": 0, "ground_y": 0}]`)
		segmentsFound(db, "d", "LeftOf(a, b)")
		if got, most := copyBytes(db), pgtest.Value[int](db, `select sum(length(scene) + length(video || segment) + 300
			+ case when masked then 0 else length(boxes) end) from equivocal.segments`); got > most {
			t.Errorf("before a query needs boxes, %s videos take %d bytes, want at most %d", shape, got, most)
		}
		segmentsFound(db, "d", "Moving(a), Overlaps(a, b)") // which adds the boxes, and their envelopes
		for frames := range 30 {                            // each of which has bounds of its own
			segmentsFound(db, "d", fmt.Sprintf("Mean(X(a), %d) > 50px", 2+frames))
		}
		wantWithinBound(t, db, shape+" videos")
	}
}

func TestBoundsInTheSharedCopyChangeNoAnswer(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "64f", randomVideos(1, 4, 4, 200)...)
	db.Exec("set equivocal.cache = off")
	wantAnswers := func(conditions ...string) {
		t.Helper()
		for _, condition := range conditions {
			query := "Duration(" + condition + ", 9)"
			rows := pgtest.Column[string](db, pgtest.Value[string](db, "select equivocal.query_sql('d', $1)", query))
			found := segmentsFound(db, "d", query)
			if slices.Sort(rows); len(rows) == 0 || !slices.Equal(slices.Sorted(slices.Values(found)), rows) {
				t.Errorf("%s: got %q, but its rows give %q", query, found, rows)
			}
		}
	}
	wantAnswers("Near(a, b, 2)", "Moving(a, 2)", "SameDirection(a, b)", "Overlaps(a, b)", "AheadOf(a, b)",
		"Not(Moving(a, 2))", "AtLeast(2, p, Moving(p))", "Speed(a) > 2 * Speed(b)")
	for _, metres := range []string{"20", "40"} {
		db.Exec("select equivocal.calibrate('d', $1)", strings.ReplaceAll(tenthOfAMetre, `"ground_x": 20`, `"ground_x": `+metres))
		before := sheetSeals(db)
		rows, renewed := segmentRowsRead(db, "Near(a, b, 5m)"), sheetSeals(db)
		segmentsFound(db, "d", "Near(a, b, 6m)")
		if rows != 0 || slices.Equal(before, renewed) || !slices.Equal(sheetSeals(db), renewed) {
			t.Errorf("a new calibration must renew the bounds, once, and from no rows: %d were read", rows)
		}
		wantAnswers("Near(a, b, 4m)", "Moving(a, 3m/s)", "Moving(a, 2)", "Overlaps(a, b)")
	}
	for _, right := range []int{60, 120} {
		db.Exec("select equivocal.set_zones('d', $1)", fmt.Sprintf(`{"type": "Feature", "properties": {"name": "yard"},
			"geometry": {"type": "Polygon", "coordinates": [[[0,0],[%[1]d,0],[%[1]d,200],[0,200],[0,0]]]}}`, right))
		wantAnswers("Inside(a, 'yard')", "No(p, Inside(p, 'yard'), Moving(p))", "Abs(Distance(a, 'yard')) > 9px")
	}
	wantWithinBound(t, db, "the files")
}

func TestBoundsAreMadeOnlyWhereTheyPay(t *testing.T) {
	db := pgtest.NewDatabase(t)
	videos := randomVideos(1, 40, 8, 128)
	videos[0].Objects[0].Properties[0].Value = "tram"
	importVideos(t, db, "d", "whole", videos...)
	db.Exec("set equivocal.cache = off")
	for call, want := range []int{0, 0, 0, 1} {
		if segmentsFound(db, "d", "Tram(a), Faster(a, b)"); len(sheetFiles(db)) != want {
			t.Fatalf("call %d of a query of one object among many left %q", call+1, sheetFiles(db))
		}
	}
	var tests []string
	for frames := range 30 {
		tests = append(tests, fmt.Sprintf("Mean(OffsetX(a, b), %d) > 0px", 2+frames))
	}
	var seals [][]string
	for range 4 {
		for range 4 {
			segmentsFound(db, "d", strings.Join(tests, ", "))
		}
		seals = append(seals, sheetSeals(db))
	}
	if kept := len(sheetFiles(db)); kept < 4 || kept >= len(tests) || !slices.Equal(seals[2], seals[3]) {
		t.Errorf("a query whose bounds do not all fit keeps %d, and went from %q to %q", kept, seals[2], seals[3])
	}
}

func TestVideosThatComeOneByOneMakeFewRunsAndRenewLittle(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	const videos, frames = 60, 20
	var read []int
	for i := range videos {
		importVideos(t, db, "d", "1f", passingVideo(fmt.Sprintf("v%02d", i), frames, i%frames))
		read = append(read, segmentRowsRead(db, carIsLeft))
	}
	wantWhatRowsHold(t, db)
	if slices.Sort(read); read[videos/2] > 100 || runCount(db) > 5 {
		t.Errorf("queries read %d rows, and there are %d runs", read, runCount(db))
	}
}

func TestAConnectionsFirstAnswerIsThatOfItsLaterOnes(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	videos := slices.Concat(randomVideos(1, 750, 2, 60), randomVideos(2, 4200, 2, 2), randomVideos(3, 100, 10, 2))
	for i, video := range videos { // those of one segment, which may be passed over, come between the others
		video.Name = fmt.Sprintf("v%d-%d", i%10, i)
	}
	importVideos(t, db, "d", "2f", videos...)
	if segments := pgtest.Value[int](db, "select count(*) from equivocal.segments"); segments < 24_000 {
		t.Fatalf("%d segments are too few to be opened in borrowed memory", segments)
	}
	for _, ask := range []string{
		"find_segments('d', 'Near(a, b)')", "find('d', 'Far(a, b); Near(a, b)', measures => '{max Speed(a)}')",
		"find_segments('d', 'Mean(X(a), 4) > 200px')", "find('d', 'Mean(X(a), 4) > 200px, Moving(a)')",
		"find_segments('d', 'Car(a), Color(a, ''red'')')", "find('d', 'Car(a), Light(a, ''on''); Not(Light(a, ''on''))')",
	} {
		session, sql := db.For(t), "select found::text from equivocal."+ask+" found"
		session.Exec("set equivocal.cache = off")
		first := pgtest.Column[string](session, sql)
		if later := pgtest.Column[string](session, sql); len(first) == 0 || !slices.Equal(first, later) {
			t.Errorf("%s gave %d rows, and then %d that differ", ask, len(first), len(later))
		}
	}
	// Events are returned a batch of videos behind the search.
	const cars = "select distinct video from equivocal.objects where class = 'car' order by 1"
	found := slices.Compact(pgtest.Column[string](db, "select video from equivocal.find('d', 'Car(a)')"))
	if want := pgtest.Column[string](db, cars); !slices.Equal(found, want) {
		t.Errorf("found cars in %d videos, want %d in order", len(found), len(want))
	}
}

// A backend keeps a long video's roster, which must serve no other video, and no later form of this one.
func TestALongVideosEventsDoNotDependOnEarlierQueries(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec("set equivocal.cache = off")
	for seed := range 3 {
		videos := randomVideos(uint64(seed), 2, 3+seed, 200)
		importVideos(t, db, "long", "2f", videos...)
		importVideos(t, db, "whole", "whole", videos...)
		for _, query := range []string{"LeftOf(a, b)", "LeftOf(a, b); Not(LeftOf(a, b))"} {
			for _, video := range videos {
				events := func(dataset string) []string {
					return pgtest.Column[string](db, "select e::text from equivocal.find($1, $2, array[$3]) e",
						dataset, query, video.Name)
				}
				if got, want := events("long"), events("whole"); len(want) == 0 || !slices.Equal(got, want) {
					t.Errorf("seed %d, %s in %s: got %v, want %v", seed, query, video.Name, got, want)
				}
			}
		}
	}
}

func TestARareValueIsFoundInWhicheverRunHasIt(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	rare := passingVideo("v4b", 2, 1)
	rare.Objects[0].Properties[1].Value = "Mauve"
	importVideos(t, db, "d", "", rare)
	for range 2 { // while the copy is made, and from it
		wantSegments(t, db, "d", "Color(a, 'mauve')", "v4b:0", "v4b:1")
		for _, query := range []string{
			"Not(Color(a, 'mauve'))", "Count(a, Color(a, 'mauve')) < 9", "Or(Color(a, 'mauve'), Van(a))",
			"Union(Color(a, 'mauve'), Van(a))",
		} {
			if found := segmentsFound(db, "d", query); len(found) != 9*runFrames+2 {
				t.Errorf("%s holds in %d segments, want all", query, len(found))
			}
		}
	}
}

func TestTheSharedCopyFollowsRandomChanges(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	importVideos(t, db, "spare", "1f", passingVideo("right", 1, 0))
	reader, old := db.For(t), db.For(t)
	r := rand.New(rand.NewPCG(1, 0))
	change := func() {
		video := fmt.Sprint("v", r.IntN(12))
		switch r.IntN(5) {
		case 0:
			db.Exec("delete from equivocal.videos where dataset = 'd' and video between $1 and $1 || 'z'", video)
		case 1:
			db.Exec(`update equivocal.segments set (scene, boxes) = (
					select scene, boxes from equivocal.segments where dataset = 'spare')
				where dataset = 'd' and video in ($1, 'v0') and first_frame = $2`, video, r.IntN(3))
		case 2: // the inner change is undone, and must not take the outer one's with it
			db.Exec(`create or replace function pg_temp.undone() returns void language plpgsql as $$ begin
				update equivocal.segments set defined = defined where first_frame = 0 and video = 'v8';
				raise no_data_found; exception when no_data_found then end $$`)
			db.Exec(`update equivocal.segments set segment = segment || '+'
				where dataset = 'd' and video = $1 and first_frame = 0 returning pg_temp.undone()`, video)
		default:
			db.Exec(`select equivocal.load('d', format($$select %L as video, frame, id, 'car' as class,
				50 + id * 20 as x1, 10 as y1, 55 + id * 20 as x2, 20 as y2
				from generate_series(0, %s) frame, generate_series(0, frame %% 2) id$$, $1::text, $2::int),
				fps => 10, width => 100, height => 100)`, video, 1+r.IntN(3*runFrames))
		}
	}
	for turn := range 30 {
		if turn%10 == 0 {
			old.Exec("rollback; begin isolation level repeatable read; select 1")
		}
		db.Exec("begin")
		change()
		db.Exec("savepoint s")
		change()
		wantWhatRowsHold(t, db)
		wantWhatRowsHold(t, reader)
		db.Exec([]string{"commit", "commit", "rollback to s; commit", "rollback"}[r.IntN(4)])
		for _, session := range []*pgtest.Database{old, reader, db} {
			wantWhatRowsHold(t, session)
		}
	}
	old.Exec("rollback")
	wantWhatRowsHold(t, db.For(t))
	wantFiles(t, db, "after rollbacks and old snapshots", runCount(db)-1)
}

// Learning writes to tables, after which its call sees what others have committed since it opened the dataset.
func TestACallThatMeetsAChangeLeavesOldSnapshotsTheirOwnRows(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "10f", passingVideo("a", 20, 5), passingVideo("b", 20, 15))
	db.Exec(`select equivocal.create_task('d', 't');
		select equivocal.label('d', 't', 'a:0', true), equivocal.label('d', 't', 'a:10', false)`)
	old, learner := db.For(t), db.For(t)
	old.Exec("set equivocal.cache = off; begin isolation level repeatable read; select 1")
	wantWhatRowsHold(t, learner)

	db.Exec("delete from equivocal.cached_results") // so that the learner has one to write
	db.Exec(`begin; lock equivocal.tasks;
		update equivocal.segments set (scene, boxes) = (
			select scene, boxes from equivocal.segments where segment = 'a:10') where segment = 'b:10'`)
	ended := make(chan error)
	go func() {
		_, err := learner.Conn().Exec(t.Context(), "select equivocal.segment_probabilities('d', 't')")
		ended <- err
	}()
	eventually(t, "the learner waits", func() bool { return isAwaited(db) })
	db.Exec("commit")
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	wantWhatRowsHold(t, old)
}

func TestAChangeMadeWithTriggersDisabledShowsOnceTheyAreEnabled(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("a", 10, 5), passingVideo("b", 10, 5))
	db.Exec("alter table equivocal_parts.local_segments disable trigger all")
	wantSegments(t, db, "d", carPasses, "a", "b")
	db.Exec(`update equivocal.segments set segment = 'c' where segment = 'b';
		alter table equivocal_parts.local_segments enable trigger all`)
	wantSegments(t, db, "d", carPasses, "a", "c")
}

func TestAQueryInsideAWriteToThePartitionKeepsNothing(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("a", 10, 5), passingVideo("b", 10, 5))
	db.Exec(`create function ask() returns bigint language plpgsql
		as $$ begin return (select count(*) from equivocal.find_segments('d', 'Car(a)')); end $$`)
	db.Exec(`begin;
		update equivocal_parts.local_segments set segment = 'c' where segment = 'b' returning ask();
		rollback`)
	wantSegments(t, db, "d", "Car(a)", "a", "b")
	wantSegments(t, db, "d", carPasses, "a", "b")
}

func TestADamagedOrMissingFileIsMadeAgain(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	const overwrite = `dd if=/dev/urandom of="$1" bs=1k seek=1 count=64 conv=notrunc 2>&1`
	for _, damage := range []string{
		overwrite, `truncate -s 5000 "$1"`, `truncate -s 0 "$1"`, `echo more >> "$1"`, `rm "$1"`, `cp -p "$2" "$1"`,
		`sleep 0.02; ` + overwrite + `; touch -r "$2" "$1"`, `rm "$1"; mkfifo "$1"`, `rm "$1"; mkdir "$1"`,
		`rm -r "${1%/*}"; mv "${2%/*}" "${1%/*}"`, `rm -r "${1%/*/*}"`, `mkdir "${1%/*/*}/stray"`,
	} {
		for _, session := range []*pgtest.Database{db, db.For(t)} {
			wantWhatRowsHold(t, db)
			inDataFolder(db, "exec >/dev/null; set "+strings.Join(filesIn(db, copyFolder(db)), " ")+"; "+damage)
			wantWhatRowsHold(t, session)
			if rows := segmentRowsRead(session, carIsLeft); rows != 0 {
				t.Errorf("after %s, a second query read %d rows", damage, rows)
			}
		}
	}
}

func TestDamagedOrMissingBoundsAreMadeAgain(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "64f", randomVideos(1, 4, 4, 200)...)
	db.Exec("set equivocal.cache = off")
	const query = "Duration(Moving(a, 2), 20); Stopped(a, 1)"
	want := segmentsByRows(db, query)
	for _, damage := range []string{
		`dd if=/dev/zero of="$1" bs=256 count=1 conv=notrunc 2>&1`, `truncate -s 100 "$1"`, `rm "$1"`, `cp -p "$2" "$1"`,
		`mv "$1" x; mv "$2" "$1"; mv x "$2"`, `truncate -s 100 "${1%/*}/segments"`,
	} {
		for _, session := range []*pgtest.Database{db, db.For(t)} {
			for range 4 { // by which it has made any that it missed
				wantSegments(t, db, "d", query, want...)
			}
			files := sheetFiles(db)
			if len(files) != 2 || len(want) == 0 {
				t.Fatalf("%d segments are bounded by %q, want a file for each predicate", len(want), files)
			}
			inDataFolder(db, "exec >/dev/null; set "+strings.Join(files, " ")+"; "+damage)
			wantSegments(t, session, "d", query, want...)
		}
	}
}

func TestAFileThatIsDamagedDuringAQueryFailsOnlyThatQuery(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	db.Exec("set equivocal.threads = 2")
	want, vandal := segmentsFound(db, "d", carMoves), db.Connect()
	command := fmt.Sprintf(`copy (select where false) to program $$for file in %s/*/*; do
		dd if=/dev/urandom of=$file bs=64k count=1 conv=notrunc,nocreat; truncate -c -s 9000 $file; done 2>&-$$`,
		copyFolder(db))
	ended := make(chan error, 1)
	go func() {
		_, err := vandal.Exec(t.Context(), strings.Repeat(command+";", 40))
		ended <- err
	}()
	for len(ended) == 0 {
		var got []string
		const find = "select array(select equivocal.find_segments('d', $1))"
		err := db.Conn().QueryRow(t.Context(), find, carMoves).Scan(&got)
		if err != nil && !strings.Contains(err.Error(), "was changed while") || err == nil && !slices.Equal(got, want) {
			t.Fatalf("got %d segments of %d, and the error %v", len(got), len(want), err)
		}
	}
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	wantSegments(t, db, "d", carMoves, want...)
}

func TestQueriesGoOnWhenTheCopyCannotBeWritten(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	db.Exec("set equivocal.min_free_disk = '1000TB'")
	wantWhatRowsHold(t, db)
	wantFiles(t, db, "with too little free space", 0)

	full := db.For(t) // whose writes fail part of the way
	inDataFolder(db, fmt.Sprint("prlimit --fsize=100000 --pid ", pgtest.Value[int](full, "select pg_backend_pid()")))
	wantWhatRowsHold(t, full)
	wantFiles(t, db, "after writes have failed", 0)
	if rows := segmentRowsRead(full, carIsLeft); rows > 12*runFrames {
		t.Errorf("%d rows were read: after one run has failed, its like should not be tried", rows)
	}

	db.Exec("reset equivocal.min_free_disk")
	wantWhatRowsHold(t, db)
	wantFiles(t, db, "once there is room", runCount(db))
}

func TestWhatIsDroppedLeavesTheSharedCopy(t *testing.T) {
	db := pgtest.NewDatabase(t)
	for _, drop := range []string{
		"select equivocal.drop_dataset('d')", "delete from equivocal.datasets", "delete from equivocal.videos",
		"truncate equivocal.videos cascade", "delete from equivocal.segments",
		"set equivocal.allow_drop = on; drop extension equivocal; create extension equivocal",
	} {
		importVideos(t, db, "d", "", passingVideo("v", 10, 5))
		wantSegments(t, db, "d", carPasses, "v")
		wantFiles(t, db, "before "+drop, 1)
		db.Exec(drop)
		wantFiles(t, db, "after "+drop, 0)
	}

	dropped := db.Server.NewDatabase(t)
	importVideos(t, dropped, "d", "", passingVideo("v", 10, 5))
	wantSegments(t, dropped, "d", carPasses, "v")
	folder := copyFolder(dropped)
	db.Exec("drop database " + dropped.Name + " with (force)")
	if files := filesIn(db, folder); len(files) > 0 {
		t.Errorf("%q outlive their database", files)
	}
}

// No commit removes these files, as none does on a standby.
func TestAskingForADroppedDatasetSweepsUpAfterIt(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	old := db.For(t)
	old.Exec("begin isolation level repeatable read; select 1")
	runs := runCount(db)
	db.Exec("select equivocal.drop_dataset('d')")
	wantWhatRowsHold(t, old)
	old.Exec("commit")
	wantFiles(t, db, "after a query in an old snapshot", runs)
	reader, _ := withAccess(db, "read")
	wantRefusal(t, reader, "select equivocal.find('d', 'Car(a)')", "42704")
	wantFiles(t, db, "after a query of the dropped dataset", 0)
}

func TestACopiedOrRestoredDatabaseMakesASharedCopyOfItsOwn(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	wantWhatRowsHold(t, db)
	restored := db.Server.NewEmptyDatabase(t)
	runProgram(t, "pg_restore", "--jobs=2", "--dbname", restored.URL, dumpTo(t, db, "--format=custom")).OK()
	if err := db.Conn().Close(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, other := range []*pgtest.Database{db.Copy(t), restored} {
		wantFiles(t, other, "at first", 0)
		wantWhatRowsHold(t, other)
		importVideos(t, other, "d", "", passingVideo("v4", 20, 15))
		wantWhatRowsHold(t, other)
		wantFiles(t, other, "after a query", runCount(other))
	}
	if rows := segmentRowsRead(db, carMoves); rows != 0 {
		t.Errorf("the original read %d rows", rows)
	}
	wantWhatRowsHold(t, db)
}

func TestARoleUnderRowSecurityNeitherReadsNorWritesTheSharedCopy(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importRuns(t, db)
	reader, role := withAccess(db, "read")
	db.Exec(`alter table equivocal.videos enable row level security;
		create policy p on equivocal.videos using (video = 'v0')`)
	wantSegments(t, reader, "d", carIsLeft, "v0:0")
	wantFiles(t, db, "after a query under row security", 0)
	wantWhatRowsHold(t, db)
	wantSegments(t, reader, "d", carIsLeft, "v0:0")
	wantWhatRowsHold(t, reader)
	wantRefusal(t, reader, "table equivocal_internal.runs", denied)
	wantRefusal(t, reader, "set equivocal.min_free_disk = 0", denied)

	db.Exec("alter role " + role + " bypassrls")
	if rows := segmentRowsRead(reader, carIsLeft); rows != 0 {
		t.Errorf("a reader that sees everything read %d rows", rows)
	}
}

func TestTheSharedCopyGetsPastAKillAndABaseBackup(t *testing.T) {
	t.Parallel()
	server := pgtest.NewServer(t)
	db := server.NewDatabase(t)
	importRuns(t, db)
	wantWhatRowsHold(t, db)

	standby := db.On(server.NewStandby(t))
	wantFiles(t, standby, "in a base backup", 0)
	wantWhatRowsHold(t, standby)
	db.Exec("delete from equivocal.videos where video < 'v6'")
	eventually(t, "the deletion is replayed", func() bool { return runCount(standby) == runCount(db) })
	wantWhatRowsHold(t, standby)
	wantFiles(t, standby, "on a standby", runCount(db))

	// A lock stops the writer after it has made its file.
	folder, blocker, writer := copyFolder(db), db.For(t), db.Connect()
	wantWhatRowsHold(t, db)
	importVideos(t, db, "d", "", passingVideo("a", runFrames, 5), passingVideo("z", runFrames, 5))
	sealed := len(filesIn(db, folder))
	blocker.Exec("begin; lock equivocal_parts.local_segments")
	ended := make(chan error)
	go func() {
		_, err := writer.Exec(t.Context(), "select equivocal.find_segments('d', 'Van(a)')")
		ended <- err
	}()
	eventually(t, "a file is being written", func() bool { return len(filesIn(db, folder)) > sealed })
	server.Kill(t)
	if err := <-ended; err == nil {
		t.Fatal("the writer was not stopped")
	}
	server.Start(t)
	db = db.For(t)
	if rows := segmentRowsRead(db, carIsLeft); rows != 5*runFrames {
		t.Errorf("after a crash %d rows were read, want all", rows)
	}
	wantWhatRowsHold(t, db)
	wantFiles(t, db, "after a crash", runCount(db))
}

func TestAQueryOfOneVideoReadsFewRowsOfTheOthers(t *testing.T) {
	db := pgtest.NewDatabase(t)
	var videos []*tracks.Video
	for i := range 2000 {
		videos = append(videos, passingVideo(fmt.Sprint("v", i), 2, 1))
		videos[i].Camera = fmt.Sprint("camera", i%2)
	}
	importVideos(t, db, "earlier", "", videos[:300]...)
	db.Exec("analyze") // so that the planner knows of no other dataset
	importVideos(t, db, "d", "", videos...)
	const setZone = `select equivocal.set_zones('d', jsonb_build_object('type', 'Feature',
		'properties', '{"name": "side"}'::jsonb, 'geometry', jsonb_build_object('type', 'Polygon',
		'coordinates', format('[[[%1$s,0],[%2$s,0],[%2$s,99],[%1$s,99],[%1$s,0]]]', $1::int, $1 + 30)::jsonb)),
		camera => nullif($2, ''), video => nullif($3, ''))`
	db.Exec(setZone, 0, "camera0", "")
	db.Exec(setZone, 70, "camera1", "")
	db.Exec(setZone, 70, "", "v502")
	const read = `select sum(seq_tup_read + idx_tup_fetch) from pg_stat_xact_all_tables
		where relname in ('videos', 'local_segments')`
	for i, frame := range []int{0, 1, 1, 1, 0} {
		if i == 3 {
			db.Exec("analyze")
		}
		video, session := fmt.Sprint("v", 500+i), db.For(t)
		session.Exec("begin")
		got := pgtest.Value[int](session,
			"select first_frame from equivocal.find('d', $$Car(a), Inside(a, 'side')$$, array[$1])", video)
		if rows := pgtest.Value[int](session, read); got != frame || rows > 50 {
			t.Errorf("%s has its event at frame %d, want %d; %d rows were read", video, got, frame, rows)
		}
		session.Exec("commit")
	}
}

// An import locks its dataset's row first, and only later the table of segments.
func TestAlteringTheTableOfSegmentsDeadlocksWithNoImport(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("a", 10, 5))
	admin := db.Connect()
	for _, change := range []string{"set (toast_tuple_target = 8160), set tablespace pg_default", "disable trigger all", "enable trigger all"} {
		db.Exec("begin; select equivocal_internal.begin_import('d', null)")
		ended := make(chan error, 1)
		go func() {
			_, err := admin.Exec(t.Context(), "alter table equivocal_parts.local_segments "+change)
			ended <- err
		}()
		eventually(t, "it ends or waits", func() bool { return len(ended) > 0 || isAwaited(db) })
		db.Exec(`select equivocal.load('d', 'select 0 as frame, 1 as id, 1 as x1, 1 as y1, 5 as x2, 5 as y2',
			fps => 10, width => 100, height => 100); commit`)
		if err := <-ended; err != nil {
			t.Errorf("%s: %v", change, err)
		}
	}
}

// isAwaited reports whether another session waits for one of a session's locks.
func isAwaited(db *pgtest.Database) bool {
	return pgtest.Value[bool](db, `select exists (
		select from pg_locks where not granted and pg_backend_pid() = any (pg_blocking_pids(pid)))`)
}
