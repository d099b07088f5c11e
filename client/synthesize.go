package client

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/frameset"
	"equivocal/tracks"
)

const nextSegment = "select coalesce(equivocal.next_segment($1, $2), '')"

// NextSegment returns the segment to label next, or "" when the budget is spent or none is left.
func (c *Client) NextSegment(ctx context.Context, dataset, task string) (string, error) {
	return value[string](ctx, c, nextSegment, dataset, task)
}

// EventMark says who and when.
type EventMark struct {
	Objects []string // in the order of their roles
	Frames  []tracks.Span
}

// ProposeMarks guesses who and when, if a segment shows a task's event. The likeliest comes first, and there may be none.
func (c *Client) ProposeMarks(ctx context.Context, dataset, task, segment string) ([]EventMark, error) {
	return collect(ctx, c, func(row pgx.CollectableRow) (mark EventMark, err error) {
		var frames frameset.Multirange
		err = row.Scan(&mark.Objects, &frames)
		mark.Frames = frameset.FromMultirange(frames)
		return mark, err
	}, "select objects, frames from equivocal.propose_marks($1, $2, $3)", dataset, task, segment)
}

// Answer is a learned query.
type Answer struct {
	Rank    int
	Query   string
	Score   float64 // higher is better; docs/synthesis.md says what it is for each method
	SQL     string  // gives the segments that hold the event
	Reading string  // in plain English
	LabelF1 float64
	// Explains is false, in every answer, when no query explains the labels. The answers are then only the closest fits.
	Explains bool
}

const answerColumns = "rank, query, score, sql, reading, label_f1, explains"

// Synthesize returns the best queries for a task's labels so far, the best first.
func (c *Client) Synthesize(ctx context.Context, dataset, task string) ([]Answer, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Answer], "select "+answerColumns+" from equivocal.synthesize($1, $2)", dataset, task)
}

// SynthesizeFrom is Synthesize for examples that are not stored.
func (c *Client) SynthesizeFrom(ctx context.Context, dataset string, positives, negatives []string, options TaskOptions) ([]Answer, error) {
	sql, args := options.call("synthesize", dataset, positives, negatives)
	return collect(ctx, c, pgx.RowToStructByPos[Answer], "select "+answerColumns+" from "+sql, args...)
}

// Status is how far a task has come.
type Status string

// The statuses.
const (
	NeedsPositive Status = "needs_positive" // it has neither a positive label nor a starter
	Learning      Status = "learning"
	Settled       Status = "settled"     // more labels are unlikely to help
	Unexplained   Status = "unexplained" // no query explains the labels
)

// Progress is what a task has learned so far.
type Progress struct {
	Status                        Status
	Positives, Negatives, Skipped int
	Budget                        int    // 0 if none was set
	Query, Reading                string // "" unless the status is Learning or Settled
	LabelF1                       float64
	Confidence                    float64 // an estimate of the query's F1 on the segments without labels
	Advice                        string  // what to do next
	Doubts                        []Doubt
	Answers                       []Answer // the query and its alternatives; when Unexplained, the closest fits
	// ConfidenceLow and ConfidenceHigh are a range in which that F1 lies, four times in five.
	ConfidenceLow, ConfidenceHigh float64
	History                       []Estimate // from the fewest labels on
}

// Estimate is the Confidence that so many labels gave.
type Estimate struct {
	Labels     int
	Confidence float64
}

// Doubt is a label that is probably a mistake.
type Doubt struct {
	Segment  string
	Positive bool
	Source   Source
	Chance   float64 // that it is wrong
}

// Progress returns a task's status, its doubted labels and at most so many answers. The server learns only once for them all.
func (c *Client) Progress(ctx context.Context, dataset, task string, answers int) (Progress, error) {
	return one(ctx, c, pgx.RowToStructByPos[Progress], `
		select status, positives, negatives, skipped, coalesce(budget, 0), coalesce(query, ''), coalesce(reading, ''),
			coalesce(label_f1, 0), confidence, advice,
			case when doubted > 0 then (select jsonb_agg(d) from equivocal.doubted_labels($1, $2) d) end,
			case when $3 > 0 and status <> 'needs_positive' then (select jsonb_agg(a) from (
				select rank, query, score, sql, reading, label_f1 as labelf1, explains from equivocal.synthesize($1, $2) limit $3) a) end,
			confidence_low, confidence_high, (select jsonb_agg(h) from equivocal.task_history($1, $2) h)
		from equivocal.task_status($1, $2)`, dataset, task, answers)
}

// Probability is the chance that a segment shows a task's event.
type Probability struct {
	Segment     string
	Probability float64
}

// Probabilities returns one for each segment named, or for all of a task's if none is, in order of video and time.
func (c *Client) Probabilities(ctx context.Context, dataset, task string, segments ...string) ([]Probability, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Probability],
		"select segment, probability from equivocal.segment_probabilities($1, $2, $3)", dataset, task, allIfNone(segments))
}
