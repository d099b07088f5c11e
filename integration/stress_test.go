package integration

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"testing"
	"time"

	"equivocal/fault"
	"equivocal/integration/pgtest"
	"equivocal/internal/parallel"
)

var stressTime = flag.Duration("stress", 5*time.Second, "how long TestConnectionsUnderStress runs")

const stressConnections = 16

// tally counts how one kind of work ended.
type tally struct{ done, cancelled int }

func TestConnectionsUnderStress(t *testing.T) {
	server := pgtest.NewServer(t, "equivocal.memory=32MB", "deadlock_timeout=200ms")
	db := server.NewDatabase(t)
	users := newStressUsers(t, db)
	end := time.Now().Add(*stressTime)
	// Work that is still waiting a minute after the end has hung.
	ctx, cancel := context.WithDeadline(t.Context(), end.Add(time.Minute))
	defer cancel()
	tallies := make([]map[string]tally, len(users))
	ended := parallel.Go(func() error {
		return parallel.Each(ctx, len(users), len(users), func(_, i int) (err error) {
			tallies[i], err = workUntil(ctx, users[i], end)
			return err
		})
	})

	var megabytes []float64
	for turn := 0; len(ended) == 0; turn++ {
		time.Sleep(rand.N(100 * time.Millisecond))
		// The server would warn of a backend that has ended since the listing.
		db.Exec("select set_config('log_min_messages', 'error', true), pg_cancel_backend(pid) from (" +
			stressBackends + " order by random() limit 1) b")
		if turn%4 == 0 {
			if wrong := pgtest.Column[string](db, inconsistencies); len(wrong) > 0 {
				t.Errorf("the database has %q", wrong)
			}
			megabytes = append(megabytes, pgtest.Value[float64](db, backendMegabytes))
		}
	}
	if trouble := regexp.MustCompile(`.*(deadlock|terminated by signal|PANIC|WARNING|internal error)(.*\n){1,20}`).FindString(server.Log(t)); trouble != "" {
		t.Errorf("the server logged: %s", trouble)
	}
	if err := <-ended; err != nil {
		t.Fatal(err)
	}

	for _, u := range users {
		if err := cmp.Or(u.checkLabels(ctx), u.find(ctx)); err != nil && !isCancel(err) {
			t.Error(err)
		}
	}
	for _, work := range stressWork {
		var total tally
		for _, own := range tallies {
			total = tally{total.done + own[work.name].done, total.cancelled + own[work.name].cancelled}
		}
		t.Logf("%s: %d done, %d cancelled", work.name, total.done, total.cancelled)
		if total.done == 0 {
			t.Errorf("no %s was finished", work.name)
		}
	}
	wantLevel(t, megabytes)
}

const (
	stressBackends = "select pid from pg_stat_activity where application_name = 'stress'"
	// The mean private memory of the backends. One may end between the listing and the reading.
	backendMegabytes = `select avg(substring(pg_read_file('/proc/' || pid || '/status', 0, 9999, true) from 'RssAnon:\s*(\d+)')::float8) / 1024
		from (` + stressBackends + ") b"
)

// wantLevel compares the last quarter of the samples with the second, by when the backends have filled what they keep.
func wantLevel(t *testing.T, megabytes []float64) {
	t.Helper()
	var medians [4]float64
	for i := range medians {
		quarter := slices.Sorted(slices.Values(megabytes[i*len(megabytes)/4 : (i+1)*len(megabytes)/4]))
		medians[i] = quarter[len(quarter)/2]
	}
	t.Logf("MB in a backend, by quarter of the run: %.1f", medians)
	allowed := medians[1] * 1.15
	if *stressTime < time.Minute { // they are still filling it
		allowed = 128
	}
	if medians[3] > allowed {
		t.Errorf("backends grew to %.1f MB, want at most %.1f", medians[3], allowed)
	}
}

// workUntil does work at random, and gives a fifth of it only a moment.
func workUntil(ctx context.Context, u *stressUser, end time.Time) (map[string]tally, error) {
	tallies := map[string]tally{}
	for time.Now().Before(end) {
		work := stressWork[u.random.IntN(len(stressWork))]
		patience := time.Hour
		if u.random.IntN(5) == 0 {
			patience = time.Duration(u.random.IntN(50_000)) * time.Microsecond
		}
		limited, cancel := context.WithTimeout(ctx, patience)
		err := work.do(u, limited)
		expired := limited.Err() != nil
		cancel()
		count := tallies[work.name]
		switch _, wrong := errors.AsType[wrongAnswer](err); {
		case err == nil:
			count.done++
		case ctx.Err() == nil && !wrong && (isCancel(err) || expired && !isRefusal(err)):
			count.cancelled++
		default:
			return nil, fmt.Errorf("%s: %w", work.name, err)
		}
		tallies[work.name] = count
	}
	return tallies, nil
}

func isRefusal(err error) bool {
	_, ok := errors.AsType[*fault.Error](err)
	return ok
}

func isCancel(err error) bool {
	refusal, ok := errors.AsType[*fault.Error](err)
	return ok && refusal.Code == "57014"
}
