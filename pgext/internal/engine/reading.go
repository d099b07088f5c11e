package engine

import "equivocal/pgext/internal/pgcall"

func init() { pgcall.Register("read_query", readQuery) }

func readQuery(c *pgcall.Call) error {
	var text string
	var filter []byte
	d, err := datasetFromArgs(c, &text, &filter)
	if err != nil {
		return err
	}
	videos, err := d.chooseVideos(nil, filter)
	if err != nil {
		return err
	}
	bound, err := d.bindIn(text, videos)
	if err != nil {
		return err
	}
	catalog, err := d.catalogOf(videos)
	if err != nil {
		return err
	}
	steps, whole := catalog.English(bound.Query)
	return c.Return(bound.Query.Source, whole, steps)
}
