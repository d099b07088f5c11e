package integration

import (
	"context"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/watch"
)

const liveTable = `create table boxes (video text, frame integer, track text, class text, light text,
	x1 float8, y1 float8, x2 float8, y2 float8, score float8); alter table boxes replica identity full`

// passRows adds the rows of a passingVideo in some frames. The car passes at frame $4.
const passRows = `insert into boxes (video, frame, track, class, x1, y1, x2, y2)
	select $1, f, track, class, x, 10, x + 10, 20 from generate_series($2::integer, $3) f,
	lateral (values ('1', 'car', case when f < $4 then 10 else 80 end), ('2', 'van', 45)) o (track, class, x)`

// liveOptions watch the table boxes as the dataset live, without waiting long for anything.
func liveOptions(queries map[string]string) watch.Options {
	return watch.Options{
		Dataset: "live", Table: "boxes", Settings: watch.Settings{FPS: 10, Width: 200, Height: 120, Segment: "20f"},
		Queries: queries, Interval: time.Millisecond, Settle: time.Millisecond, NotifyWhole: true,
	}
}

// liveDatabase has an empty table boxes. Slots belong to the whole server, so the test's are dropped at its end.
func liveDatabase(t testing.TB) *pgtest.Database {
	db := pgtest.NewDatabase(t)
	db.Exec(liveTable)
	t.Cleanup(func() { db.Exec("select equivocal.unwatch(slot) from equivocal.watch_slots") })
	return db
}

// running is a watch in a goroutine.
type running struct {
	t        testing.TB
	db       *pgtest.Database
	cancel   context.CancelFunc
	ended    chan struct{}
	err      error
	mutex    sync.Mutex
	notes    []string
	messages []client.Message
}

// startWatch returns once the watch has made its first copy.
func startWatch(t testing.TB, db *pgtest.Database, options watch.Options) *running {
	t.Helper()
	c := driver(t, db)
	ctx, cancel := context.WithCancel(context.Background())
	w := &running{t: t, db: db, cancel: cancel, ended: make(chan struct{})}
	options.Note = func(text string) {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.notes = append(w.notes, text)
	}
	options.Deliver = func(messages []client.Message) error {
		w.mutex.Lock()
		defer w.mutex.Unlock()
		w.messages = append(w.messages, messages...)
		return nil
	}
	go func() {
		defer close(w.ended)
		w.err = watch.Run(ctx, c, options)
	}()
	t.Cleanup(func() { _ = w.stop() })
	w.until("the start", func() bool { return w.noted("watching") > 0 })
	return w
}

func (w *running) stop() error {
	w.cancel()
	<-w.ended
	return w.err
}

// noted counts the notes that hold a text.
func (w *running) noted(text string) int {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return len(slices.DeleteFunc(slices.Clone(w.notes), func(note string) bool { return !strings.Contains(note, text) }))
}

func (w *running) delivered() []client.Message {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	return slices.Clone(w.messages)
}

func (w *running) until(what string, done func() bool) {
	w.t.Helper()
	eventually(w.t, what, func() bool {
		select {
		case <-w.ended:
			w.t.Fatalf("waiting for %s, the watch ended: %v\n%s", what, w.err, strings.Join(w.notes, "\n"))
		default:
		}
		return done()
	})
}

func eventually(t testing.TB, what string, done func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !done(); time.Sleep(5 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not come", what)
		}
	}
}

