package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Source says how a segment came to be labelled, which bears on what the label is evidence for.
type Source string

// The sources.
const (
	SourceExample Source = "example" // the user found it unprompted
	SourceAsked   Source = "asked"   // NextSegment gave it
	SourceResult  Source = "result"  // the user picked it from the results of a query or a sentence
)

// Label says whether a segment shows a task's event.
type Label struct {
	Segment  string
	Positive bool
	Source   Source   // "" is SourceAsked if NextSegment gave the segment, and else SourceExample
	Objects  []string // of a positive label: the ids of the objects involved, if they are known
}

// Label records or revises labels, all or none. It makes the task if need be.
func (c *Client) Label(ctx context.Context, dataset, task string, labels ...Label) error {
	stored := make([]StoredLabel, len(labels))
	for i, l := range labels {
		stored[i].Label = l
	}
	_, err := c.StoreLabels(ctx, dataset, task, stored)
	return err
}

// StoreLabels is Label for skips too, such as those that Labels lists. With an error it gives the index of the label at fault, or -1.
func (c *Client) StoreLabels(ctx context.Context, dataset, task string, labels []StoredLabel) (refused int, err error) {
	var batch pgx.Batch
	for _, l := range labels {
		if l.Skipped {
			batch.Queue("select equivocal.skip($1, $2, $3)", dataset, task, l.Segment)
		} else {
			batch.Queue("select equivocal.label($1, $2, $3, $4, nullif($5, ''), $6)", dataset, task, l.Segment, l.Positive, l.Source, l.Objects)
		}
	}
	results := c.pool.SendBatch(ctx, &batch)
	defer results.Close()
	for i := range labels {
		if _, err := results.Exec(); err != nil {
			return i, Explain(ctx, err)
		}
	}
	return -1, Explain(ctx, results.Close())
}

// Unlabel removes a segment's label, or its skip.
func (c *Client) Unlabel(ctx context.Context, dataset, task, segment string) error {
	return c.exec(ctx, "select equivocal.label($1, $2, $3, null)", dataset, task, segment)
}

// Skip keeps a task from asking about a segment again.
func (c *Client) Skip(ctx context.Context, dataset, task, segment string) error {
	return c.exec(ctx, "select equivocal.skip($1, $2, $3)", dataset, task, segment)
}

// StoredLabel is a label, or the mark of a segment that was skipped.
type StoredLabel struct {
	Label
	Skipped bool
}

// Labels lists a task's labels and skips in the order in which they were given.
func (c *Client) Labels(ctx context.Context, dataset, task string) ([]StoredLabel, error) {
	if err := c.exec(ctx, "select equivocal.check_task($1, $2)", dataset, task); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowToStructByPos[StoredLabel], `select segment, positive is true, source, objects, positive is null
		from equivocal.labels where dataset = $1 and task = $2 order by ordinal`, dataset, task)
}
