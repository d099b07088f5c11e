package integration

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"equivocal/integration/pgtest"
)

// endless cannot be true, which the matcher finds out only by trying every chain of eight objects.
const endless = "LeftOf(a, b), LeftOf(b, c), LeftOf(c, d), LeftOf(d, e), LeftOf(e, f), LeftOf(f, g), LeftOf(g, h), LeftOf(h, a)"

func TestTimeoutStopsAMatchAndLeavesTheSessionUsable(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "crowd", "whole", randomVideos(1, 2, 150, 30)...)
	compact := pgtest.Value[string](db, "select equivocal.query_sql('crowd', $1)", endless)
	for _, sql := range []string{
		"select from equivocal.find_segments('crowd', '" + endless + "')",
		"select from equivocal.find('crowd', '" + endless + "')",
		compact,
	} {
		db.Exec("set statement_timeout = '100ms'")
		wantRefusal(t, db, sql, "57014", "statement timeout")
		db.Exec("reset statement_timeout")
		wantSegments(t, db, "crowd", "Car(a)", "v0", "v1")
	}
}

func TestTheDriverCancelsWithItsContext(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "crowd", "whole", randomVideos(1, 1, 150, 30)...)
	c := driver(t, db)
	ctx, cancel := context.WithTimeout(t.Context(), 100*time.Millisecond)
	defer cancel()
	if _, err := c.FindSegments(ctx, "crowd", endless); !errors.Is(err, context.DeadlineExceeded) {
		t.Fatalf("got %v, want the context's error", err)
	}
	if n := pgtest.Value[int](db, "select count(*) from pg_stat_activity where datname = current_database() and state = 'active'"); n != 1 {
		t.Errorf("%d statements are running, want only this one", n)
	}
}

func TestTerminatingABackendInAMatchEndsOnlyThatBackend(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "crowd", "whole", randomVideos(1, 1, 150, 30)...)
	victim, ended := db.Connect(), make(chan error)
	go func() {
		_, err := victim.Exec(t.Context(), "select from equivocal.find_segments('crowd', $1)", endless)
		ended <- err
	}()
	pid := int(victim.PgConn().PID())
	for !pgtest.Value[bool](db, "select wait_event is not distinct from 'Extension' from pg_stat_activity where pid = $1", pid) {
		time.Sleep(time.Millisecond)
	}
	if !pgtest.Value[bool](db, "select pg_terminate_backend($1, 20000)", pid) || <-ended == nil {
		t.Error("the backend was not terminated")
	}
	wantSegments(t, db, "crowd", "Car(a)", "v0")
}

// PostgreSQL wakes a latch with SIGURG. If Go's runtime took one, the leader or a worker would wait for ever.
func TestParallelQueriesDoNotHang(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "1f", passingVideo("v", 2000, 1000))
	sql := "select count(*) from (select scene, repeat(segment, 200) from equivocal.segments, generate_series(1, 10)" +
		" where equivocal.segment_match(scene, boxes, $1) offset 0) wide where scene is not null"
	bound := pgtest.Value[string](db, "select equivocal.bind('d', 'Car(a), Left(a)')")
	db.Exec(`set parallel_setup_cost = 0; set parallel_tuple_cost = 0; set min_parallel_table_scan_size = 0; set jit = off;
		set max_parallel_workers_per_gather = 2; set max_parallel_workers = 4; set statement_timeout = '20s'; set equivocal.cache = off`)
	plan := pgtest.Column[string](db, "explain (analyze, costs off) "+sql, bound)
	if !slices.ContainsFunc(plan, regexp.MustCompile(`Workers Launched: [1-9]`).MatchString) {
		t.Fatalf("no worker ran:\n%q", plan)
	}
	for start := time.Now(); time.Since(start) < 2500*time.Millisecond; {
		if n := pgtest.Value[int](db, sql, bound); n != 10_000 {
			t.Fatalf("got %d rows, want 10000", n)
		}
		segmentsFound(db, "d", "Near(a, b, 4)") // keeps the leader's Go threads and collector at work
	}
}

func TestSIGURGStaysBlockedOnEveryThread(t *testing.T) {
	const sigurg = 0x400000
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "5f", randomVideos(1, 4, 4, 200)...)
	segmentsFound(db, "d", "Near(a, b, 2)")
	db.Exec(pgtest.Value[string](db, "select equivocal.query_sql('d', 'Near(a, b)')"))
	masks := pgtest.Column[string](db, `select substring(pg_read_file('/proc/self/task/' || thread || '/status') from 'SigBlk:\s*(\w+)')
		from pg_ls_dir('/proc/self/task') thread`)
	if len(masks) < 2 {
		t.Fatalf("the backend has %d threads, want Go's too", len(masks))
	}
	for _, text := range masks {
		if mask, err := strconv.ParseUint(text, 16, 64); err != nil || mask&sigurg == 0 {
			t.Errorf("a thread's mask is %s, which lets SIGURG in", text)
		}
	}
}

