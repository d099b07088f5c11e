package pgcall

import (
	"encoding/binary"
	"errors"
	"math"
	"slices"
	"time"
	"unicode/utf8"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/fault"
)

// These lay a row out as PostgreSQL stores it, which pg_upgrade keeps the same in every version.
// Having the server take values apart and put them together again takes longer than finding most events.
const (
	sizeAt, columnsAt, flagsAt, dataAt, nullsAt = 4, 18, 20, 22, 23 // in its header

	hasNullsAndLengths = 3
	mostBytes          = 0x0FFFFFFF // of a row, so that any jsonb in it can say where its parts end
	arrayHeader        = 24
	longestShort       = 127
)

// The flags of a length are in its first byte, whichever end of the number that is.
var (
	varlenaShift = 2 * uint(binary.NativeEndian.Uint16([]byte{1, 0})&1)
	shortFlag    = [...]byte{0: 0x80, 2: 1}[varlenaShift]
)

// Cells is Return for sets of very many rows. It takes one column after another, and allocates nothing.
type Cells struct {
	call      *Call
	rows      []byte
	start     int // of this row
	unaligned int // where the value in hand would start without padding
	column    int
	err       error
}

// Cells starts a row. Nothing else may be returned before its End.
func (c *Call) Cells() Cells {
	start, columns := len(c.rows), len(c.resultTypes)
	size := (nullsAt + (columns+7)/8 + 7) &^ 7
	rows := append(c.rows, make([]byte, size)...)
	header := rows[start:]
	binary.BigEndian.PutUint32(header, rowStored)
	binary.NativeEndian.PutUint16(header[columnsAt:], uint16(columns))
	binary.NativeEndian.PutUint16(header[flagsAt:], hasNullsAndLengths)
	header[dataAt] = byte(size)
	return Cells{call: c, rows: rows, start: start}
}

// null moves on from a column, which must have the type given.
func (r *Cells) null(oid uint32) {
	if types := r.call.resultTypes; r.column >= len(types) || types[r.column] != oid {
		r.err = errWrongCells
	}
	r.column++
}

// next is null for a column that has a value. That must start at a multiple of so many bytes, which it returns.
func (r *Cells) next(oid uint32, align int) (at int) {
	r.rows[r.start+nullsAt+r.column>>3] |= 1 << (r.column & 7)
	r.null(oid)
	at = len(r.rows) + (r.start-len(r.rows))&(align-1)
	r.rows = binary.NativeEndian.AppendUint64(r.rows, 0)[:at]
	return at
}

// startVarlena is next for a value that starts with its length, which endVarlena fills in.
func (r *Cells) startVarlena(oid uint32, align int) (at int) {
	r.unaligned = len(r.rows)
	at = r.next(oid, align)
	r.rows = binary.NativeEndian.AppendUint32(r.rows, 0)
	return at
}

// endVarlena gives a short value a length of one byte, and no alignment.
func (r *Cells) endVarlena(at int, rows []byte) {
	size := 1 + len(rows[at+4:])
	if size > longestShort {
		binary.NativeEndian.PutUint32(rows[at:], uint32(len(rows)-at)<<varlenaShift)
		r.rows = rows
		return
	}
	r.rows = append(append(rows[:r.unaligned], byte(size<<(varlenaShift/2))|shortFlag), rows[at+4:]...)
}

var errWrongCells = errors.New("a row's cells are not those of the result")

// End returns the row.
func (r *Cells) End() error {
	size := len(r.rows) - r.start
	switch {
	case r.err != nil:
		return r.err
	case r.column != len(r.call.resultTypes):
		return errWrongCells
	case size > mostBytes:
		return fault.New(fault.OverLimit, "a row is larger than %d MB", (mostBytes+1)>>20)
	}
	binary.BigEndian.PutUint32(r.rows[r.start+sizeAt:], uint32(size))
	return r.call.endRow(r.rows)
}

// Text adds a text.
func (r *Cells) Text(text string) {
	if err := checkText(text); err != nil {
		r.err = err
	}
	at := r.startVarlena(pgtype.TextOID, 4)
	r.endVarlena(at, append(r.rows, text...))
}

func checkText(text string) error {
	for _, letter := range text {
		if letter == 0 || letter == utf8.RuneError && !utf8.ValidString(text) {
			return fault.New(fault.Malformed, "invalid text %q", text)
		}
	}
	return nil
}

// TextOrNull gives "" as NULL.
func (r *Cells) TextOrNull(text string) {
	if text == "" {
		r.null(pgtype.TextOID)
	} else {
		r.Text(text)
	}
}

// Int adds an integer.
func (r *Cells) Int(n int32) {
	r.next(pgtype.Int4OID, 4)
	r.rows = binary.NativeEndian.AppendUint32(r.rows, uint32(n))
}

// Bool adds a boolean.
func (r *Cells) Bool(b bool) {
	at := r.next(pgtype.BoolOID, 1)
	if r.rows = append(r.rows, 0); b {
		r.rows[at] = 1
	}
}

// Float adds a float8, or NULL for NaN.
func (r *Cells) Float(value float64) {
	if math.IsNaN(value) {
		r.null(pgtype.Float8OID)
		return
	}
	r.next(pgtype.Float8OID, 8)
	r.rows = binary.NativeEndian.AppendUint64(r.rows, math.Float64bits(value))
}

// Floats adds a float8[].
func (r *Cells) Floats(values Numbers) {
	if len(values) == 0 {
		r.null(pgtype.Float8ArrayOID)
		return
	}
	const dimensions, lowerBound = 1, 1
	data := 0 // where the elements start, if a bit for each comes first to say which are there
	if slices.ContainsFunc(values, math.IsNaN) {
		data = (arrayHeader + (len(values)+7)/8 + 7) &^ 7
	}
	at := r.startVarlena(pgtype.Float8ArrayOID, 8)
	rows := r.rows
	for _, field := range [...]int{dimensions, data, pgtype.Float8OID, len(values), lowerBound} {
		rows = binary.NativeEndian.AppendUint32(rows, uint32(field))
	}
	rows = append(rows, make([]byte, max(0, data-arrayHeader))...)
	for i, value := range values {
		if math.IsNaN(value) {
			continue
		}
		if rows = binary.NativeEndian.AppendUint64(rows, math.Float64bits(value)); data > 0 {
			rows[at+arrayHeader+i/8] |= 1 << (i % 8)
		}
	}
	r.endVarlena(at, rows)
}

// Time adds a timestamptz, or NULL for the zero time.
func (r *Cells) Time(at time.Time) {
	if at.IsZero() {
		r.null(pgtype.TimestamptzOID)
		return
	}
	const epoch = 946_684_800 // PostgreSQL's, in Unix time
	r.next(pgtype.TimestamptzOID, 8)
	r.rows = binary.NativeEndian.AppendUint64(r.rows, uint64(at.UnixMicro()-epoch*1e6))
}
