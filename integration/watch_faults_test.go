package integration

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

func parseMessages(t *testing.T, lines string) (messages []client.Message) {
	t.Helper()
	for line := range strings.Lines(lines) {
		var m client.Message
		if err := json.Unmarshal([]byte(line), &m); err != nil {
			t.Fatalf("%q: %v", line, err)
		}
		messages = append(messages, m)
	}
	return messages
}

// keepWriting adds frames in which a car passes a van again and again, whatever happens to the server, until told to stop.
func keepWriting(t *testing.T, db *pgtest.Database) (stop func()) {
	const nextFrames = `insert into boxes (video, frame, track, class, x1, y1, x2, y2)
		select video, f, track, class, x, 10, x + 10, 20 from (select coalesce(max(frame), -1) from boxes) m (last), generate_series(last + 1, last + 9) f,
		unnest('{north,south}'::text[]) video, lateral (values ('1', 'car', f % 30 * 3), ('2', 'van', 45)) o (track, class, x)`
	stopping, stopped := make(chan struct{}), make(chan struct{})
	go func() {
		defer close(stopped)
		var conn *pgx.Conn
		for {
			select {
			case <-stopping:
				return
			case <-time.After(10 * time.Millisecond):
			}
			if conn == nil || conn.IsClosed() {
				conn, _ = pgx.Connect(t.Context(), db.URL)
			} else {
				_, _ = conn.Exec(t.Context(), nextFrames) // fails while the server is down
			}
		}
	}()
	return func() {
		close(stopping)
		<-stopped
	}
}

func TestWatchOutlastsKills(t *testing.T) {
	t.Parallel()
	server := pgtest.NewServer(t)
	db := server.NewDatabase(t)
	db.Exec(liveTable + "; create index on boxes (frame)")
	log := filepath.Join(t.TempDir(), "events.jsonl")
	args := []string{"watch", "live", "boxes", "--fps", "10", "--size", "200x120", "--interval", "1ms", "--append", log,
		"--keep-ids", // the car jumps back to its start
		"--query", "passes=" + carPasses, "--query", "ahead=Duration((Car(a), RightOf(a, b)), 5)"}
	start := func() *exec.Cmd {
		watcher := db.Command(args...)
		if err := watcher.Start(); err != nil {
			t.Fatal(err)
		}
		return watcher
	}
	awaitLines := func() {
		t.Helper()
		had, _ := os.ReadFile(log)
		eventually(t, "more lines", func() bool {
			lines, _ := os.ReadFile(log)
			return len(lines) > len(had)
		})
	}
	stopWriting, r := keepWriting(t, db), rand.New(rand.NewPCG(1, 1))
	for round := range 8 {
		watcher := start()
		if round > 1 { // the first kills may land in the first copy
			awaitLines()
		}
		if round%3 == 2 {
			server.Kill(t)
			server.Start(t)
			awaitLines()
			awaitLines()
		}
		time.Sleep(time.Duration(r.IntN(150)) * time.Millisecond)
		if err := watcher.Process.Kill(); err != nil || watcher.Wait() == nil || watcher.ProcessState.Exited() {
			t.Fatalf("in round %d the watcher ended by itself: %v", round, watcher.ProcessState)
		}
	}
	stopWriting()
	db.CLI(append(args, "--once")...).OK()

	db = db.For(t) // its session died with the server
	wantEqualsLoad(t, db, "boxes")
	lines, err := os.ReadFile(log)
	if err != nil {
		t.Fatal(err)
	}
	messages := parseMessages(t, string(lines))
	wantEachOnce(t, db, messages)
	if events := wantEventsOfFind(t, db); events != len(messages) || events < 20 {
		t.Errorf("%d events took %d messages", events, len(messages))
	}
}

func TestWatchCommands(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(passRows, "v", 0, 99, 40)
	first := parseMessages(t, db.CLI("watch", "live", "boxes", "--once", "--query", "passes="+carPasses).OK())
	if len(first) != 1 || fmt.Sprint(first[0].Change, first[0].FirstFrame, first[0].LastFrame, first[0].Objects) != "found39 40 map[a:1 b:2]" {
		t.Errorf("got %v", first)
	}
	db.Exec(passRows, "w", 0, 99, 70)
	if next := parseMessages(t, db.CLI("watch", "live", "--once").OK()); len(next) != 1 || next[0].Video != "w" {
		t.Errorf("after a restart, got %v", next)
	}
	wantEachOnce(t, db, parseMessages(t, db.CLI("watch", "live", "--once", "--after", "0").OK()))
	db.CLI("watch", "live", "--after", "3").Fails("has had no message 3")
	log := pgtest.WriteFile(t, "events.jsonl", `{"dataset":"live","number":1}`+"\n"+`{"dataset":"li`)
	db.CLI("watch", "live", "--once", "--append", log).OK()
	lines, _ := os.ReadFile(log)
	wantEachOnce(t, db, parseMessages(t, string(lines)))
	db.CLI("watch", "live", "--append", pgtest.WriteFile(t, "notes.txt", "mine")).Fails("does not end with a message")

	watcher := db.Command("watch", "live")
	var said bytes.Buffer
	watcher.Stderr = &said
	if err := watcher.Start(); err != nil {
		t.Fatal(err)
	}
	eventually(t, "the watcher", func() bool { return strings.Contains(db.CLI("watches").OK(), "running") })
	t.Run("while it runs", func(t *testing.T) {
		for _, command := range []string{"watch", "unwatch"} {
			t.Run(command, func(t *testing.T) {
				t.Parallel()
				db.For(t).CLI(command, "live").Fails("stop")
			})
		}
	})
	if err := watcher.Process.Signal(os.Interrupt); err != nil || watcher.Wait() != nil {
		t.Errorf("Ctrl-C gave %v: %s", watcher.ProcessState, &said)
	}
	db.CLI("drop", "live").Fails("equivocal unwatch")
	db.CLI("unwatch", "live").OK()
	db.CLI("unwatch", "live").Fails("no watch named")
	if left := pgtest.Value[int](db, `select (select count(*) from pg_replication_slots where database = current_database())
		+ (select count(*) from pg_publication) + (select count(*) from equivocal.watched_rows)`); left != 0 {
		t.Errorf("unwatch left %d slots, publications and rows", left)
	}
	if again := db.CLI("watch", "live", "boxes", "--once").OK(); again != "" {
		t.Errorf("a new watch of the same table announced %s", again)
	}

	db.Exec("set equivocal.allow_drop = on; drop extension equivocal cascade; create extension equivocal")
	orphans, err := driver(t, db).Watches(t.Context())
	if err != nil || len(orphans) != 1 || orphans[0].State != "orphaned" {
		t.Fatal(orphans, err)
	}
	db.CLI("unwatch", orphans[0].Slot).OK()
}

