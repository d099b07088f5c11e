package integration

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// notDumped are the extension's tables that a restore leaves empty, or fills by itself.
var notDumped = strings.Fields(
	"cached_results facts row_security watches watched_videos watched_rows watched_objects")

func runProgram(t *testing.T, name string, args ...string) pgtest.Result {
	t.Helper()
	return pgtest.Run(t, exec.CommandContext(t.Context(), pgtest.Program(t, name), args...))
}

func dumpTo(t *testing.T, db *pgtest.Database, options ...string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "dump")
	runProgram(t, "pg_dump", append(options, "--no-sync", "--file", path, db.URL)...).OK()
	return path
}

// dumpedData is every row of the extension's dumped tables, and all that follows from them.
func dumpedData(db *pgtest.Database) map[string][]string {
	data := map[string][]string{"next label": pgtest.Column[string](db, "select last_value::text from equivocal.labels_ordinal_seq")}
	for _, table := range pgtest.Column[string](db, "select tablename::text from pg_tables where schemaname = 'equivocal'") {
		if table == "facts" || !slices.Contains(notDumped, table) {
			data[table] = pgtest.Column[string](db, "select (to_jsonb(r) - 'version')::text from equivocal."+table+" r order by 1")
		}
	}
	return data
}

func wantData(t *testing.T, db *pgtest.Database, want map[string][]string) {
	t.Helper()
	got := dumpedData(db)
	for table, rows := range want {
		if !slices.Equal(got[table], rows) {
			t.Errorf("%s\ngot  %d rows: %.300q\nwant %d rows: %.300q", table, len(got[table]), got[table], len(rows), rows)
		}
	}
}

// childrenFirst lists a dump with its tables' rows in reverse, the worst order that a parallel restore can take.
func childrenFirst(t *testing.T, dump string) string {
	t.Helper()
	entries := strings.Split(runProgram(t, "pg_restore", "--list", dump).OK(), "\n")
	first := slices.IndexFunc(entries, func(entry string) bool { return strings.Contains(entry, " TABLE DATA ") })
	end := first
	for end < len(entries) && strings.Contains(entries[end], " TABLE DATA ") {
		end++
	}
	slices.Reverse(entries[first:end])
	return pgtest.WriteFile(t, "list", strings.Join(entries, "\n"))
}

func TestEveryKindOfDumpRestoresTheSameDataAndAnswers(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillDatabase(t, db)
	addShardsAndPart(t, db)
	_, role := withAccess(db, "read")
	data := dumpedData(db)
	for table, rows := range data {
		if len(rows) == 0 {
			t.Errorf("%s is empty: give fillEveryTable a row of it, or add it to notDumped", table)
		}
	}
	calls, answers := readersAnswers(t, db)

	plain, custom := dumpTo(t, db), dumpTo(t, db, "--format=custom")
	for kind, restore := range map[string][]string{
		"plain":     {"psql", "-X", "--set=ON_ERROR_STOP=1", "--file", plain},
		"custom":    {"pg_restore", "--single-transaction", custom},
		"parallel":  {"pg_restore", "--jobs=4", custom},
		"backwards": {"pg_restore", "--use-list", childrenFirst(t, custom), custom},
	} {
		t.Run(kind, func(t *testing.T) {
			restored := db.Server.NewEmptyDatabase(t)
			runProgram(t, restore[0], append(restore[1:], "--dbname", restored.URL)...).OK()
			wantData(t, restored, data)
			for i, c := range calls {
				wantOutcome(t, kind, c, c.try(t, restored, "set transaction read only; set local role "+role), answers[i])
			}
			restored.Exec("select equivocal.label('d', 'pass', 'lane:20', false)")
			importVideos(t, restored, "d", "", passingVideo("lane", 60, 5))
			wantSegments(t, restored, "d", passesVan, "lane:0", "street:20")
		})
	}
}

// The jobs of a parallel restore each renew the versions of many datasets, in no particular order.
func TestTheJobsOfARestoreDoNotDeadlock(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	const zone = "insert into equivocal.zones values ('%s', null, null, '%s', 'bottom', '{}');"
	db.Exec("insert into equivocal.datasets values ('a'), ('b'); set check_function_bodies = off; begin; " + fmt.Sprintf(zone, "a", "first"))
	ended := startAndAwaitBlock(t, db, "set check_function_bodies = off; "+fmt.Sprintf(zone+zone, "b", "second", "a", "second"))
	db.Exec(fmt.Sprintf(zone, "b", "first") + "commit")
	if err := <-ended; err != nil {
		t.Fatal(err)
	}
	wantRefusal(t, db, fmt.Sprintf(zone, "unknown", "z"), "23503")
}

