package watch

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pglogrepl"
	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
)

// copyTable makes a new slot, and replaces the dataset's videos with the table as that slot first sees it.
func (s *session) copyTable(ctx context.Context) error {
	// A table that cannot be followed must not be published.
	if _, err := inspect(ctx, s.conn, s.source, s.settings, &ingest.Report{}); err != nil {
		return err
	}
	slot, err := s.createSlot(ctx)
	if err != nil {
		return err
	}
	reader, err := pgx.ConnectConfig(ctx, s.conn.Config())
	if err != nil {
		return err
	}
	defer reader.Close(ctx)
	if _, err := reader.Exec(ctx, "begin isolation level repeatable read read only; set transaction snapshot '"+slot.SnapshotName+"'"); err != nil {
		return err
	}
	// The columns are judged by the rows that are copied, which may be more than there were a moment ago.
	var report ingest.Report
	t, err := inspect(ctx, reader, s.source, s.settings, &report)
	if err != nil {
		return err
	}
	t.Publication, err = publicationRevision(ctx, reader, s.slot)
	if err != nil {
		return err
	}
	for _, note := range report.Notes() {
		s.notes.once("%s", note)
	}
	s.table = t
	position, err := pglogrepl.ParseLSN(slot.ConsistentPoint)
	if err != nil {
		return err
	}
	err = s.inBatch(ctx, func(b *batch) error {
		b.reached, b.firstCopy = position, s.copiedAt.Unix() == 0
		err := b.tx.QueryRow(ctx, "update equivocal.watches set copied = $2, copied_at = clock_timestamp() where dataset = $1 returning copied_at",
			s.Dataset, t).Scan(&s.copiedAt)
		if err == nil {
			err = b.truncate()
		}
		if err != nil {
			return err
		}
		// In this order, each segment is cut about once.
		var order []string
		for _, name := range slices.Delete(t.keyColumns(), len(t.key)-1, len(t.key)) {
			order = append(order, pgx.Identifier{name}.Sanitize())
		}
		return t.eachRow(ctx, reader.PgConn(), "order by "+strings.Join(order, ", "), func(r row) error { return b.add(edit{row: r}) })
	})
	if err == nil && errors.Is(s.checkSource(ctx), slotLost) { // and so would the next copy's be
		return fault.New(fault.NotReady, "the copy of %s wrote more log than the server keeps for a slot", s.source).
			WithHint("allow about 50 bytes for each row, as with: ALTER SYSTEM SET max_slot_wal_keep_size = '20GB'; SELECT pg_reload_conf();")
	}
	return err
}

func (s *session) createSlot(ctx context.Context) (slot pglogrepl.CreateReplicationSlotResult, err error) {
	if _, err := s.conn.Exec(ctx, "select equivocal_internal.drop_slot($1)", s.slot); err != nil {
		return slot, err
	}
	// The publication comes first: a slot cannot decode a change that was made while it did not exist.
	if err := s.publish(ctx); err != nil {
		return slot, err
	}
	waiting := time.AfterFunc(3*time.Second, func() { s.notes.say("waiting for the server's open transactions to end") })
	defer waiting.Stop()
	slot, err = pglogrepl.CreateReplicationSlot(ctx, s.replication, s.slot, "pgoutput",
		pglogrepl.CreateReplicationSlotOptions{SnapshotAction: "EXPORT_SNAPSHOT", Mode: pglogrepl.LogicalReplication})
	const configurationLimit = "53400"
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Code == configurationLimit {
		return slot, fault.New(configurationLimit, "the server has no replication slot to spare").
			WithHint("drop one that %s, or raise max_replication_slots", hint.Either(
				"equivocal.watch_slots lists with equivocal.unwatch",
				"equivocal watches lists with equivocal unwatch"))
	}
	return slot, err
}
