package engine

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

func init() {
	pgcall.Register("bind", bindQuery)
	pgcall.Register("query_sql", querySQL)
}

// boundFromArgs reads the leading arguments dataset and query, and any that follow.
func boundFromArgs(c *pgcall.Call, more ...any) (*dataset, *match.Bound, error) {
	var text string
	d, err := datasetFromArgs(c, append([]any{&text}, more...)...)
	if err != nil {
		return nil, nil, err
	}
	bound, err := d.bind(text)
	return d, bound, err
}

func bindQuery(c *pgcall.Call) error {
	_, bound, err := boundFromArgs(c)
	if err != nil {
		return err
	}
	return c.Return(bound.String())
}

func querySQL(c *pgcall.Call) error {
	var form string
	d, bound, err := boundFromArgs(c, &form)
	if err != nil {
		return err
	}
	if forms := []string{"compact", "relational"}; !slices.Contains(forms, form) {
		return fault.NotFound("form", form, forms)
	}
	if form == "compact" {
		return c.Return(sqlgen.Compact(d.name, bound.String()))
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
