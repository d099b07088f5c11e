package engine

import "equivocal/pgext/internal/pgcall"

func init() { pgcall.Register("predicates", predicates) }

func predicates(c *pgcall.Call) error {
	d, err := datasetFromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := d.catalog()
	if err != nil {
		return err
	}
	for _, o := range catalog.Offers() {
		if err := c.Return(o.Usage, string(o.Topic), o.Doc, orNull(o.Thresholds), o.Lacks == "", orNull(o.Lacks)); err != nil {
			return err
		}
	}
	return nil
}
