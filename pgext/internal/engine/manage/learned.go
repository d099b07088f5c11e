package manage

import (
	"cmp"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// CopyQuery is copy_query.
func CopyQuery(c *pgcall.Call) error {
	var text, to string
	var name *string
	var replace bool
	source, err := dataset.FromArgs(c, &text, &to, &name, &replace)
	if err != nil {
		return err
	}
	q, err := source.Parse(text)
	if err != nil {
		return err
	}
	if name == nil && q.Source == text {
		return fault.New(fault.BadValue, "a query that is not saved needs a name to be copied under").
			WithHint("give one with %s", hint.Either("name =>", "--name"))
	}
	target, err := dataset.Open(c, to)
	if err != nil {
		return err
	}
	description, err := pgcall.Value[*string](c, "select min(description) from equivocal.saved_queries where dataset = $1 and name = $2",
		source.Name, strings.TrimSpace(text))
	if err != nil {
		return err
	}
	return saveQuery(target, *cmp.Or(name, &text), q.Source, description, replace)
}

// dropLearned reports whether there was such a predicate. It refuses one that a saved query or a starter calls.
func dropLearned(d *dataset.Dataset, name string) (bool, error) {
	callers, err := pgcall.Value[[]string](d.Call, `select array(select c.name from equivocal.learned_predicates p,
		lateral (`+dataset.Callers+`) c where p.dataset = $1 and p.name = $2 order by 1)`, d.Name, name)
	if err != nil {
		return false, err
	}
	if len(callers) > 0 {
		return false, fault.New(fault.InUse, "saved queries or tasks' starters call the learned predicate %s: %s",
			name, fault.List(callers)).WithHint("drop or replace them first")
	}
	dropped, err := d.Call.Exec("delete from equivocal.learned_predicates where dataset = $1 and name = $2", d.Name, name)
	return dropped > 0, err
}
