package find

import (
	"equivocal/fault"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/sqlgen"
)

// Bind is bind.
func Bind(c *pgcall.Call) error {
	var text string
	d, err := dataset.FromArgs(c, &text)
	if err != nil {
		return err
	}
	bound, err := d.Bind(text, nil)
	if err != nil {
		return err
	}
	return c.Return(bound.String())
}

// QuerySQL is query_sql.
func QuerySQL(c *pgcall.Call) error {
	var text, form string
	d, err := dataset.FromArgs(c, &text, &form)
	if err != nil {
		return err
	}
	bound, err := d.Bind(text, nil)
	if err != nil {
		return err
	}
	switch form {
	case "compact":
		return c.Return(sqlgen.Compact(d.Name, bound.String()))
	case "relational":
		catalog, err := d.Catalog(nil)
		if err != nil {
			return err
		}
		sql, err := sqlgen.Relational(bound.Query, catalog)
		if err != nil {
			return err
		}
		return c.Return(sql)
	}
	return fault.NotFound("form", form, []string{"compact", "relational"})
}
