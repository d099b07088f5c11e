// Package pgxtx lets package store write through pgx. It is apart so that the extension need not link a driver.
package pgxtx

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/store"
)

// New adapts a transaction. Its errors go through explain, such as client.Explain.
func New(ctx context.Context, tx pgx.Tx, explain func(context.Context, error) error) store.Transaction {
	return transaction{ctx, tx, explain}
}

type transaction struct {
	ctx     context.Context
	tx      pgx.Tx
	explain func(context.Context, error) error
}

func (t transaction) Call(sql string, args []any, into ...any) error {
	return t.explain(t.ctx, t.tx.QueryRow(t.ctx, sql, args...).Scan(into...))
}

func (t transaction) AddSegments(dataset string, rows []store.Segment) error {
	columns := []string{"dataset", "video", "segment", "first_frame", "last_frame", "object_count", "box_count", "masked", "scene", "boxes"}
	_, err := t.tx.CopyFrom(t.ctx, pgx.Identifier{"equivocal", "segments"}, columns, pgx.CopyFromSlice(len(rows), func(i int) ([]any, error) {
		r := &rows[i]
		return []any{dataset, r.Video, r.Name, r.First, r.Last, r.Objects, r.BoxCount, r.Masked, r.Scene, r.Boxes}, nil
	}))
	return t.explain(t.ctx, err)
}
