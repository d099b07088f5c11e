package engine

import (
	"errors"
	"strings"

	"equivocal/fault"
	"equivocal/internal/query"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("save_query", saveQuery)
	pgcall.Register("drop_query", dropQuery)
}

// parse reads a query, or the saved one that the text names. Every query that a user gives passes through here.
func (d *dataset) parse(text string) (*query.Query, error) {
	if name := strings.TrimSpace(text); query.CheckSavedName(name) == nil {
		err := d.call.QueryRow("select query from equivocal.saved_queries where dataset = $1 and name = $2", d.name, name).Scan(&text)
		if errors.Is(err, pgcall.ErrNoRows) {
			err = d.unknownQuery(name)
			if failure, ok := errors.AsType[*fault.Error](err); ok {
				failure.Hint += " (a query itself has parentheses, as in Near(a, b); a sentence goes to search)"
			}
		}
		if err != nil {
			return nil, err
		}
	}
	return query.Parse(text)
}

func (d *dataset) unknownQuery(name string) error {
	return notFound(d.call, "saved query", name, "select name from equivocal.saved_queries where dataset = $1 order by 1", d.name)
}

func saveQuery(c *pgcall.Call) error {
	var datasetName, name, text string
	var description *string
	var replace bool
	if err := c.Args(&datasetName, &name, &text, &description, &replace); err != nil {
		return err
	}
	name = strings.TrimSpace(name)
	if err := query.CheckSavedName(name); err != nil {
		return err
	}
	d, err := openDataset(c, datasetName)
	if err != nil {
		return err
	}
	bound, err := d.bind(text)
	if err != nil {
		return err
	}
	saved, err := c.Exec(`insert into equivocal.saved_queries as was (dataset, name, query, description) values ($1, $2, $3, coalesce($4, ''))
		on conflict (dataset, name) do update set query = $3, description = coalesce($4, was.description), saved_at = now()
		where $5 or was.query = $3`, d.name, name, strings.TrimSpace(bound.Query.Source), description, replace)
	if err == nil && saved == 0 {
		return fault.New(fault.Duplicate, "another query is saved as %q", name).WithHint(toReplace)
	}
	return err
}

const toReplace = "choose another name, or add --replace (in SQL, replace => true)"

func dropQuery(c *pgcall.Call) error {
	var name string
	d, err := datasetFromArgs(c, &name)
	if err != nil {
		return err
	}
	dropped, err := c.Exec("delete from equivocal.saved_queries where dataset = $1 and name = $2", d.name, strings.TrimSpace(name))
	if err == nil && dropped == 0 {
		return d.unknownQuery(name)
	}
	return err
}
