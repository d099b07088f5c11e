package client

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// SavedQuery is a query with a name, which every method that takes a query accepts in its place.
type SavedQuery struct {
	Name, Query, Description string
	SavedAt                  time.Time // set by the server
}

// SaveQuery checks a query against a dataset and keeps it. Unless replace is set,
// it refuses a name that another query has. An empty Description keeps the one that is there.
func (c *Client) SaveQuery(ctx context.Context, dataset string, q SavedQuery, replace bool) error {
	return c.exec(ctx, "select equivocal.save_query($1, $2, $3, nullif($4, ''), $5)", dataset, q.Name, q.Query, q.Description, replace)
}

// SavedQueries lists a dataset's saved queries by name.
func (c *Client) SavedQueries(ctx context.Context, dataset string) ([]SavedQuery, error) {
	if err := c.checkDataset(ctx, dataset); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowToStructByPos[SavedQuery],
		"select name, query, description, saved_at from equivocal.saved_queries where dataset = $1 order by name", dataset)
}

// DropQuery deletes a saved query.
func (c *Client) DropQuery(ctx context.Context, dataset, name string) error {
	return c.exec(ctx, "select equivocal.drop_query($1, $2)", dataset, name)
}

// CopyQuery saves a query in another dataset, with the learned predicates that it calls.
// The query may be the name of a saved one, which it keeps unless name is given.
func (c *Client) CopyQuery(ctx context.Context, dataset, query, toDataset, name string, replace bool) error {
	return c.exec(ctx, "select equivocal.copy_query($1, $2, $3, $4, $5)", dataset, query, toDataset, nilIfEmpty(name), replace)
}
