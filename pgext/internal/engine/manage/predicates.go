package manage

import (
	"slices"
	"strings"
	"unicode/utf8"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/sqlpredicate"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// DefinePredicate is define_predicate.
func DefinePredicate(c *pgcall.Call) error {
	var datasetName, name, text string
	var replace, anyKeys bool
	if err := c.Args(&datasetName, &name, &text, &replace, &anyKeys); err != nil {
		return err
	}
	d, err := dataset.OpenUnchecked(c, datasetName)
	if err != nil {
		return err
	}
	replaced, err := checkPredicateName(d, name, replace)
	if err != nil {
		return err
	}
	def, err := readDefinition(c, name, text)
	if err != nil {
		return err
	}
	if !anyKeys {
		if err := d.CheckKeys(def); err != nil {
			return err
		}
	}
	if _, err := c.Exec(deleteDefinition, d.Name, replaced); err != nil {
		return err
	}
	_, err = c.Exec(`insert into equivocal.defined_predicates (dataset, name, objects, expression, search_path)
		values ($1, $2, $3, $4, $5)`, d.Name, def.Name, def.Objects, def.Expression, def.SearchPath)
	if err != nil {
		return err
	}
	done, err := refresh(d, everyDefinition)
	if err != nil {
		return err
	}
	return c.Return(def.Usage(), done.segments, done.holding[name])
}

const deleteDefinition = "delete from equivocal.defined_predicates where dataset = $1 and name = $2"

// checkPredicateName refuses a name that queries could not call, or that
// means something else in them. It returns the name of the predicate to replace, if any.
func checkPredicateName(d *dataset.Dataset, name string, replace bool) (string, error) {
	switch {
	case !query.IsName(name) || utf8.RuneCountInString(name) > sqlpredicate.MaxName:
		return "", fault.New(fault.BadValue, "invalid name %q for a predicate", name).
			WithHint("give a letter and then letters, digits or _, at most %d in all", sqlpredicate.MaxName)
	case predicate.Reserved(name):
		return "", fault.New(fault.Duplicate, "%q is a built-in name", name).WithHint("choose another")
	}
	definitions, err := d.Definitions()
	if err != nil {
		return "", err
	}
	switch at := indexOfDefinition(definitions, name); {
	case at >= 0 && replace:
		return definitions[at].Name, nil
	case at >= 0:
		return "", fault.New(fault.Duplicate, "predicate %q is already defined", definitions[at].Name).
			WithHint("%s", toReplace())
	case len(definitions) >= sqlpredicate.MaxPerDataset:
		return "", fault.New(fault.OverLimit,
			"dataset %q already has %d user-defined predicates", d.Name, len(definitions)).
			WithHint("drop one")
	}
	taken, err := pgcall.Value[[]string](d.Call, `
		select array(select distinct case name when $2 then value else name end
		from equivocal_internal.visible_facts($1) where kind <> 'number')`, d.Name, tracks.Class)
	if err != nil {
		return "", err
	}
	if slices.ContainsFunc(taken, func(other string) bool { return tracks.SameName(other, name) }) {
		return "", fault.New(fault.Duplicate,
			"%q already names a class, attribute or relationship of the dataset", name).
			WithHint("choose another")
	}
	return "", nil
}

// readDefinition checks an expression or a function's name as the caller, and finds how many objects it takes.
func readDefinition(c *pgcall.Call, name, text string) (def dataset.Definition, err error) {
	if strings.TrimSpace(text) == "" || len(text) > sqlpredicate.MaxExpression {
		return def, fault.New(fault.BadValue, "a definition must have 1 to %d bytes", sqlpredicate.MaxExpression).
			WithHint("give an expression such as a.width > 2 * b.width, or the name of a function")
	}
	err = c.RunRow(pgcall.AsCaller, "select pg_catalog.current_schemas(false)::pg_catalog.text[]").Scan(&def.SearchPath)
	if err != nil {
		return def, err
	}
	err = c.QueryRow("select oid::bigint from pg_roles where rolname = current_user").Scan(&def.OwnerID)
	if err != nil {
		return def, err
	}
	def.SearchPath = slices.DeleteFunc(def.SearchPath, func(schema string) bool {
		return strings.HasPrefix(schema, "pg_temp_")
	})
	var failures []error
	for _, def.Predicate = range sqlpredicate.Readings(name, text) {
		err := sqlpredicate.Check(def.Predicate, def.Runner(c))
		if err == nil {
			return def, nil
		}
		failures = append(failures, err)
	}
	return def, sqlpredicate.Likeliest(failures)
}

// DropPredicate is drop_predicate.
func DropPredicate(c *pgcall.Call) error {
	var datasetName, name string
	if err := c.Args(&datasetName, &name); err != nil {
		return err
	}
	d, err := dataset.OpenUnchecked(c, datasetName)
	if err != nil {
		return err
	}
	definitions, err := d.Definitions()
	if err != nil {
		return err
	}
	at := indexOfDefinition(definitions, name)
	if at < 0 {
		if dropped, err := dropLearned(d, name); dropped || err != nil {
			return err
		}
		return d.NotFound("user-defined predicate", name,
			"select name from equivocal.defined_predicates where dataset = $1 order by 1")
	}
	if _, err := c.Exec(deleteDefinition, d.Name, definitions[at].Name); err != nil {
		return err
	}
	_, err = refresh(d, noDefinition) // so that another predicate's failure cannot keep this one from going
	return err
}

// RefreshPredicates is refresh_predicates.
func RefreshPredicates(c *pgcall.Call) error {
	var name string
	if err := c.Args(&name); err != nil {
		return err
	}
	d, err := dataset.OpenUnchecked(c, name)
	if err != nil {
		return err
	}
	done, err := refresh(d, everyDefinition)
	if err != nil {
		return err
	}
	return c.Return(done.segments)
}

// OutdatedPredicates is outdated_predicates.
func OutdatedPredicates(c *pgcall.Call) error {
	d, err := dataset.FromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(nil)
	if err != nil {
		return err
	}
	return dataset.YieldEach(catalog.Outdated, func(name string) error { return c.Return(name) })
}

func indexOfDefinition(definitions []dataset.Definition, name string) int {
	return slices.IndexFunc(definitions, func(def dataset.Definition) bool { return tracks.SameName(def.Name, name) })
}
