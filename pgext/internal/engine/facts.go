package engine

import (
	"cmp"
	"maps"
	"slices"

	"equivocal/internal/ingest/facts"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

func init() {
	pgcall.Register("add_attributes", changeFacts(facts.AddingAttributes))
	pgcall.Register("remove_attributes", changeFacts(facts.RemovingAttributes))
	pgcall.Register("add_relationships", changeFacts(facts.AddingRelationships))
	pgcall.Register("remove_relationships", changeFacts(facts.RemovingRelationships))
}

func changeFacts(change facts.Change) pgcall.Handler {
	return func(c *pgcall.Call) error {
		var source string
		d, err := datasetFromArgs(c, &source)
		if err != nil {
			return err
		}
		rows, err := d.readFactRows(change, source)
		if err != nil {
			return err
		}
		if rows == nil {
			return c.Return(0)
		}
		var videos []string
		if rows.ByVideo[""] == nil {
			videos = slices.Sorted(maps.Keys(rows.ByVideo))
		}
		total := 0
		_, err = rewrite(c, d.name, videos, store.Options{}, func(v *tracks.Video) error {
			touched, err := change.Apply(v, cmp.Or(rows.ByVideo[v.Name], rows.ByVideo[""]))
			total += touched
			return err
		})
		if err != nil {
			return err
		}
		return c.Return(total)
	}
}

// readFactRows reads the user's table, view or query. It returns nil if that is empty.
func (d *dataset) readFactRows(change facts.Change, text string) (rows *facts.Rows, err error) {
	source, err := userRows(d.call, text)
	if err != nil {
		return nil, err
	}
	for row, err := range d.call.Run(pgcall.AsCaller|pgcall.AsText, source.sql) {
		if err != nil {
			return nil, err
		}
		cells := make([]string, len(row.Columns))
		if rows == nil {
			for i, column := range row.Columns {
				cells[i] = column.Name
			}
			if rows, err = facts.NewRows(change, cells); err != nil {
				return nil, err
			}
		}
		for i, value := range row.Values {
			cells[i] = string(value)
		}
		if err := rows.Add(cells); err != nil {
			return nil, err
		}
		if rows.Bytes > d.call.Memory {
			return nil, overMemory(d.call, "the rows of %s", source.name())
		}
	}
	return rows, nil
}
