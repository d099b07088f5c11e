package integration

import (
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// typedTable makes boxes a partitioned table, whose classes are a domain over an enum.
const typedTable = `drop table boxes; create type kind as enum ('car', 'van'); create domain known_kind as kind;
	create table boxes (video text, frame integer, track text, class known_kind, x1 float8, y1 float8, x2 float8,
		y2 float8, color text default 'red', primary key (video, frame, track)) partition by list (video);
	create table v partition of boxes for values in ('v');
	insert into boxes select 'v', f, class, class, f, 30 * lane, f + 10, 30 * lane + 10
	from generate_series(0, 49) f, unnest(enum_range(null::kind)) with ordinality k (class, lane)`

func TestWatchNoticesChangesThatAreNotSent(t *testing.T) {
	t.Parallel()
	changes := []string{
		"alter table boxes alter y2 type float8 using y2 + 1",
		"alter table boxes detach partition v; delete from v where frame = 0; " +
			"alter table boxes attach partition v for values in ('v')",
		"alter type kind rename value 'van' to 'bus'",
		"alter table v set unlogged; delete from v where frame = 1; alter table v set logged",
		"alter table boxes drop color; alter table boxes add color text default 'blue'",
		"alter publication SLOT set (publish = 'insert'); delete from v where frame = 2; " +
			"alter publication SLOT set (publish = 'insert, update, delete, truncate')",
		"alter publication SLOT drop table boxes; delete from v where frame = 3; " +
			"alter publication SLOT add table boxes",
		"create table w partition of boxes for values in ('w'); " +
			"insert into w values ('w', 0, '1', 'car', 0, 0, 9, 9); drop table w",
		"create table other (like boxes including all); insert into other select * from boxes where frame > 9; " +
			"alter table boxes rename to old; alter table other rename to boxes",
		"alter table boxes alter y2 type float8 using y2 + 1",
	}
	db := liveDatabase(t)
	db.Exec(typedTable)
	options := liveOptions(map[string]string{"left": "Left(a)"})
	catchUp := func() string {
		t.Helper()
		notes, err := watchOnce(t, db, options)
		if err != nil {
			t.Fatal(err)
		}
		wantEqualsLoad(t, db, "boxes")
		wantEventsOfFind(t, db)
		return notes
	}
	catchUp()
	for _, harmless := range []string{
		"vacuum (freeze, analyze) boxes", "vacuum full boxes", "create index on boxes (frame)",
		"grant select on boxes to public", "vacuum (full, freeze) pg_attribute, pg_enum, pg_inherits",
		"begin; set local session_replication_role = replica; delete from boxes where frame = 49; commit",
	} {
		db.Exec(harmless)
		if notes := catchUp(); strings.Contains(notes, "again") {
			t.Errorf("after %s: %s", harmless, notes)
		}
	}
	slot := pgtest.Value[string](db, "select slot from equivocal.watches")
	for _, change := range changes {
		t.Log(change)
		db.Exec(strings.ReplaceAll(change, "SLOT", slot))
		catchUp()
	}

	w := startWatch(t, db, options)
	db.Exec("alter type kind rename value 'bus' to 'tram'")
	w.until("a copy", func() bool { return w.noted("watching") == 2 })
	wantEqualsLoad(t, db, "boxes")
}

func TestAWatchOfTheFirstReleaseIsCopiedOnlyIfItsTableChanged(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(typedTable)
	for _, change := range []string{"", "analyze boxes", "alter type kind rename value 'van' to 'bus'"} {
		db.Exec("update equivocal.watches set copied = copied - 'publication' #- '{definition,revision}'; " + change)
		notes, err := watchOnce(t, db, liveOptions(nil))
		if err != nil || strings.Contains(notes, "again") != strings.HasPrefix(change, "alter") {
			t.Errorf("after %q: %s%v", change, notes, err)
		}
		wantEqualsLoad(t, db, "boxes")
	}
}
