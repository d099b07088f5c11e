package pgcall

import (
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5/pgtype"
)

// ErrNoRows is what Scan returns for a statement that gave no row.
var ErrNoRows = errors.New("no rows")

// Column describes one column of a statement's rows.
type Column struct {
	Type uint32 // the type's OID
	Name string
}

// Row is one row of a statement. The next row reuses it, but never the bytes of its values.
type Row struct {
	Columns []Column
	// Values are in PostgreSQL's binary form, which for text and bytea is the bytes themselves; nil is NULL.
	// One that is kept also keeps the batch of rows that it came in.
	Values [][]byte

	types *pgtype.Map
	err   error
}

// Err is the failure of the statement, if this row stands for one.
func (r *Row) Err() error { return r.err }

// Scan copies the leading values into pointers; nil skips one.
func (r *Row) Scan(into ...any) error {
	if r.err != nil {
		return r.err
	}
	for i, target := range into {
		if err := r.scan(i, target); err != nil {
			return fmt.Errorf("reading column %q: %w", r.Columns[i].Name, err)
		}
	}
	return nil
}

func (r *Row) scan(i int, target any) error {
	return r.types.Scan(r.Columns[i].Type, pgtype.BinaryFormatCode, r.Values[i], target)
}
