package sqlgen

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

const ofSegment = "dataset = s.dataset AND segment = s.segment"

// Relational returns SQL over the views objects, attributes and relationships of the catalog's dataset.
//
// It asks of one segment at a time: the planner knows nothing of the rows
// behind the views, and within a segment even its worst plan is bounded.
func Relational(q *query.Query, catalog *predicate.Catalog) (string, error) {
	facts := storedFacts{catalog: catalog}
	p := plan{query: q, catalog: catalog, width: "v.width", height: "v.height", fps: "v.fps", stored: facts.condition}
	steps, err := p.steps()
	if err != nil {
		return "", err
	}
	boxes := "SELECT * FROM (SELECT frame, object, x1, y1, x2, y2 FROM equivocal.objects WHERE " + ofSegment + ") placed" +
		joinFacts("attributes", "object", facts.attributes) + joinFacts("relationships", "subject", facts.relationships)
	test := fmt.Sprintf("WITH boxes AS MATERIALIZED (\n%s\n), %s\nSELECT FROM step_%d", indent(boxes), strings.Join(steps, ", "), len(steps))
	return fmt.Sprintf("SELECT s.segment FROM equivocal.segments s JOIN equivocal.videos v USING (dataset, video)\nWHERE s.dataset = %s AND EXISTS (\n%s\n)",
		Literal(catalog.Dataset), indent(test)), nil
}

// storedFacts gathers the columns that boxes needs, one for each stored fact that the query names.
type storedFacts struct {
	catalog                   *predicate.Catalog
	attributes, relationships []string
}

func (f *storedFacts) condition(t *predicate.Test, rows []string) string {
	column := fmt.Sprint("fact_", len(f.attributes)+len(f.relationships)+1)
	if t.Attribute {
		keys := spellings(slices.Sorted(maps.Keys(f.catalog.Attributes)), t.Texts[0])
		var values []string
		for _, key := range keys {
			values = append(values, spellings(f.catalog.Attributes[key], t.Texts[1])...)
		}
		f.attributes = append(f.attributes, fmt.Sprintf("bool_or(key IN (%s) AND value IN (%s)) AS %s", literals(keys), literals(values), column))
		return rows[0] + "." + column
	}
	names, kind := f.catalog.Relationships, "NOT defined"
	if t.Name == defined {
		names, kind = f.catalog.Defined, "defined"
	}
	f.relationships = append(f.relationships, fmt.Sprintf("array_agg(ROW(object, third)::text) FILTER (WHERE name IN (%s) AND %s) AS %s",
		literals(spellings(slices.Sorted(maps.Keys(names)), t.Texts[0])), kind, column))
	others := []string{"NULL", "NULL"}
	for i, row := range rows[1:] {
		others[i] = row + ".object"
	}
	return fmt.Sprintf("ROW(%s)::text = ANY (%s.%s)", strings.Join(others, ", "), rows[0], column)
}

// spellings lists the stored names that a name stands for, since SQL's lower() depends on the database's locale.
func spellings(stored []string, name string) []string {
	return slices.DeleteFunc(slices.Clone(stored), func(s string) bool { return !tracks.SameName(s, name) })
}

func joinFacts(view, subject string, columns []string) string {
	if len(columns) == 0 {
		return ""
	}
	facts := fmt.Sprintf("SELECT frame, %s AS object,\n%s\nFROM equivocal.%s WHERE %s GROUP BY 1, 2", subject, indent(strings.Join(columns, ",\n")), view, ofSegment)
	return fmt.Sprintf("\nLEFT JOIN (\n%s\n) %s USING (frame, object)", indent(facts), view)
}
