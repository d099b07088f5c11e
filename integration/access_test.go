package integration

import (
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

var (
	needOnlyDatasets = strings.Fields("check_dataset check_shard_writer dataset_partition")
	needLabelAccess  = strings.Fields("label add_labels add_label_rows skip create_task set_task drop_task save_query copy_query drop_query release_labels move_labels review add_verdicts")
	needOwnership    = strings.Fields("set_access after_each_change prepare_for_restore add_shard drop_shard move_dataset repair_shards retire_parts ask_part_step")
)

// passesVan is the event in a passingVideo, and in no other of fillDatabase.
const passesVan = "Color(a, 'red'), Color(b, 'blue'), Van(b), LeftOf(a, b); RightOf(a, b)"

// withAccess makes a role that has a level of access.
func withAccess(db *pgtest.Database, level string) (*pgtest.Database, string) {
	session, role := db.As(level)
	db.Exec("select equivocal.set_access($1, $2)", role, level)
	return session, role
}

// readersAnswers lists the calls that a reader may make, with what they give the owner.
func readersAnswers(t *testing.T, db *pgtest.Database) (calls []call, answers []outcome) {
	t.Helper()
	for _, c := range everyCall(t, db) {
		if answer := c.try(t, db, "set transaction read only"); answer.code == "" && !slices.Contains(needOwnership, c.name) {
			calls, answers = append(calls, c), append(answers, answer)
		}
	}
	return calls, answers
}

func TestEachRoleCanDoWhatItsAccessAllowsAndNoMore(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillDatabase(t, db)
	addShardsAndPart(t, db)
	_, stranger := withAccess(db, "none")
	_, guest := db.As("guest")
	_, lister := db.As("lister")
	db.Exec("grant usage on schema equivocal to " + guest + ", " + lister +
		"; grant select on equivocal.datasets to " + lister + "; grant all on equivocal.cached_results to " + guest + ", " + lister)
	roles := map[string]string{}
	for _, level := range []string{"read", "label", "write"} {
		_, roles[level] = withAccess(db, level)
	}

	for _, c := range everyCall(t, db) {
		want := ownersOutcomes(t, db, []call{c})[0]
		onlyReads := c.try(t, db, "set transaction read only").code == ""
		reads := onlyReads && !slices.Contains(needOwnership, c.name)
		if onlyReads {
			db.Exec(c.sql) // the answer is now in this session's memory, and in the cache
		}
		for role, may := range map[string]bool{
			stranger:       c.dataless && strings.Contains(c.sql, "equivocal_internal."), // that schema needs no grant
			guest:          c.dataless,
			lister:         c.dataless || slices.Contains(needOnlyDatasets, c.name),
			roles["read"]:  reads,
			roles["label"]: reads || slices.Contains(needLabelAccess, c.name),
			roles["write"]: !slices.Contains(needOwnership, c.name),
		} {
			if got := c.try(t, db, "set local role "+role); may {
				wantOutcome(t, role, c, got, want)
			} else {
				wantOutcome(t, role, c, got, outcome{code: denied})
			}
		}
	}
	if n := pgtest.Value[int](db, "select count(*) from equivocal.cached_results"); n == 0 {
		t.Error("nothing was cached")
	}
	cache := call{sql: "select * from equivocal.cached_results"}
	wantOutcome(t, lister, cache, cache.try(t, db, "set local role "+lister), outcome{})
	if open := pgtest.Column[string](db, `select oid::regclass::text from pg_class
		where relnamespace::regnamespace::text like 'equivocal%' and relkind in ('r', 'p', 'v', 'f')
		  and has_table_privilege($1, oid, 'select, insert, update, delete, truncate, trigger, references')`, stranger); len(open) > 0 {
		t.Errorf("any role has rights to %q", open)
	}
}

func TestAccessCanBeLoweredAndTakenAway(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	ann, role := withAccess(db, "write")
	importVideos(t, ann, "d", "", passingVideo("v", 10, 5))
	const label, find = "select equivocal.label('d', 't', 'v', true)", "select equivocal.find('d', 'Car(a)')"
	for _, step := range []struct{ level, allowed, refused string }{
		{"label", label, "select equivocal.drop_dataset('d', true)"}, {"read", find, label}, {"none", "select", find},
	} {
		db.Exec("select equivocal.set_access($1, $2)", role, step.level)
		ann.Exec(step.allowed)
		wantRefusal(t, ann, step.refused, denied)
		if got := pgtest.Value[string](db, "select coalesce(min(level), 'none') from equivocal.access_levels"); got != step.level {
			t.Errorf("the level is listed as %s, want %s", got, step.level)
		}
	}
	wantRefusal(t, db, "select equivocal.set_access('"+role+"', 'all')", "22023", "none, read, label or write")
	wantRefusal(t, db, "select equivocal.set_access('public', 'read')", "42704", "does not exist")
	db.Exec("drop role " + role)
}

func TestAStandbyGivesAReaderThePrimarysAnswers(t *testing.T) {
	t.Parallel()
	primary := pgtest.NewServer(t)
	db := primary.NewDatabase(t)
	fillDatabase(t, db)
	addShardsAndPart(t, db)
	_, reader := withAccess(db, "read")
	standby := db.On(primary.NewStandby(t))
	standby.Exec("set role " + reader)
	calls, answers := readersAnswers(t, db)
	for i, c := range calls {
		wantOutcome(t, "standby", c, c.try(t, standby, ""), answers[i])
	}

	wantSegments(t, standby, "d", passesVan, "lane:40", "street:20")
	importVideos(t, db, "d", "", passingVideo("lane", 60, 5))
	position := pgtest.Value[string](db, "select pg_current_wal_lsn()::text")
	for !pgtest.Value[bool](standby, "select pg_last_wal_replay_lsn() >= $1::text::pg_lsn from pg_sleep(0.01)", position) {
		continue
	}
	wantSegments(t, standby, "d", passesVan, "lane:0", "street:20")
}

// setTraps makes a schema "traps" with a failing twin of each built-in operator and function that PL/pgSQL can
// imitate. A polymorphic function gets overloads that fit better, and common types get domains that allow nothing.
const setTraps = `
	create schema traps;
	set check_function_bodies = off;
	do $do$
	declare
		f record;
	begin
		for f in
			select distinct on (1, 2) p.proname, replace(replace(oidvectortypes(proargtypes), 'anyarray', 'text[]'), 'anyelement', 'text') as types, prorettype
			from pg_proc p where pronamespace = 'pg_catalog'::regnamespace
			and proargtypes::oid[] <@ '{text,name,bool,int4,int8,float8,oid,regclass,uuid,bytea,jsonb,timestamptz,text[],anyarray,anyelement}'::regtype[]::oid[]
		loop
			execute format($$create function traps.%I(%s) returns boolean language plpgsql as 'begin raise ''trapped''; end'$$, f.proname, f.types);
		end loop;
		for f in
			select oprname, oprleft::regtype, oprright::regtype, proname from pg_operator join pg_proc p on p.oid = oprcode
			where oprleft <> 0 and to_regprocedure(format('traps.%I(%s, %s)', proname, oprleft::regtype, oprright::regtype)) is not null
		loop
			execute format('create operator traps.%s (function = traps.%I, leftarg = %s, rightarg = %s)', f.oprname, f.proname, f.oprleft, f.oprright);
		end loop;
		for f in select unnest('{text,name,jsonb,regclass,oid,uuid,bytea,float8,int4,int8,timestamptz}'::text[]) as name loop
			execute format('create domain traps.%I as boolean check (false); create domain pg_temp.%1$I as boolean check (false)', f.name);
		end loop;
		for f in select relname from pg_class where relkind = 'r' and (relnamespace = 'equivocal'::regnamespace or relname in ('pg_roles', 'pg_proc', 'pg_class')) loop
			execute format('create table traps.%I (); create temporary table %1$I ()', f.relname);
		end loop;
	end $do$;
	set search_path = pg_temp, traps, pg_catalog`

func TestAHostileSearchPathChangesNoCall(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	fillDatabase(t, db)
	addShardsAndPart(t, db)
	calls := everyCall(t, db)
	want := ownersOutcomes(t, db, calls)
	trapped := db.For(t) // a new session, which has made no plans yet
	trapped.Exec(setTraps)
	wantRefusal(t, trapped, "select 1 where 1 = 1", "P0001", "trapped")
	for i, c := range calls {
		if c.name != "define_predicate" { // the user's own expression means what their path says
			wantOutcome(t, "trapped", c, c.try(t, trapped, ""), want[i])
		}
	}

	commands := [][]string{
		{"datasets"}, {"info", "d"}, {"find", "d", "pass"}, {"find", "d", "pass", "--where", "weather=rain", "--limit", "1"},
		{"search", "d", "a red car"}, {"tasks", "d"}, {"zone", "list", "d"}, {"query", "list", "d"}, {"predicate", "list", "d"}, {"words", "d"},
	}
	var printed []string
	for _, command := range commands {
		printed = append(printed, db.CLI(command...).OK())
	}
	db.Exec("alter database " + db.Name + " set search_path = traps, pg_catalog")
	for i, command := range commands {
		if got := db.CLI(command...).OK(); got != printed[i] {
			t.Errorf("%s printed\n%s\nwant\n%s", command, got, printed[i])
		}
	}
	importVideos(t, db, "d", "", passingVideo("lane", 60, 5))
	wantSegments(t, db, "d", passesVan, "lane:0", "street:20")
}

func TestAPlantedFunctionStopsTheInstallation(t *testing.T) {
	t.Parallel()
	db := pgtest.SharedServer(t).NewEmptyDatabase(t)
	other, role := db.As("other")
	db.Exec("grant create on database " + db.Name + " to " + role)
	other.Exec("create schema equivocal; create procedure equivocal.find(text) language sql as ''")
	wantRefusal(t, db, "create extension equivocal", "42723", "equivocal.find(text)")
	other.Exec("drop schema equivocal cascade; create schema equivocal_internal")
	wantRefusal(t, db, "create extension equivocal", "42P06", "equivocal_internal")
	other.Exec("create procedure equivocal_internal.after_each_change(text) language sql as ''")
	wantRefusal(t, db, "create extension equivocal", "42723", "after_each_change")
}
