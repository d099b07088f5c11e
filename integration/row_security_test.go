package integration

import (
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

const hideSecrets = `alter table equivocal.videos enable row level security;
	create policy "no secrets" on equivocal.videos using (video !~ 'secret');`

// withSecret has the video "open", and one of which every name and value has the word secret in it.
func withSecret(t *testing.T) *pgtest.Database {
	t.Helper()
	db := pgtest.NewDatabase(t)
	db.Exec(`create table boxes (video text, camera text, frame int, id text, class text, plate text,
			x1 real, y1 real, x2 real, y2 real, primary key (video, frame, id));
		insert into boxes select v, v, f, v, 'car', v, f, 0, f + 10, 10
		from generate_series(0, 39) f, unnest('{open,secret}'::text[]) v`)
	db.CLI("watch", "d", "boxes", "--fps", "10", "--segment", "1s", "--query", "cars=Car(a)", "--once").OK()
	t.Cleanup(func() { db.Exec("select equivocal.unwatch('d')") })
	db.Psql(`select set_zone('d', 'secret', '[[0,0],[9,0],[9,9]]', video => 'secret'),
			set_zone('d', 'secret too', '[[0,0],[9,0],[9,9]]', camera => 'secret'),
			calibrate('d', '[{"x":0,"y":0,"ground_x":0,"ground_y":9},{"x":99,"y":0,"ground_x":9,"ground_y":9},
				{"x":99,"y":99,"ground_x":9,"ground_y":0},{"x":0,"y":99,"ground_x":0,"ground_y":0}]', video => 'secret');
		select create_task('d', 't', effort => 0.1), label('d', 't', 'secret:0', true), label('d', 't', 'open:0', false);
		select review('d', 'Car(a)', video, first_frame, last_frame, objects, 'yes') from find('d', 'Car(a)');
		select next_segment('d', 't');
		insert into questions values ('d', 't', 'secret:10');`).OK()
	return db
}

// leaks lists the tables and views in which a role reads the word secret, as text or as bytes.
func leaks(db *pgtest.Database, role string) (found []string) {
	relations := pgtest.Column[string](db, `select oid::regclass::text from pg_class
		where relnamespace::regnamespace::text like 'equivocal%' and relkind in ('r', 'p', 'v', 'f')
		and has_table_privilege($1, oid, 'select') order by 1`, role)
	db.Exec("set role " + role)
	defer db.Exec("reset role")
	for _, relation := range relations {
		if pgtest.Value[bool](db, "select exists (select from "+relation+" r where r::text ~ 'secret|736563726574')") {
			found = append(found, strings.TrimPrefix(relation, "equivocal."))
		}
	}
	return found
}

func securedTables(db *pgtest.Database) []string {
	return pgtest.Column[string](db, `select concat_ws(' ', relname, relrowsecurity, relforcerowsecurity, policyname,
			permissive, roles, cmd, qual, with_check)
		from pg_class left join pg_policies on (schemaname, tablename) = ('equivocal', relname)
		where relnamespace = 'equivocal'::regnamespace and (relrowsecurity or policyname is not null) order by 1`)
}

func TestRowSecurityOnVideosHidesAVideoEverywhere(t *testing.T) {
	t.Parallel()
	db := withSecret(t)
	reader, role := withAccess(db, "label")
	before := securedTables(db)
	if open := leaks(db, role); len(open) < 15 {
		t.Errorf("the secret is only in %q", open)
	}
	wantSegments(t, reader, "d", "Car(a), Appears(a)", "open:0", "secret:0")

	db.Exec(hideSecrets)
	if open := leaks(db, role); open != nil {
		t.Errorf("the secret is in %q", open)
	}
	wantSegments(t, reader, "d", "Car(a), Appears(a)", "open:0")
	wantSegments(t, reader, "d", "Plate(a, 'open'), Appears(a)", "open:0")
	wantRefusal(t, reader, "select equivocal.find('d', 'Plate(a, ''secret'')')", "42704")
	wantRefusal(t, reader, "select equivocal.label('d', 't', 'secret:10', true)", "42704")
	reader.Exec("select equivocal.label('d', 't', 'open:10', true), equivocal.next_segment('d', 't')")
	if said := reader.CLI("info", "d").OK(); strings.Contains(said, "secret") || !strings.Contains(said, "open") {
		t.Errorf("info says:\n%s", said)
	}

	db.Exec(`drop policy "no secrets" on equivocal.videos; alter table equivocal.videos disable row level security`)
	if after := securedTables(db); !slices.Equal(after, before) {
		t.Errorf("row security is left on %q", after)
	}
}

func TestATablesOwnPolicyAppliesTooWhicheverCameFirst(t *testing.T) {
	t.Parallel()
	const own = `alter table equivocal.segments enable row level security;
		create policy own on equivocal.segments using (first_frame = 0);`
	for _, policies := range []string{own + hideSecrets, hideSecrets + own} {
		db := pgtest.NewDatabase(t)
		importVideos(t, db, "d", "1s", passingVideo("open", 20, 5), passingVideo("secret", 20, 5))
		reader, _ := withAccess(db, "read")
		db.Exec(policies)
		wantSegments(t, reader, "d", "Car(a)", "open:0")
		db.Exec("alter table equivocal.videos disable row level security")
		wantSegments(t, reader, "d", "Car(a)", "open:0", "secret:0")
	}
}

func TestAWriterUnderRowSecurityLeavesHiddenVideosWhole(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "1s", passingVideo("open", 30, 5), passingVideo("secret", 20, 5))
	db.Exec("select equivocal.label('d', 't', 'secret:0', true)")
	writer, _ := withAccess(db, "write")
	db.Exec(hideSecrets)
	importVideos(t, writer, "d", "", passingVideo("open", 20, 15), passingVideo("new", 20, 5))
	wantSegments(t, db, "d", carPasses, "new:0", "open:10", "secret:0")
	if cars := pgtest.Value[int](db, "select count from equivocal.facts where value = 'car'"); cars != 3 {
		t.Errorf("%d cars are counted, want 3", cars)
	}
	wantRefusal(t, writer, "select equivocal.drop_dataset('d')", denied, "row security")
	wantRefusal(t, writer, "select equivocal.drop_task('d', 't')", denied, "row security")
	wantRefusal(t, writer, "delete from equivocal.datasets", denied, `dataset "d"`)
	wantRefusal(t, writer, "delete from equivocal.tasks", denied, `task "t"`)
	db.Exec("select equivocal.drop_dataset('d', drop_labels => true)")
}

