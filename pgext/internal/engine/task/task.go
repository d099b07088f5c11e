// Package task has the SQL functions that store labels and learn queries from them.
package task

import (
	"encoding/json"
	"errors"
	"unicode/utf8"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

const (
	maxNameLength = 200
	noFilter      = "{}"
)

// task is an event being learned, as one call sees it. One without a name is not stored.
type task struct {
	d       *dataset.Dataset
	name    string
	given   givenOptions
	options synth.Options
	filter  json.RawMessage
	sampled *synth.Dataset // once this call has needed it
	told    told           // once this call has read its labels
}

func newTask(d *dataset.Dataset, name string) *task {
	t := &task{d: d, name: name, given: givenOptions{}, options: synth.Defaults(), filter: json.RawMessage(noFilter)}
	t.options.Event = name
	return t
}

// findTask returns pgcall.ErrNoRows, and a task with the defaults, for one that does not exist.
func findTask(d *dataset.Dataset, name string) (*task, error) {
	t := newTask(d, name)
	var given givenOptions
	err := d.Call.QueryRow("select options, filter from equivocal.tasks where dataset = $1 and task = $2",
		d.Name, name).Scan(&given, &t.filter)
	if err != nil {
		return t, err
	}
	return t, t.apply(given)
}

func openTask(d *dataset.Dataset, name string) (*task, error) {
	t, err := findTask(d, name)
	if errors.Is(err, pgcall.ErrNoRows) {
		return nil, noTask(d, name)
	}
	return t, err
}

func noTask(d *dataset.Dataset, name string) error {
	return d.NotFound("task", name, "select task from equivocal.tasks where dataset = $1 order by 1")
}

// taskArgs reads the arguments dataset and task, and then any others.
func taskArgs(c *pgcall.Call, others ...any) (d *dataset.Dataset, task string, err error) {
	d, err = dataset.FromArgs(c, append([]any{&task}, others...)...)
	return d, task, err
}

// taskFromArgs opens the task that the first two arguments name.
func taskFromArgs(c *pgcall.Call, others ...any) (*task, error) {
	d, name, err := taskArgs(c, others...)
	if err != nil {
		return nil, err
	}
	return openTask(d, name)
}

// lockTask waits for other transactions that write a task or its labels, and reads it as they left it.
// Taking turns, they cannot deadlock, and labels are numbered in the order in which they are committed.
func lockTask(d *dataset.Dataset, name string) (t *task, exists bool, err error) {
	// This refuses a role that may only read, even where the change turns out to need no write.
	if _, err := d.Call.Exec("delete from equivocal.labels where false"); err != nil {
		return nil, false, err
	}
	_, err = d.Call.Exec(`select
		pg_advisory_xact_lock_shared('equivocal.datasets'::regclass::oid::integer, hashtext($1)), -- see put_videos
		pg_advisory_xact_lock('equivocal.tasks'::regclass::oid::integer, hashtext($1 || ' ' || $2))`, d.Name, name)
	if err != nil {
		return nil, false, err
	}
	if t, err = findTask(d, name); errors.Is(err, pgcall.ErrNoRows) {
		return t, false, nil
	}
	return t, true, err
}

func (t *task) store() error {
	if n := utf8.RuneCountInString(t.name); n == 0 || n > maxNameLength {
		return fault.New(fault.BadValue, "a task's name must have 1 to %d characters", maxNameLength)
	}
	_, err := t.d.Call.Exec(`insert into equivocal.tasks (dataset, task, options, filter) values ($1, $2, $3, $4)
		on conflict (dataset, task) do update set options = excluded.options, filter = excluded.filter`,
		t.d.Name, t.name, t.given, t.filter)
	return err
}

// Create is create_task.
func Create(c *pgcall.Call) error { return configureTask(c, true) }

// Set is set_task.
func Set(c *pgcall.Call) error { return configureTask(c, false) }

// Check is check_task.
func Check(c *pgcall.Call) error {
	_, err := taskFromArgs(c)
	return err
}

func configureTask(c *pgcall.Call, create bool) error {
	var options optionArgs
	var labelsFrom *string
	d, name, err := taskArgs(c, append(options.targets(), &labelsFrom)...)
	if err != nil {
		return err
	}
	t, exists, err := lockTask(d, name)
	switch {
	case err != nil:
		return err
	case create && exists:
		return fault.New(fault.Duplicate, "dataset %q already has a task %q", d.Name, name).
			WithHint("change it with %s, or choose another name",
				hint.Either("equivocal.set_task", "equivocal synthesize"))
	case !create && !exists:
		return noTask(d, name)
	}
	if err := t.configure(&options); err != nil {
		return err
	}
	// Some options can only be checked against the vocabulary.
	if err := t.withLearner(nil, func(*learning) error { return nil }); err != nil {
		return err
	}
	if err := t.store(); err != nil || labelsFrom == nil {
		return err
	}
	return t.copyLabels(*labelsFrom)
}

// Drop is drop_task.
func Drop(c *pgcall.Call) error {
	var dropLabels bool
	d, name, err := taskArgs(c, &dropLabels)
	if err != nil {
		return err
	}
	// A task whose stored options are no longer valid can still be dropped.
	if _, exists, err := lockTask(d, name); !exists {
		if err != nil {
			return err
		}
		return noTask(d, name)
	}
	labels, err := pgcall.Value[int](c,
		"select count(positive) from equivocal.labels where dataset = $1 and task = $2", d.Name, name)
	if err != nil {
		return err
	}
	if labels > 0 && !dropLabels {
		return fault.New(fault.InUse, "task %q has labels (%d)", name, labels).
			WithHint("to delete them too, add %s", hint.DropLabels())
	}
	if _, err := c.Exec("delete from equivocal.tasks where dataset = $1 and task = $2", d.Name, name); err != nil {
		return err
	}
	_ = c.RunRow(pgcall.Attempt|pgcall.Write, dropUnsaved, d.Name, name, 0) // a role of 0.1.0 may have no right to them
	return c.Context().Err()
}
