package argument

import (
	"cmp"
	"regexp"
	"strings"
	"sync"

	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// Rows is the user's own table, view or query. It is read with the caller's search path.
type Rows struct {
	SQL      string // a query
	Relation string // its name, if it is a table or view
	Origin   string // then also its name with its schema, as a video's Source
}

var relationName = sync.OnceValue(func() *regexp.Regexp {
	const identifier = `([\pL_][\pL\pN_$]*|"([^"]|"")+")`
	return regexp.MustCompile(`^` + identifier + `(\.` + identifier + `){0,2}$`)
})

// ParseRows tells a name from a query.
func ParseRows(c *pgcall.Call, text string) (Rows, error) {
	text = strings.TrimRight(strings.TrimSpace(text), "; \t\r\n")
	if text != "" && !relationName().MatchString(text) {
		return Rows{SQL: text}, nil
	}
	var name, qualified string
	err := c.RunRow(pgcall.AsCaller|pgcall.AsText, `select r, (pg_catalog.pg_identify_object(
		'pg_catalog.pg_class'::pg_catalog.regclass, r, 0)).identity from (select $1::pg_catalog.regclass) r (r)`,
		text).Scan(&name, &qualified)
	return Rows{SQL: "SELECT * FROM " + name, Relation: name, Origin: tracks.TableSource + qualified}, err
}

// Name is what messages call the rows.
func (r Rows) Name() string { return cmp.Or(r.Relation, "the query") }

// From is the rows as they would stand in a FROM clause. The line break ends any comment.
func (r Rows) From() string { return cmp.Or(r.Relation, "("+r.SQL+"\n)") }
