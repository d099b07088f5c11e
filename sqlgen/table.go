package sqlgen

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Table is a user's own relation with one row for each box.
type Table struct {
	From string // as it would stand in a FROM clause, without an alias
	// The names of its columns.
	Video, Frame, Object, X1, Y1, X2, Y2 string
	Attributes                           map[string]string // by attribute key, as tracks.Fold gives it

	Width, Height int
	FPS           float64
}

// OverTable returns SQL that lists the videos of a user's own table which hold the event.
// The catalog says what the table offers.
func OverTable(q *query.Query, catalog *predicate.Catalog, table Table) (string, error) {
	columns := []string{Identifier(table.Video) + " AS video", Identifier(table.Frame) + " AS frame", Identifier(table.Object) + " AS object"}
	for i, corner := range []string{table.X1, table.Y1, table.X2, table.Y2} {
		columns = append(columns, fmt.Sprintf("%s::float8 AS %c%d", Identifier(corner), "xy"[i%2], i/2+1))
	}
	var keys []string
	p := plan{query: q, catalog: catalog, key: "video", width: fmt.Sprint(table.Width), height: fmt.Sprint(table.Height), fps: fmt.Sprint(table.FPS)}
	p.stored = func(t *predicate.Test, rows []string) string {
		key := tracks.Fold(t.Texts[0])
		if !slices.Contains(keys, key) {
			keys = append(keys, key)
			columns = append(columns, fmt.Sprintf("%s::text AS attribute_%d", Identifier(table.Attributes[key]), len(keys)))
		}
		return fmt.Sprintf("%s.attribute_%d IN (%s)", rows[0], slices.Index(keys, key)+1, literals(spellings(catalog.Attributes[key], t.Texts[1])))
	}
	steps, err := p.steps()
	if err != nil {
		return "", err
	}
	// Not passed through indent, which would change any of the user's names and strings that span lines.
	boxes := fmt.Sprintf("  SELECT %s\n  FROM %s source", strings.Join(columns, ", "), table.From)
	return fmt.Sprintf("WITH boxes AS NOT MATERIALIZED (\n%s\n), %s\nSELECT DISTINCT video FROM step_%d",
		boxes, strings.Join(steps, ", "), len(steps)), nil
}
