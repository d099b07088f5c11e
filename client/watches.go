package client

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Watch is a dataset that follows a table (see package watch), or a replication slot that one left behind.
type Watch struct {
	Dataset, Table string // "" for an orphaned slot
	Slot           string
	State          string // "running", "stopped", "needs a copy" or "orphaned"
	// Bytes of write-ahead log: not yet read, kept on the disk, and still to come before the
	// server gives the slot up. They are nil without a slot, and the last also without a limit.
	Behind, Kept, UntilLost *int64
}

// Watches lists the database's watches and orphaned slots.
func (c *Client) Watches(ctx context.Context) ([]Watch, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Watch], `select coalesce(dataset, ''), coalesce(source, ''), slot, state,
		behind_bytes, kept_bytes, bytes_until_lost from equivocal.watch_slots order by dataset, slot`)
}

// Unwatch drops the replication slot of a dataset, or an orphaned slot by its own name. The dataset and its events stay.
func (c *Client) Unwatch(ctx context.Context, name string) error {
	return c.exec(ctx, "select equivocal.unwatch($1)", name)
}

// Change is what a Message says of its event.
type Change string

// The changes.
const (
	Found     Change = "found"
	Withdrawn Change = "withdrawn"
)

// Channel is where each message's dataset and number, or all of it, is sent by NOTIFY, as JSON.
const Channel = "equivocal_events"

// Message announces an event of a standing query, or takes one back.
type Message struct {
	Dataset    string            `json:"dataset"`
	Number     int64             `json:"number"` // counts the dataset's messages from 1
	Change     Change            `json:"change"`
	Event      int64             `json:"event"` // the Number of the message that announced it
	Query      string            `json:"query"` // the name of a saved query
	Video      string            `json:"video"`
	FirstFrame int               `json:"first_frame"`
	LastFrame  int               `json:"last_frame"` // so far
	Objects    map[string]string `json:"objects"`
	At         time.Time         `json:"at"`
}

// Messages returns, in order, at most so many of a dataset's messages that follow the one with the given number.
func (c *Client) Messages(ctx context.Context, dataset string, after int64, most int) ([]Message, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Message],
		"select * from equivocal.event_messages where dataset = $1 and number > $2 order by number limit $3", dataset, after, most)
}

// SetWatchCamera says what camera filmed the videos that a dataset's watch adds later, unless their rows name one:
// that in their names, by a pattern, or else the one given. Either may be empty. It reports whether there is a watch.
func (c *Client) SetWatchCamera(ctx context.Context, dataset, camera, namePattern string) (bool, error) {
	// The new version tells a running watch to look.
	return value[bool](ctx, c, `with touched as (
			update equivocal.datasets set version = default
			where dataset = $1 and dataset in (select dataset from equivocal.watches) returning dataset
		), changed as (
			update equivocal.watches set settings = jsonb_strip_nulls(
				settings || jsonb_build_object('camera', nullif($2, ''), 'name_pattern', nullif($3, '')))
			where dataset in (table touched) returning 1)
		select exists (table changed)`, dataset, camera, namePattern)
}
