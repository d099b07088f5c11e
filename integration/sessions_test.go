package integration

import (
	"strings"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/parallel"
)

func TestReadersSeeWholeImportsWhileWritersTakeTurns(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("a", 60, 10), passingVideo("b", 60, 10))
	c, ctx := driver(t, db), t.Context()
	err := parallel.Each(ctx, 4, 240, func(_, turn int) error {
		switch passesAt := 10 + turn/6%3*20; turn % 6 {
		case 0, 1:
			_, err := c.Import(ctx, "d", client.Videos(passingVideo("a", 60, passesAt), passingVideo("b", 60, passesAt)), client.ImportOptions{})
			return err
		case 2:
			_, err := c.Set(ctx, "d", client.Changes{FPS: float64(turn)})
			return err
		}
		found, err := c.FindSegments(ctx, "d", carPasses)
		if err == nil && (len(found) != 2 || found[0][1:] != found[1][1:]) {
			t.Errorf("got %q, which no import gave", found)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	if n := pgtest.Value[int](db, "select count from equivocal.facts where value = 'red'"); n != 2 {
		t.Errorf("%d red objects are counted, want 2", n)
	}
}

func TestALabelAndANewCutTakeTurns(t *testing.T) {
	const label, recut = "select equivocal.label('d', 't', 'v:20', true)", "select equivocal.set_dataset('d', segment_length => 'whole')"
	inTurn := func(first, second string) (*pgtest.Database, error) {
		db := pgtest.NewDatabase(t)
		importVideos(t, db, "d", "20f", passingVideo("v", 60, 10))
		db.Exec("begin; " + first)
		ended := startAndAwaitBlock(t, db, second)
		db.Exec("commit")
		return db, <-ended
	}
	db, err := inTurn(label, recut)
	if err != nil {
		t.Fatal(err)
	}
	wantLabelled(t, db, "v")
	if _, err := inTurn(recut, label); err == nil || !strings.Contains(err.Error(), "unknown segment") {
		t.Errorf("a label on a segment that went gave %v", err)
	}
}

// startAndAwaitBlock runs SQL in another session, and returns once that has ended or waits for a lock.
func startAndAwaitBlock(t *testing.T, db *pgtest.Database, sql string) <-chan error {
	t.Helper()
	other := db.Connect()
	ended := parallel.Go(func() error {
		_, err := other.Exec(t.Context(), sql)
		return err
	})
	for len(ended) == 0 && !pgtest.Value[bool](db, "select pg_blocking_pids($1) <> '{}'", int(other.PgConn().PID())) {
		time.Sleep(time.Millisecond)
	}
	return ended
}

func TestAChangeThatWaitsForADropFindsTheDatasetGone(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	const setZone = "set_zone('d', 'z', '[[0,0],[50,0],[50,50]]')"
	for _, change := range []string{setZone, "drop_zone('d', 'z')", "set_dataset('d', fps => 5)"} {
		importVideos(t, db, "d", "20f", passingVideo("v", 60, 10))
		db.Exec("select equivocal." + setZone)
		db.Exec("begin; select equivocal.set_dataset('d', fps => 20)")
		ended := startAndAwaitBlock(t, db, "select equivocal."+change)
		db.Exec("select equivocal.drop_dataset('d'); commit")
		if err := <-ended; err == nil || !strings.Contains(err.Error(), `unknown dataset "d"`) {
			t.Errorf("%s: got %v, want an unknown dataset", change, err)
		}
	}
}