func TestRowSecurityClosesShardsToReaders(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	addShardsAndPart(t, db)
	reader, _ := withAccess(db, "read")
	const ask = "select from equivocal.shard_one"
	db.Exec(hideSecrets)
	wantRefusal(t, reader, ask, denied)
	db.Exec("alter table equivocal.videos disable row level security")
	reader.Exec(ask)
}

func TestARestoreBringsBackRowSecurity(t *testing.T) {
	t.Parallel()
	db := withSecret(t)
	_, role := withAccess(db, "read")
	db.Exec(hideSecrets + `create table staff (name name);
		alter table equivocal.words enable row level security, force row level security;
		alter table equivocal.labels enable row level security;
		create policy "by 'staff'" on equivocal.labels for insert to ` + role + `, pg_monitor
			with check (current_user in (table staff));
		create policy dormant on equivocal.tasks as restrictive using (task <> '%s')`)
	plain, custom := dumpTo(t, db), dumpTo(t, db, "--format=custom")
	for kind, restore := range map[string][]string{
		"plain":             {"psql", "-X", "--set=ON_ERROR_STOP=1", "--file", plain},
		"inserts":           {"psql", "-X", "--set=ON_ERROR_STOP=1", "--file", dumpTo(t, db, "--inserts")},
		"a schema left out": {"psql", "-X", "--file", dumpTo(t, db, "--exclude-schema=equivocal_internal")},
		"custom":            {"pg_restore", "--single-transaction", custom},
		"parallel":          {"pg_restore", "--jobs=4", custom},
		"backwards":         {"pg_restore", "--use-list", childrenFirst(t, custom), custom},
	} {
		restored := db.Server.NewEmptyDatabase(t)
		runProgram(t, restore[0], append(restore[1:], "--dbname", restored.URL)...).OK()
		if got, want := securedTables(restored), securedTables(db); !slices.Equal(got, want) {
			t.Errorf("%s:\ngot  %q\nwant %q", kind, got, want)
		}
		if open := leaks(restored, role); open != nil {
			t.Errorf("%s: the secret is in %q", kind, open)
		}
	}
}

func TestADumpOfOneSchemaKeepsRowSecurity(t *testing.T) {
	t.Parallel()
	db, restored := withSecret(t), pgtest.NewDatabase(t)
	writer, role := withAccess(db, "write")
	wantRefusal(t, writer, "insert into equivocal.row_security (relation) values ('equivocal.videos')", denied)
	db.Exec(hideSecrets)
	runProgram(t, "psql", "-X", "--file", dumpTo(t, db, "--schema=equivocal"), restored.URL).OK()
	if got, want := securedTables(restored), securedTables(db); !slices.Equal(got, want) {
		t.Errorf("got  %q\nwant %q", got, want)
	}
	if open := leaks(restored, role); open != nil {
		t.Errorf("the secret is in %q", open)
	}
}

func TestAPolicyThatCannotBeRestoredHidesEverything(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("secret", 10, 5))
	_, role := withAccess(db, "read")
	db.Exec(`create table hidden as select 'secret' as name;
		alter table equivocal.videos enable row level security;
		create policy everyone on equivocal.videos using (true);
		create policy some_not on equivocal.videos as restrictive using (video not in (table hidden))`)
	restored := db.Server.NewEmptyDatabase(t)
	result := runProgram(t, "psql", "-X", "--file", dumpTo(t, db, "--exclude-table=hidden"), restored.URL)
	if result.OK(); !strings.Contains(result.Stderr, "no policy on equivocal.videos was restored") {
		t.Errorf("the restore said %q", result.Stderr)
	}
	if open := leaks(restored, role); open != nil {
		t.Errorf("the secret is in %q", open)
	}
}