func TestWatchRefusalsSayWhatToDo(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(`create table keyless (like boxes); create table "by serial" (like boxes, n serial primary key); create view recent as table boxes;
		create unlogged table scratch (like boxes); create table sums (like boxes, area float8 generated always as (x1 * x2) stored); create table other (a integer)`)
	for table, texts := range map[string][]string{
		"keyless":     {"ALTER TABLE public.keyless REPLICA IDENTITY FULL;"},
		`"by serial"`: {`ALTER TABLE public."by serial" REPLICA IDENTITY FULL;`, "video", "frame", "track"},
		"recent":      {"is not a table", "equivocal import"},
		"scratch":     {"ALTER TABLE public.scratch SET LOGGED"},
		"sums":        {"--columns skip=area"},
		"other":       {"no column"},
		"by serial":   {"write it as in SQL"},
		"missing":     {"does not exist"},
	} {
		db.CLI("watch", "live", table).Fails(texts...)
	}
	db.CLI("watch", "live").Fails("equivocal watch DATASET TABLE")
	db.CLI("watch", "live", "boxes", "--segment", "whole").Fails("--segment 5s")
	db.CLI("watch", "live", "boxes", "--query", "q=Near(a,").Fails("Near(a,")
	plain, role := db.As("plain")
	db.Exec("grant usage on schema equivocal to " + role)
	plain.CLI("watch", "live", "boxes").Fails("ALTER ROLE " + role + " REPLICATION")
	if left := pgtest.Value[int](db, "select (select count(*) from equivocal.datasets) + (select count(*) from pg_publication) + (select count(*) from equivocal.watch_slots)"); left != 0 {
		t.Errorf("the refusals left %d datasets, publications and slots", left)
	}
	db.CLI("watch", "live", "boxes", "--once").OK()
	db.Exec("alter table keyless replica identity full")
	db.CLI("watch", "live", "keyless").Fails("follows public.boxes", "unwatch")

	physical := pgtest.NewServer(t, "wal_level=replica").NewDatabase(t)
	physical.Exec(liveTable)
	physical.CLI("watch", "live", "boxes").Fails("wal_level is replica", "ALTER SYSTEM SET wal_level = logical", "restart")
}

func TestWatchNeedsNoSuperuser(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(passRows, "v", 0, 99, 40)
	tracker, role := db.As("tracker")
	db.Exec(strings.ReplaceAll(`alter role ROLE replication; grant create on database `+db.Name+` to ROLE; grant usage on schema equivocal to ROLE;
		grant select, insert, update, delete on all tables in schema equivocal to ROLE; grant select on boxes to ROLE`, "ROLE", role))
	tracker.CLI("watch", "live", "boxes").Fails("only the owner of public.boxes")
	db.Exec("alter table boxes owner to " + role + "; listen " + client.Channel)
	tracker.CLI("watch", "live", "boxes", "--once", "--query", "passes="+carPasses).OK()
	if notification, err := db.Conn().WaitForNotification(t.Context()); err != nil || notification.Payload != `{"dataset" : "live", "number" : 1}` {
		t.Error(notification, err)
	}
	tracker.CLI("unwatch", "live").OK()
	wantEventRows(t, db, "1 passes v 39-40")
}

// The server gives up an abandoned slot at its limit, and the next watch catches up from the table.
func TestAbandonedSlotIsBounded(t *testing.T) {
	t.Parallel()
	if limit := pgtest.Value[string](pgtest.NewDatabase(t), "show max_slot_wal_keep_size"); limit != "2GB" {
		t.Errorf("by default a slot may keep %s", limit)
	}
	db := pgtest.NewServer(t, "max_slot_wal_keep_size=16MB").NewDatabase(t)
	db.Exec(liveTable)
	db.Exec(passRows, "v", 0, 99, 40)
	options := liveOptions(map[string]string{"passes": carPasses})
	if _, err := watchOnce(t, db, options); err != nil {
		t.Fatal(err)
	}
	for i := range 3 {
		db.Exec(passRows, fmt.Sprint("w", i), 0, 49, 40)
		db.Exec("select pg_switch_wal()")
	}
	db.Exec("checkpoint")
	watches, err := driver(t, db).Watches(t.Context())
	if err != nil || len(watches) != 1 || watches[0].State != "needs a copy" || watches[0].Kept != nil {
		t.Fatal(watches, err)
	}
	if notes, err := watchOnce(t, db, options); err != nil || !strings.Contains(notes, "no longer has the log") {
		t.Fatal(notes, err)
	}
	wantEqualsLoad(t, db, "boxes")
	wantEventRows(t, db, "1 passes v 39-40", "2 passes w0 39-40", "3 passes w1 39-40", "4 passes w2 39-40")
}
