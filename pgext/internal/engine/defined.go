package engine

import (
	"slices"
	"strings"
	"unicode/utf8"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/sqlpredicate"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

func init() {
	pgcall.Register("define_predicate", definePredicate)
	pgcall.Register("drop_predicate", dropPredicate)
	pgcall.Register("refresh_predicates", refreshPredicates)
	pgcall.Register("outdated_predicates", outdatedPredicates)
}

func definePredicate(c *pgcall.Call) error {
	var datasetName, name, text string
	var replace bool
	if err := c.Args(&datasetName, &name, &text, &replace); err != nil {
		return err
	}
	d, err := lockDataset(c, datasetName)
	if err != nil {
		return err
	}
	replaced, err := d.checkPredicateName(name, replace)
	if err != nil {
		return err
	}
	def, err := readDefinition(c, name, text)
	if err != nil {
		return err
	}
	if _, err := c.Exec(deleteDefinition, d.name, replaced); err != nil {
		return err
	}
	_, err = c.Exec("insert into equivocal.defined_predicates (dataset, name, objects, expression, search_path) values ($1, $2, $3, $4, $5)",
		d.name, def.Name, def.Objects, def.Expression, def.searchPath)
	if err != nil {
		return err
	}
	done, err := d.refresh(everyDefinition)
	if err != nil {
		return err
	}
	return c.Return(def.Usage(), done.segments, done.holding[name])
}

const deleteDefinition = "delete from equivocal.defined_predicates where dataset = $1 and name = $2"

// lockDataset makes other writers of a dataset wait, and opens it for a change.
func lockDataset(c *pgcall.Call, name string) (*dataset, error) {
	if err := awaitTurn(c, name, toChange); err != nil {
		return nil, err
	}
	d, sharded, err := lookUpDataset(c, name)
	if err == nil {
		d.shared = false // the version is about to go
	}
	if err == nil && sharded {
		_, err = c.Exec("select equivocal_internal.check_shard_writer($1)", name)
	}
	return d, err
}

// checkPredicateName refuses a name that queries could not call, or that
// means something else in them. It returns the name of the predicate to replace, if any.
func (d *dataset) checkPredicateName(name string, replace bool) (string, error) {
	switch {
	case !query.IsName(name) || utf8.RuneCountInString(name) > sqlpredicate.MaxName:
		return "", fault.New(fault.BadValue, "invalid name %q for a predicate", name).
			WithHint("give a letter and then letters, digits or _, at most %d in all", sqlpredicate.MaxName)
	case predicate.Reserved(name):
		return "", fault.New(fault.Duplicate, "%q is a built-in name", name).WithHint("choose another")
	}
	definitions, err := d.definitions()
	if err != nil {
		return "", err
	}
	switch at := indexOfDefinition(definitions, name); {
	case at >= 0 && replace:
		return definitions[at].Name, nil
	case at >= 0:
		return "", fault.New(fault.Duplicate, "predicate %q is already defined", definitions[at].Name).WithHint(toReplace)
	case len(definitions) >= sqlpredicate.MaxPerDataset:
		return "", fault.New(fault.OverLimit, "dataset %q already has %d user-defined predicates", d.name, len(definitions)).WithHint("drop one")
	}
	var taken []string
	err = d.call.QueryRow(`select array(select distinct case name when $2 then value else name end
		from equivocal.facts where dataset = $1 and kind <> 'number')`, d.name, tracks.Class).Scan(&taken)
	if err == nil && slices.ContainsFunc(taken, func(other string) bool { return tracks.SameName(other, name) }) {
		err = fault.New(fault.Duplicate, "%q already names a class, attribute or relationship of the dataset", name).WithHint("choose another")
	}
	return "", err
}

// readDefinition checks an expression or a function's name as the caller, and finds how many objects it takes.
func readDefinition(c *pgcall.Call, name, text string) (def definition, err error) {
	if strings.TrimSpace(text) == "" || len(text) > sqlpredicate.MaxExpression {
		return def, fault.New(fault.BadValue, "a definition must have 1 to %d bytes", sqlpredicate.MaxExpression).
			WithHint("give an expression such as a.width > 2 * b.width, or the name of a function")
	}
	err = c.RunRow(pgcall.AsCaller, "select pg_catalog.current_schemas(false)::pg_catalog.text[]").Scan(&def.searchPath)
	if err == nil {
		err = c.QueryRow("select oid::bigint from pg_roles where rolname = current_user").Scan(&def.ownerID)
	}
	if err != nil {
		return def, err
	}
	def.searchPath = slices.DeleteFunc(def.searchPath, func(schema string) bool { return strings.HasPrefix(schema, "pg_temp_") })
	var failures []error
	for _, def.Predicate = range sqlpredicate.Readings(name, text) {
		err := sqlpredicate.Check(def.Predicate, def.runner(c))
		if err == nil {
			return def, nil
		}
		failures = append(failures, err)
	}
	return def, sqlpredicate.Likeliest(failures)
}

func dropPredicate(c *pgcall.Call) error {
	var datasetName, name string
	if err := c.Args(&datasetName, &name); err != nil {
		return err
	}
	d, err := lockDataset(c, datasetName)
	if err != nil {
		return err
	}
	definitions, err := d.definitions()
	if err != nil {
		return err
	}
	at := indexOfDefinition(definitions, name)
	if at < 0 {
		return notFound(c, "user-defined predicate", name, "select name from equivocal.defined_predicates where dataset = $1 order by 1", d.name)
	}
	if _, err := c.Exec(deleteDefinition, d.name, definitions[at].Name); err != nil {
		return err
	}
	_, err = d.refresh(noDefinition) // so that another predicate's failure cannot keep this one from going
	return err
}

func refreshPredicates(c *pgcall.Call) error {
	var name string
	if err := c.Args(&name); err != nil {
		return err
	}
	d, err := lockDataset(c, name)
	if err != nil {
		return err
	}
	done, err := d.refresh(everyDefinition)
	if err != nil {
		return err
	}
	return c.Return(done.segments)
}

func outdatedPredicates(c *pgcall.Call) error {
	d, err := datasetFromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := d.catalog()
	for i := 0; err == nil && i < len(catalog.Outdated); i++ {
		err = c.Return(catalog.Outdated[i])
	}
	return err
}
