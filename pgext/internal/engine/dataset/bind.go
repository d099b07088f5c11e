package dataset

import (
	"errors"
	"strings"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/query"
	"equivocal/pgext/internal/pgcall"
)

// Parse reads a query, or the saved one that the text names. Every query that a user gives passes through here.
func (d *Dataset) Parse(text string) (*query.Query, error) {
	name := strings.TrimSpace(text)
	if query.CheckSavedName(name) != nil {
		return query.Parse(text)
	}
	saved, err := pgcall.Value[string](d.Call,
		"select query from equivocal.saved_queries where dataset = $1 and name = $2", d.Name, name)
	if errors.Is(err, pgcall.ErrNoRows) {
		err = d.UnknownQuery(name)
		if failure, ok := errors.AsType[*fault.Error](err); ok {
			failure.Hint += " (a query itself has parentheses, as in Near(a, b); a sentence goes to search)"
		}
	}
	if err != nil {
		return nil, err
	}
	return query.Parse(saved)
}

// UnknownQuery is the error for a name under which no query is saved.
func (d *Dataset) UnknownQuery(name string) error {
	return d.NotFound("saved query", name, "select name from equivocal.saved_queries where dataset = $1 order by 1")
}

// Bind parses a query and checks it against some of the dataset's videos, or all if videos is nil.
func (d *Dataset) Bind(text string, videos []string) (*match.Bound, error) {
	q, err := d.Parse(text)
	if err != nil {
		return nil, err
	}
	catalog, err := d.Catalog(videos)
	if err != nil {
		return nil, err
	}
	return match.Bind(q, catalog)
}
