package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Reading is a query in plain English.
type Reading struct {
	Query string // as it is written, also if it was given by its saved name
	Whole string
	Steps []string
}

// ReadQuery checks a query against the videos that pass a filter, and reads it aloud. It matches nothing, so it is quick.
func (c *Client) ReadQuery(ctx context.Context, dataset, query string, filter Filter) (Reading, error) {
	return one(ctx, c, pgx.RowToStructByPos[Reading], "select written, reading, steps from equivocal.read_query($1, $2, $3)", dataset, query, filter)
}
