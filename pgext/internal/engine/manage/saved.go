package manage

import (
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/query"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// SaveQuery is save_query.
func SaveQuery(c *pgcall.Call) error {
	var datasetName, name, text string
	var description *string
	var replace bool
	if err := c.Args(&datasetName, &name, &text, &description, &replace); err != nil {
		return err
	}
	d, err := dataset.Open(c, datasetName)
	if err != nil {
		return err
	}
	return saveQuery(d, name, text, description, replace)
}

func saveQuery(d *dataset.Dataset, name, text string, description *string, replace bool) error {
	name = strings.TrimSpace(name)
	if err := query.CheckSavedName(name); err != nil {
		return err
	}
	bound, err := d.Bind(text, nil)
	if err != nil {
		return err
	}
	if err := d.AdoptLearned(bound); err != nil {
		return err
	}
	saved, err := d.Call.Exec(`insert into equivocal.saved_queries as was (dataset, name, query, description)
		values ($1, $2, $3, coalesce($4, '')) on conflict (dataset, name)
		do update set query = $3, description = coalesce($4, was.description), saved_at = now()
		where $5 or was.query = $3`, d.Name, name, strings.TrimSpace(bound.Query.Source), description, replace)
	if err != nil || saved > 0 {
		return err
	}
	return fault.New(fault.Duplicate, "another query is saved as %q", name).WithHint("%s", toReplace())
}

func toReplace() string { return "choose another name, or add " + hint.Replace() }

// DropQuery is drop_query.
func DropQuery(c *pgcall.Call) error {
	var name string
	d, err := dataset.FromArgs(c, &name)
	if err != nil {
		return err
	}
	dropped, err := c.Exec("delete from equivocal.saved_queries where dataset = $1 and name = $2",
		d.Name, strings.TrimSpace(name))
	if err != nil || dropped > 0 {
		return err
	}
	return d.UnknownQuery(name)
}
