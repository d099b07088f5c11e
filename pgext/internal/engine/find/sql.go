package find

import (
	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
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
	lasting, err := d.Lasting(bound)
	if err != nil {
		return err
	}
	return c.Return(lasting.String())
}

// BindStanding is bind_standing. It leaves each video's needs to be checked when that video is matched.
func BindStanding(c *pgcall.Call) error {
	var text, earlier string
	d, err := dataset.FromArgs(c, &text, &earlier)
	if err != nil {
		return err
	}
	q, err := d.Parse(text)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(nil)
	if err != nil {
		return err
	}
	bound, err := match.Bind(q, catalog.Among())
	if err != nil && earlier != "" {
		// Deleting the last car makes Car unknown, which must not stop the query in other videos.
		bound, err = rebind(earlier, catalog.Among())
	}
	if err != nil {
		return err
	}
	return c.Return(bound.String())
}

func rebind(text string, catalog *predicate.Catalog) (*match.Bound, error) {
	bound, err := match.ParseBound(text)
	if err != nil {
		return nil, err
	}
	return bound.Rebind(catalog)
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
		sql, err := d.CompactSQL(bound, "")
		if err != nil {
			return err
		}
		return c.Return(sql)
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