func TestMalformedValuesAreOrdinaryErrors(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", randomVideos(1, 1, 3, 40)...)
	const match = "select equivocal.segment_match(%s, %s, equivocal.bind('d', 'WidthAbove(a, 1px)')) from equivocal.segments"
	wantRefusal(t, db, fmt.Sprintf(match, "'junk'", "boxes"), "22P03", "malformed scene")
	wantRefusal(t, db, fmt.Sprintf(match, "''", "''"), "22P03", "malformed scene")
	wantRefusal(t, db, fmt.Sprintf(match, "substr(scene, 1, 200)", "boxes"), "22P03", "malformed scene")
	wantRefusal(t, db, fmt.Sprintf(match, "scene", "'junk'"), "22P03", "malformed boxes")
	wantRefusal(t, db, fmt.Sprintf(match, "scene", "''"), "22P03", "malformed boxes")
	wantRefusal(t, db, "select equivocal.segment_match(scene, boxes, 'Near(a, b)') from equivocal.segments", "22P03", "bound query")

	// Whichever byte is damaged, the call answers or is refused.
	db.Exec(`do $$
		declare s record; bound text := equivocal.bind('d', 'Car(a), Near(a, b, 2); Holds(a, b)');
		begin
			select * into s from equivocal.segments;
			for i in 0 .. length(s.scene) + length(s.boxes) - 1 loop
				declare
					scene bytea := case when i < length(s.scene) then set_byte(s.scene, i, get_byte(s.scene, i) # 165) else s.scene end;
					at integer := i - length(s.scene);
					boxes bytea := case when at >= 0 then set_byte(s.boxes, at, get_byte(s.boxes, at) # 165) else s.boxes end;
				begin
					perform equivocal.segment_match(scene, boxes, bound);
					perform from equivocal_internal.segment_objects(scene, boxes);
					perform from equivocal_internal.segment_relationships(scene);
				exception when invalid_binary_representation or character_not_in_repertoire or object_not_in_prerequisite_state then
				end;
			end loop;
		end $$`)

	db.Exec("update equivocal.segments set scene = 'junk'")
	wantRefusal(t, db, "select from equivocal.find('d', 'Car(a)')", "22P03", `segment "v0"`)
}

func TestTextSurvivesAClientInAnotherEncoding(t *testing.T) {
	db := pgtest.NewDatabase(t)
	video := passingVideo("Köln", 10, 5)
	video.Objects[0].ID = "é"
	importVideos(t, db, "d", "", video)
	got := db.Psql(`set client_encoding = latin1;
		select video = U&'K\00F6ln', objects ->> 'a' = U&'\00E9' from equivocal.find('d', 'Car(a)', array[U&'K\00F6ln']);
		select U&'\00E9';`).OK()
	if got != "t|t\n\xe9" {
		t.Errorf("got %q", got)
	}
}

func TestADatabaseThatIsNotUTF8IsRefused(t *testing.T) {
	db := pgtest.NewDatabase(t)
	latin := db.Name + "_latin"
	db.Exec("create database " + latin + " encoding 'LATIN1' locale 'C' template template0")
	defer db.Exec("drop database " + latin + " with (force)")
	db.Psql(`\connect `+latin+"\ncreate extension equivocal").Fails("needs a UTF8 database", "LATIN1")
}

func TestTheCallersSearchPathChangesNothingAndIsRestored(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "", passingVideo("v", 10, 5))
	db.Exec(`create function public.never(text, text) returns boolean language sql return false;
		create operator public.= (function = public.never, leftarg = text, rightarg = text);
		create table public.segments (); set search_path = public, pg_catalog`)
	wantSegments(t, db, "d", carPasses, "v")
	db.Exec("select equivocal.set_dataset('d', fps => 5)")
	db.Exec("do $$ begin perform equivocal.set_dataset('d', segment_length => '3f', only_videos => '{w}'); exception when undefined_object then end $$")
	if path := pgtest.Value[string](db, "show search_path"); path != "public, pg_catalog" {
		t.Errorf("the search path became %q", path)
	}
}

func TestEveryFunctionHasAComment(t *testing.T) {
	db := pgtest.NewDatabase(t)
	bare := pgtest.Column[string](db, `select oid::regprocedure::text from pg_proc
		where pronamespace in ('equivocal'::regnamespace, 'equivocal_internal'::regnamespace) and obj_description(oid, 'pg_proc') is null`)
	if len(bare) > 0 {
		t.Errorf("no comment on %q", bare)
	}
}
