package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Event is one occurrence of a query, in its video's own frame numbers.
type Event struct {
	Video                 string
	FirstFrame, LastFrame int
	Objects               map[string]string // each variable's object id
	Steps                 [][2]int          // the first and last frame of each step's whole run
}

// Find returns a query's events, in order of video and time. Naming videos limits it to those.
func (c *Client) Find(ctx context.Context, dataset, query string, videos ...string) ([]Event, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Event],
		"select video, first_frame, last_frame, objects, steps from equivocal.find($1, $2, videos => $3)", dataset, query, allIfNone(videos))
}

// FindSegments returns the names of the segments that hold a query's event. Naming videos limits it to those.
func (c *Client) FindSegments(ctx context.Context, dataset, query string, videos ...string) ([]string, error) {
	return collect(ctx, c, pgx.RowTo[string], "select segment from equivocal.find_segments($1, $2, videos => $3)", dataset, query, allIfNone(videos))
}

func allIfNone(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return names
}

// Form is a way to write a query as SQL.
type Form string

// The forms.
const (
	Compact    Form = "compact"    // around segment_match
	Relational Form = "relational" // joins over one row for each box
)

// SQL returns a statement that gives what FindSegments does.
func (c *Client) SQL(ctx context.Context, dataset, query string, form Form) (string, error) {
	return value[string](ctx, c, "select equivocal.query_sql($1, $2, $3)", dataset, query, form)
}
