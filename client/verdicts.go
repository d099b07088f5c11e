package client

import (
	"context"
	"slices"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
)

// Review is what a person said of one event of one query.
type Review struct {
	Verdict string // one of VerdictWords
	Note    string
}

// VerdictWords say that an event is what was meant, that it is not, and that nobody has said.
func VerdictWords() []string { return []string{"yes", "no", "none"} }

// withVerdicts follows a call of find whose dataset and query are $1 and $2.
const withVerdicts = " left join equivocal.list_verdicts($1, $2) using (video, first_frame, last_frame, objects)"

func checkVerdicts(words []string) error {
	for _, word := range words {
		if !slices.Contains(VerdictWords(), word) {
			return fault.NotFound("verdict", word, VerdictWords())
		}
	}
	return nil
}

// ReviewChange revises a Review. What is nil stays as it is.
type ReviewChange struct{ Verdict, Note *string }

// Review gives a verdict or a note to an event that Find gave for the query.
func (c *Client) Review(ctx context.Context, dataset, query string, e Event, change ReviewChange) error {
	return c.exec(ctx, "select equivocal.review($1, $2, $3, $4, $5, coalesce($6::jsonb, '{}'), $7, $8)",
		dataset, query, e.Video, e.FirstFrame, e.LastFrame, e.Objects, change.Verdict, change.Note)
}

// VerdictCounts say how far the review of a query's events has come.
type VerdictCounts struct{ Events, Yes, No int }

// CountVerdicts counts a query's events, and those with each verdict.
func (c *Client) CountVerdicts(ctx context.Context, dataset, query string, in Selection) (VerdictCounts, error) {
	return one(ctx, c, pgx.RowToStructByPos[VerdictCounts], `
		select count(*), count(*) filter (where verdict = 'yes'), count(*) filter (where verdict = 'no')
		from equivocal.find($1, $2, $3, $4)`+withVerdicts, dataset, query, allIfNone(in.Videos), in.Filter)
}

// AddVerdicts gives a task the verdicts on a query's events as labels, and counts them. It makes the task if need be.
func (c *Client) AddVerdicts(ctx context.Context, dataset, task, query string) (int, error) {
	return value[int](ctx, c, "select equivocal.add_verdicts($1, $2, $3)", dataset, task, query)
}
