package find

import (
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// ReadQuery is read_query.
func ReadQuery(c *pgcall.Call) error {
	var text string
	var filter []byte
	d, err := dataset.FromArgs(c, &text, &filter)
	if err != nil {
		return err
	}
	videos, err := d.ChooseVideos(nil, filter)
	if err != nil {
		return err
	}
	bound, err := d.Bind(text, videos)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(videos)
	if err != nil {
		return err
	}
	steps, whole := catalog.English(bound.Query)
	return c.Return(bound.Query.Source, whole, steps)
}

// Predicates is predicates.
func Predicates(c *pgcall.Call) error {
	d, err := dataset.FromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(nil)
	if err != nil {
		return err
	}
	for _, o := range catalog.Offers() {
		err := c.Return(o.Usage, string(o.Topic), o.Doc,
			pgcall.OrNull(o.Thresholds), o.Lacks == "", pgcall.OrNull(o.Lacks))
		if err != nil {
			return err
		}
	}
	return nil
}
