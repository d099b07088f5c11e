package manage

import (
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
)

// transaction lets package store write through a call.
type transaction struct{ call *pgcall.Call }

func (t transaction) Call(sql string, args []any, into ...any) error {
	return t.call.RunRow(pgcall.Write, sql, args...).Scan(into...)
}

func (t transaction) AddSegments(dataset string, rows []store.Segment) error {
	return store.InsertSegments(t, dataset, rows, nil)
}
