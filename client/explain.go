package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Check is one condition of a query, as the best attempt in a segment met it.
type Check struct {
	Step      int    // from 1
	Condition string // a predicate or other condition, or a Duration, Gap or Within
	Holds     *bool  // nil after the first that fails
	Objects   map[string]string
	// The frames are the step's run. In a step that fails, they are where its earlier conditions hold.
	FirstFrame, LastFrame *int
}

// ExplainSegment says how a segment holds a query's event, or which condition
// is the first that no objects meet together with those before it.
func (c *Client) ExplainSegment(ctx context.Context, dataset, query, segment string) ([]Check, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Check],
		"select step, condition, holds, objects, first_frame, last_frame from equivocal.explain($1, $2, $3)", dataset, query, segment)
}