// commit runs a statement, and waits until the dataset has its changes. It must change a row of the table.
func (w *running) commit(sql string, args ...any) {
	w.t.Helper()
	var before string
	err := pgx.BeginFunc(context.Background(), w.db.Conn(), func(pgx.Tx) error {
		w.db.Exec(sql, args...)
		before = pgtest.Value[string](w.db, "select pg_current_wal_insert_lsn()::text")
		return nil
	})
	if err != nil {
		w.t.Fatal(err)
	}
	// A batch that the commit did not prompt may record a position between the two. The slot passes the later one
	// only once the commit is in the dataset.
	after := pgtest.Value[string](w.db, "select pg_current_wal_flush_lsn()::text")
	w.until("the commit", func() bool {
		return pgtest.Value[bool](w.db, `
			select coalesce(position > $1::text::pg_lsn
				and greatest(position, confirmed_flush_lsn) >= $2::text::pg_lsn, false)
			from equivocal.watches left join pg_replication_slots on slot_name = slot`, before, after)
	})
}

// settled waits until every event is announced and delivered.
func (w *running) settled() {
	w.t.Helper()
	w.until("the last event", func() bool {
		return pgtest.Value[bool](w.db, "select delivered = announced and not exists (select from equivocal.watched_videos where unsettled) from equivocal.watches")
	})
}

// watchOnce catches up with the table.
func watchOnce(t testing.TB, db *pgtest.Database, options watch.Options) (notes string, err error) {
	c := driver(t, db)
	defer c.Close()
	options.Once, options.Note = true, func(text string) { notes += text + "\n" }
	err = watch.Run(t.Context(), c, options)
	return notes, err
}

func wantSameRows(t testing.TB, db *pgtest.Database, what, got, want string, args ...any) {
	t.Helper()
	differences := pgtest.Column[string](db, "with got as ("+got+"), want as ("+want+`)
		select left('extra: ' || r::text, 400) from (table got except all table want) r union all
		select left('missing: ' || r::text, 400) from (table want except all table got) r order by 1 limit 12`, args...)
	if len(differences) > 0 {
		t.Fatalf("%s:\n%s", what, strings.Join(differences, "\n"))
	}
}

// wantEqualsLoad checks that the dataset live is, byte for byte, what load makes of a query's rows, as the dataset fresh.
func wantEqualsLoad(t testing.TB, db *pgtest.Database, rows string) {
	t.Helper()
	db.Exec("delete from equivocal.videos where dataset = 'fresh'")
	db.Exec(`select from equivocal.watches w, jsonb_to_record(settings) s (width integer, height integer, fps float8, segment text, columns text),
		equivocal.load('fresh', $1, width, height, fps, segment, columns, growing => true,
			keep_ids => settings ? 'keep_ids')`, rows)
	for _, selected := range []string{
		"select segment, first_frame, last_frame, object_count, box_count, masked, md5(scene) scene, md5(boxes) boxes from equivocal.segments",
		"select to_jsonb(v) - 'dataset' - 'imported_at' from equivocal.videos v",
		"select kind, name, value, count from equivocal.facts",
	} {
		wantSameRows(t, db, selected, selected+" where dataset = 'live'", selected+" where dataset = 'fresh'")
	}
}

// wantEventsOfFind checks that the events in force are those that find gives, and returns how many there are.
func wantEventsOfFind(t testing.TB, db *pgtest.Database) int {
	t.Helper()
	const inForce = "from equivocal.events where dataset = 'live' and withdrawal is null"
	wantSameRows(t, db, "events", "select query, video, first_frame, last_frame, objects "+inForce,
		"select name, video, first_frame, last_frame, objects from equivocal.saved_queries q, equivocal.find(dataset, query) where dataset = 'live'")
	return pgtest.Value[int](db, "select count(*) "+inForce)
}

// wantEachOnce checks that messages are all of the dataset's, once each and in order.
func wantEachOnce(t testing.TB, db *pgtest.Database, messages []client.Message) {
	t.Helper()
	for i, m := range messages {
		if m.Number != int64(i+1) {
			t.Fatalf("message %d has the number %d", i+1, m.Number)
		}
	}
	if want := pgtest.Value[int](db, "select count(*) from equivocal.event_messages where dataset = 'live'"); len(messages) != want {
		t.Fatalf("%d messages came, of %d", len(messages), want)
	}
}
