package watch

import (
	"context"
	"time"

	"equivocal/internal/ingest"
)

// visibilityPoll is how often the server is asked whether some commits have become visible.
const visibilityPoll = 2 * time.Millisecond

// checkSample looks again at a table that had too few rows to be sure of its columns, before more rows are read.
func (s *session) checkSample(ctx context.Context, coming []delivery) error {
	if len(s.table.Sample) >= ingest.SampleRows {
		return nil
	}
	if err := s.awaitVisible(ctx, coming); err != nil {
		return err
	}
	now, err := inspect(ctx, s.conn, s.source, s.settings, &ingest.Report{})
	if err != nil {
		return err
	}
	if len(now.Sample) <= len(s.table.Sample) {
		return nil
	}
	if !now.reader.Equal(s.table.reader) {
		return copyAgain("its new rows show what its columns hold")
	}
	s.table.Sample = now.Sample
	_, err = s.conn.Exec(ctx, "update equivocal.watches set copied = $2 where dataset = $1", s.Dataset, s.table)
	return err
}

// awaitVisible waits until a query would see the commits of some deliveries. The stream has a commit as soon as
// it is in the log, but other sessions see it only later, just before it gives up the lock on its own id.
func (s *session) awaitVisible(ctx context.Context, deliveries []delivery) error {
	ids := make([]uint32, len(deliveries))
	for i, d := range deliveries {
		ids[i] = d.xid
	}
	for pause := visibilityPoll; ; pause = min(2*pause, tendInterval) {
		var hidden bool
		err := s.conn.QueryRow(ctx, "select exists (select from pg_locks where transactionid = any ($1::xid[]))", ids).
			Scan(&hidden)
		if err != nil {
			return err
		}
		if !hidden {
			return nil
		}
		time.Sleep(pause)
	}
}
