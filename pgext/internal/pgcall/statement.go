package pgcall

import (
	"cmp"
	"encoding/binary"
	"encoding/json"
	"iter"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"
)

// Query reads rows. Other statements may run between them. A failure comes as a last row, whose Scan and Err report it.
//
// A parameter's SQL type follows from its Go type: int is bigint, string is
// text, []string is text[], and a map, struct or json.RawMessage is jsonb.
func (c *Call) Query(sql string, args ...any) iter.Seq[*Row] { return c.Run(Read, sql, args...) }

// Value reads the first column of the first row.
func Value[T any](c *Call, sql string, args ...any) (value T, err error) {
	err = c.QueryRow(sql, args...).Scan(&value)
	return value, err
}

// QueryRow reads the first row. Its Scan reports any error, and ErrNoRows.
func (c *Call) QueryRow(sql string, args ...any) *Row { return c.RunRow(Read, sql, args...) }

// Exec runs a statement that writes, and returns the number of rows that it touched.
func (c *Call) Exec(sql string, args ...any) (int64, error) {
	first, err := c.send(Write, sql, args)
	return int64(first.number), err
}

// RunRow is QueryRow in any mode, such as Write for INSERT ... RETURNING.
func (c *Call) RunRow(mode Mode, sql string, args ...any) *Row {
	for row := range c.Run(mode, sql, args...) {
		return row
	}
	return &Row{err: ErrNoRows}
}

// Run is Query in any mode. The statement runs when the loop starts.
func (c *Call) Run(mode Mode, sql string, args ...any) iter.Seq[*Row] {
	return func(yield func(*Row) bool) {
		if err := c.stream(mode, sql, args, yield); err != nil {
			yield(&Row{err: err})
		}
	}
}

func (c *Call) stream(mode Mode, sql string, args []any, yield func(*Row) bool) error {
	next, err := c.send(mode, sql, args)
	if err != nil {
		return err
	}
	for next.more {
		fetch := appendUint32([]byte{requestFetch}, uint32(next.number))
		var fetched *promise
		if mode&ByIndex != 0 {
			if fetched, err = c.askAhead(fetch); err != nil {
				return err
			}
			c.prepareReply(len(next.table))
		}
		if !next.each(c.types, yield) {
			// This fails only if the call is cancelled, which closes the cursor too.
			_, _ = c.ask(appendUint32([]byte{requestClose}, uint32(next.number)))
			return nil
		}
		if fetched != nil {
			next, err = asBatch(c.await(fetched))
		} else {
			next, err = asBatch(c.ask(fetch))
		}
		if err != nil {
			return err
		}
	}
	next.each(c.types, yield)
	return nil
}

// batch is one reply to a statement.
type batch struct {
	table  reader
	number uint64
	more   bool
}

func (b batch) each(types *pgtype.Map, yield func(*Row) bool) bool {
	if len(b.table) == 0 {
		return true
	}
	row, size := &Row{types: types}, len(b.table)
	for range b.table.uint32() {
		row.Columns = append(row.Columns, Column{Type: b.table.uint32(), Name: b.table.string()})
	}
	row.Values = make([][]byte, len(row.Columns))
	for len(b.table) > 0 {
		for i, column := range row.Columns {
			if column.Type == pgtype.ByteaOID { // padded so that its bytes start on a word
				b.table = b.table[-(size-len(b.table)+4)&7:]
			}
			row.Values[i] = b.table.value()
		}
		if !yield(row) {
			return false
		}
	}
	return true
}

// QueryAs reads the first row of SQL that another role wrote, with that role's rights and
// search path. The statement can neither write nor alter the session. If it fails, Scan returns its *fault.Error.
func (c *Call) QueryAs(role uint32, searchPath, sql string, args ...any) *Row {
	reply, err := c.send(asOwner, sql, args, appendString(appendUint32(nil, role), searchPath)...)
	first := &Row{err: cmp.Or(err, ErrNoRows)}
	reply.each(c.types, func(row *Row) bool {
		first = row
		return false
	})
	return first
}

func (c *Call) send(mode Mode, sql string, args []any, trailer ...byte) (batch, error) {
	types, size := make([]uint32, len(args)), 64+len(sql)+len(trailer)
	for i, arg := range args {
		types[i], size = c.parameterType(arg), size+roomFor(arg)
	}
	var slot uint32
	if mode&(AsCaller|asOwner) == 0 {
		slot = planSlot(sql, types)
	}
	request := appendUint32(append(make([]byte, 0, size), requestStatement, byte(mode)), slot)
	request = appendUint32(appendString(request, sql), uint32(len(args)))
	for i, arg := range args {
		var err error
		if request, err = appendValue(appendUint32(request, types[i]), c.types, types[i], arg); err != nil {
			return batch{}, err
		}
	}
	return asBatch(c.ask(append(request, trailer...)))
}

// roomFor guesses the bytes of an argument. A request that grew would be copied while PostgreSQL waits.
func roomFor(arg any) int {
	size := 64
	switch v := arg.(type) {
	case []int32:
		size += 8 * len(v)
	case []float64:
		size += 12 * len(v)
	case [][]byte:
		for _, value := range v {
			size += 4 + len(value)
		}
	}
	return size
}

func asBatch(reply []byte, err error) (batch, error) {
	if err != nil {
		return batch{}, err
	}
	body, status := reader(reply[:len(reply)-1]), reply[len(reply)-1]
	if status == replyFailed {
		return batch{}, body.fault()
	}
	end := len(body) - 8
	return batch{table: body[:end], number: binary.BigEndian.Uint64(body[end:]), more: status == replyMore}, nil
}

func (c *Call) parameterType(arg any) uint32 {
	switch arg.(type) {
	case nil, string:
		return pgtype.TextOID
	case [16]byte:
		return pgtype.UUIDOID
	case json.RawMessage:
		return pgtype.JSONBOID
	}
	if known, ok := c.types.TypeForValue(arg); ok {
		return known.OID
	}
	return pgtype.JSONBOID
}

var plans = struct {
	sync.Mutex
	slots map[string]uint32
}{slots: map[string]uint32{}}

// planSlot says where the C module keeps a statement's plan, or 0 once all the places are taken.
func planSlot(sql string, types []uint32) uint32 {
	key := appendString(nil, sql)
	for _, oid := range types {
		key = appendUint32(key, oid)
	}
	plans.Lock()
	defer plans.Unlock()
	slot, ok := plans.slots[string(key)]
	if !ok && len(plans.slots)+1 < planSlots {
		slot = uint32(len(plans.slots) + 1)
		plans.slots[string(key)] = slot
	}
	return slot
}
