package client

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/frameset"
	"equivocal/tracks"
)

// Source says how a segment came to be labelled, which bears on what the label is evidence for.
type Source string

// The sources.
const (
	SourceExample Source = "example" // the user found it unprompted
	SourceAsked   Source = "asked"   // NextSegment gave it
	SourceResult  Source = "result"  // the user picked it from the results of a query or a sentence
)

// Label says whether a segment, or some of its objects and frames, shows a task's event.
type Label struct {
	Segment  string
	Positive bool
	Source   Source   // "" is SourceAsked if NextSegment gave the segment, and else SourceExample
	Objects  []string // the ids of those involved, in the order of their roles, if they are known
	// Frames are those in which it happens, if they are known. A no with objects or frames covers only those.
	Frames []tracks.Span
}

// statement gives the label, or takes it back if positive is nil.
func (l Label) statement(dataset, task string, positive *bool) (sql string, args []any) {
	frames := frameset.Set(l.Frames).Multirange()
	return "select equivocal.label($1, $2, $3, $4, nullif($5, ''), $6, $7)",
		[]any{dataset, task, l.Segment, positive, l.Source, l.Objects, frames}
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

// StoreLabels is Label for skips too, such as those that Labels lists.
// With an error it gives the index of the label at fault, or -1.
func (c *Client) StoreLabels(ctx context.Context, dataset, task string, labels []StoredLabel) (refused int, err error) {
	var batch pgx.Batch
	for _, l := range labels {
		if l.Elsewhere {
			batch.Queue(addLabelRows, dataset, task, []LabelRow{l.Row()}, "", false)
		} else if l.Skipped {
			batch.Queue("select equivocal.skip($1, $2, $3)", dataset, task, l.Segment)
		} else {
			sql, args := l.statement(dataset, task, &l.Positive)
			batch.Queue(sql, args...)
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

// Unlabel removes a segment's labels, or its skip.
func (c *Client) Unlabel(ctx context.Context, dataset, task, segment string) error {
	return c.UnlabelEvent(ctx, dataset, task, Label{Segment: segment})
}

// UnlabelEvent takes back only what was said of the objects and frames of a label.
func (c *Client) UnlabelEvent(ctx context.Context, dataset, task string, event Label) error {
	sql, args := event.statement(dataset, task, nil)
	return c.exec(ctx, sql, args...)
}

// Skip keeps a task from asking about a segment again.
func (c *Client) Skip(ctx context.Context, dataset, task, segment string) error {
	return c.exec(ctx, "select equivocal.skip($1, $2, $3)", dataset, task, segment)
}

// StoredLabel is a label, or the mark of a segment that was skipped.
type StoredLabel struct {
	Label
	Skipped bool
	// Video and Span are where it was given, whatever the segments now are. Span is nil for what was scored elsewhere.
	Video string
	Span  *tracks.Span
	// Elsewhere says that it was not given on Segment as that now is: it is a bout, or the video was cut anew.
	Elsewhere bool
}

// Row is the label as AddLabels takes it.
func (l StoredLabel) Row() LabelRow {
	row := LabelRow{Segment: l.Segment, Verdict: VerdictNo, Source: string(l.Source), Objects: l.Objects, Frames: l.Frames}
	if l.Skipped {
		row.Verdict = VerdictSkip
	} else if l.Positive {
		row.Verdict = VerdictYes
	}
	if l.Elsewhere {
		row.Segment, row.Video, row.Span = "", l.Video, l.Span
	}
	return row
}

// Labels lists a task's labels and skips in the order in which they were given.
func (c *Client) Labels(ctx context.Context, dataset, task string) ([]StoredLabel, error) {
	if err := c.exec(ctx, "select equivocal.check_task($1, $2)", dataset, task); err != nil {
		return nil, err
	}
	return collect(ctx, c, scanLabel, `select segment, positive is true, source, objects, frames, positive is null,
			coalesce(video, ''), multirange(span),
			video is not null and (span = (select p.span from equivocal_internal.segment_place($1, segment) p)) is not true
		from equivocal_internal.placed_labels($1, $2) order by ordinal`, dataset, task)
}

func scanLabel(row pgx.CollectableRow) (l StoredLabel, err error) {
	var frames, span frameset.Multirange
	err = row.Scan(&l.Segment, &l.Positive, &l.Source, &l.Objects, &frames, &l.Skipped, &l.Video, &span, &l.Elsewhere)
	l.Frames = frameset.FromMultirange(frames)
	if given := frameset.FromMultirange(span); len(given) > 0 {
		l.Span = &given[0]
	}
	return l, err
}