func TestRestoringOverDataDoublesNothing(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillDatabase(t, db)
	keeper, role := db.As("keeper")
	db.Exec("grant pg_read_all_data to " + role)
	data, dump := dumpedData(db), dumpTo(t, keeper, "--format=custom")
	delete(data, "questions") // a repeated row of it means nothing
	runProgram(t, "pg_restore", "--dbname", db.URL, dump).Fails("duplicate key")
	wantData(t, db, data)
	runProgram(t, "pg_restore", "--clean", "--dbname", db.URL, dump).Fails("equivocal.allow_drop")
	wantData(t, db, data)

	db.Exec("select equivocal.drop_task('d', 'pass', true)")
	runProgram(t, "pg_restore", "--clean", "--single-transaction", "--dbname", db.URL+"&options=-cequivocal.allow_drop%3Don", dump).OK()
	wantData(t, db, data)
	wantSegments(t, db, "d", passesVan, "lane:40", "street:20")
}

func TestDroppingTheExtensionDoesNotTakeDatasetsUnasked(t *testing.T) {
	t.Parallel()
	db := pgtest.SharedServer(t).NewEmptyDatabase(t)
	_, owner := db.As("owner")
	db.Exec(fmt.Sprintf("alter role %s superuser; set role %[1]s; create extension equivocal; reset role", owner))
	importVideos(t, db, "d", "", passingVideo("v", 10, 5))
	for _, drop := range []string{
		"drop extension equivocal", "drop extension equivocal cascade", "drop schema equivocal cascade",
		"drop extension plpgsql cascade", "drop owned by " + owner + " cascade",
		"set local session_replication_role = replica; drop extension equivocal",
	} {
		wantRefusal(t, db.For(t), drop, "2BP01", "would delete its datasets", "equivocal.allow_drop")
	}
	db.Exec("create schema other; create table other.datasets as select 1; drop schema other cascade")
	wantSegments(t, db, "d", carPasses, "v")

	db.Exec("select equivocal.drop_dataset('d'); " + addPart)
	wantRefusal(t, db, "drop extension equivocal cascade", "2BP01", "as a shard")
	db.Exec("delete from equivocal.parts; drop extension equivocal; create extension equivocal")
	importVideos(t, db, "d", "", passingVideo("w", 10, 5))
	wantSegments(t, db, "d", carPasses, "w")
	wantRefusal(t, db, "drop extension equivocal", "2BP01")
	db.Exec("set equivocal.allow_drop = on; drop extension equivocal")
}

func TestADumpWithoutSegmentsGivesErrorsAndNoEmptyAnswers(t *testing.T) {
	t.Parallel()
	db, restored := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("v", 10, 5), passingVideo("w", 10, 5))
	dump := dumpTo(t, db, "--format=custom", "--schema=equivocal")
	runProgram(t, "pg_restore", "--data-only", "--exit-on-error", "--dbname", restored.URL, dump).OK()
	for _, call := range []string{
		"find('d', 'Car(a)')", "find_segments('d', 'Car(a)', '{v}')", "count_events('d', 'Car(a)')", "search('d', 'a car')",
		"create_task('d', 't')", "set_dataset('d', fps => 5)",
	} {
		wantRefusal(t, restored, "select equivocal."+call, "XX001", `lacks segments of the videos "v"`)
	}
	importVideos(t, restored, "d", "", passingVideo("v", 10, 5), passingVideo("w", 10, 5))
	wantSegments(t, restored, "d", carPasses, "v", "w")
}

func TestARestoreWithoutTriggersKnowsTheAttributes(t *testing.T) {
	db, restored := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("v", 20, 10))
	dump := dumpTo(t, db, "--format=custom")
	runProgram(t, "pg_restore", "--data-only", "--disable-triggers", "-e", "--dbname", restored.URL, dump).OK()
	wantData(t, restored, dumpedData(db))
	wantSegments(t, restored, "d", "Car(a)", "v")

	const triggers = `select concat_ws(' ', tgrelid::regclass, tgname, tgenabled) from pg_trigger
		where not tgisinternal order by 1`
	if got, want := pgtest.Column[string](restored, triggers), pgtest.Column[string](db, triggers); !slices.Equal(got, want) {
		t.Errorf("the triggers are %q, want %q", got, want)
	}
	restored.Exec("set session_replication_role = replica; update equivocal.segments set segment = 'w'")
	wantSegments(t, restored, "d", "Car(a)", "w")
}
