// Package pgcall lets plain Go implement a SQL function.
//
// Declare the function AS 'MODULE_PATHNAME', 'equivocal_call' LANGUAGE c, and
// list a Handler under its name in Handlers. The handler runs in a goroutine while
// the backend's own thread waits, runs its statements and watches for interrupts.
//
// Statements run with the caller's rights and only pg_catalog on the search
// path. Reads share one snapshot, which a volatile function renews when it
// starts and after each write. A statement that fails ends the whole call with
// its own error: the handler sees its context cancelled and has only to return.
//
// Values convert as they do in pgx.
package pgcall

import (
	"context"
	"fmt"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/fault"
	"equivocal/internal/hint"
)

const resultBatchBytes = 128 << 10

// Handler implements a SQL function. It must return soon after the call's context ends.
type Handler func(*Call) error

// Handlers has the handler of each SQL function, by its name. "name/2" is the overload with two arguments.
type Handlers map[string]Handler

// Settings is the state of the session when a call starts.
type Settings struct {
	CopyFolder       string   // of the database's shared copy
	Secret           [32]byte // of the server, which no SQL shows
	ServerStart      int64    // differs each time that the server starts
	MinFreeDisk      int64    // equivocal.min_free_disk, in bytes
	Memory           int64    // equivocal.memory, in bytes
	AtMaxMemory      bool     // the role may not raise it
	Threads          int      // equivocal.threads; at least 1 in a Call
	WorkersPerGather int      // max_parallel_workers_per_gather
	Cache            bool     // equivocal.cache
	CLIHints         bool     // equivocal.hints
	ReadOnly         bool     // nothing may be written
	Standby          bool
	Serializable     bool
}

// ScanThreads is how many threads may work on one pass over segments, as on a parallel scan.
func (s Settings) ScanThreads() int { return min(s.Threads, s.WorkersPerGather+1) }

// OverMemory is the refusal of something that cannot fit in equivocal.memory.
func (s Settings) OverMemory(format string, args ...any) error {
	what := fmt.Sprintf(format, args...)
	refusal := fault.New(fault.OverLimit, "%s cannot fit in equivocal.memory (%d kB)", what, s.Memory>>10)
	if s.AtMaxMemory {
		return refusal.WithHint("ask a superuser to raise both it and equivocal.max_memory")
	}
	return refusal.WithHint("raise it, as in: %s",
		hint.Either("SET equivocal.memory = '4GB'", "export PGOPTIONS='-c equivocal.memory=4GB'"))
}

// Call is one call of a SQL function. Its methods are for one goroutine at a time.
type Call struct {
	Settings

	ctx               context.Context
	wake              func()
	requests, replies chan []byte
	spare             chan []byte // memory for the next reply, if some is ready
	asking            sync.Mutex
	ahead             *promise // the one request that awaits its reply, if any

	types       *pgtype.Map
	args        Row
	resultTypes []uint32
	rows        []byte // the request that will carry the rows returned so far
	sent        []byte // the last such request, whose memory is free once another has been posted
	sentBytes   int
	recording   *recording
	held        map[any]bool
}

// Hold keeps what a pointer points to from the collector until the call has ended.
func (c *Call) Hold(pointer any) {
	if c.held == nil {
		c.held = map[any]bool{}
	}
	c.held[pointer] = true
}

// Context ends when the statement is cancelled, times out or fails.
func (c *Call) Context() context.Context { return c.ctx }

// Args copies the leading arguments into pointers; nil skips one. NULL needs
// a pointer to a pointer, slice or map, and is otherwise the user's error.
func (c *Call) Args(into ...any) error {
	for i, target := range into {
		err := c.args.scan(i, target)
		switch name := c.args.Columns[i].Name; {
		case err == nil:
		case c.args.Values[i] == nil:
			return fault.New(fault.BadValue, "%s must not be null", name)
		default:
			failure := fault.New(fault.BadValue, "invalid value for %s", name)
			failure.Detail = err.Error()
			return failure
		}
	}
	return nil
}

// Return gives the function's value, or adds one row to its set. Without it the result is NULL or empty.
func (c *Call) Return(values ...any) error {
	if len(values) != len(c.resultTypes) {
		return fmt.Errorf("%d values returned for %d columns", len(values), len(c.resultTypes))
	}
	rows := c.rows
	var err error
	for i, value := range values {
		if rows, err = appendValue(rows, c.types, c.resultTypes[i], value); err != nil {
			return err
		}
	}
	return c.endRow(rows)
}

// ReturnRow is Return for a statement's row that has the result's own types.
func (c *Call) ReturnRow(row *Row) error {
	if row.err != nil {
		return row.err
	}
	hasType := func(column Column, oid uint32) bool { return column.Type == oid }
	if !slices.EqualFunc(row.Columns, c.resultTypes, hasType) {
		return fmt.Errorf("a row of %v returned for columns of %v", row.Columns, c.resultTypes)
	}
	rows := c.rows
	for _, value := range row.Values {
		if value == nil {
			rows = appendUint32(rows, null)
		} else {
			rows = appendString(rows, string(value))
		}
	}
	return c.endRow(rows)
}

// endRow takes c.rows with one more row, and sends them on once there are enough.
func (c *Call) endRow(rows []byte) error {
	// Go's monitor thread spins for a while after each hand-over, so a long result has fewer.
	if len(rows) < min(resultBatchBytes+c.sentBytes/4, 8*resultBatchBytes) {
		c.rows = rows
		return nil
	}
	if _, err := c.askAhead(rows); err != nil {
		return err
	}
	c.recording.add(rows[1:])
	c.sentBytes += len(rows)
	c.rows, c.sent = append(slices.Grow(c.sent[:0], len(rows)), requestRows), rows
	return nil
}

// Notice sends the client a NOTICE.
func (c *Call) Notice(format string, args ...any) error {
	_, err := c.ask(AppendError([]byte{requestNotice}, fault.New("", format, args...)))
	return err
}
