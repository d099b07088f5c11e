package engine

import (
	"slices"

	"equivocal/backend"
	"equivocal/fault"
	"equivocal/sqlgen"
)

func init() {
	backend.Register("bind", bindQuery)
	backend.Register("query_sql", querySQL)
}

func bindQuery(c *backend.Call) error {
	var name, text string
	if err := c.Args(&name, &text); err != nil {
		return err
	}
	d, err := openDataset(c, name)
	if err != nil {
		return err
	}
	bound, err := d.bind(text)
	if err != nil {
		return err
	}
	return c.Return(bound.String())
}

func querySQL(c *backend.Call) error {
	var name, text, form string
	if err := c.Args(&name, &text, &form); err != nil {
		return err
	}
	if forms := []string{"compact", "relational"}; !slices.Contains(forms, form) {
		return fault.NotFound("form", form, forms)
	}
	d, err := openDataset(c, name)
	if err != nil {
		return err
	}
	bound, err := d.bind(text)
	if err != nil {
		return err
	}
	if form == "compact" {
		return c.Return(sqlgen.Compact(name, bound.String()))
	}
	catalog, err := d.catalog()
	if err != nil {
		return err
	}
	sql, err := sqlgen.Relational(bound.Query, catalog)
	if err != nil {
		return err
	}
	return c.Return(sql)
}
