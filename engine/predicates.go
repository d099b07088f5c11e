package engine

import "equivocal/backend"

func init() { backend.Register("predicates", predicates) }

func predicates(c *backend.Call) error {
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
