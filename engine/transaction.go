package engine

import (
	"equivocal/backend"
	"equivocal/store"
)

// transaction lets package store write through a call.
type transaction struct{ call *backend.Call }

func (t transaction) Call(sql string, args []any, into ...any) error {
	return t.call.RunRow(backend.Write, sql, args...).Scan(into...)
}

func (t transaction) AddSegments(dataset string, rows []store.Segment) error {
	return store.InsertSegments(t, dataset, rows, nil)
}
