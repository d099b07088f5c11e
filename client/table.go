package client

import "context"

// Table is your own table, view or query with one row for each box. A zero field is unknown.
type Table struct {
	Rows          string
	Width, Height int
	FPS           float64
	// KeepIDs has Load take each id as one object.
	KeepIDs bool
}

// TableSQL returns relational SQL that lists the videos of a table which hold a query's event.
func (c *Client) TableSQL(ctx context.Context, table Table, query string) (string, error) {
	return value[string](ctx, c, "select equivocal.table_sql($1, $2, nullif($3, 0), nullif($4, 0), nullif($5::float8, 0))",
		table.Rows, query, table.Width, table.Height, table.FPS)
}

// Load imports a table from within the server, as Import would the same rows in a file.
// Of the options it uses Segment and DropLabels.
func (c *Client) Load(ctx context.Context, dataset string, table Table, options ImportOptions) (s ImportSummary, err error) {
	err = c.pool.QueryRow(ctx, `select videos, segments, objects, boxes, replaced, labels_dropped
		from equivocal.load($1, $2, nullif($3, 0), nullif($4, 0), nullif($5::float8, 0), $6,
			drop_labels => $7, keep_ids => $8)`,
		dataset, table.Rows, table.Width, table.Height, table.FPS, options.Segment, options.DropLabels, table.KeepIDs).
		Scan(&s.Videos, &s.Segments, &s.Objects, &s.Boxes, &s.Replaced, &s.LabelsDropped)
	return s, Explain(ctx, err)
}
