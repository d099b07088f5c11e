// Package sqlgen writes a query as SQL that returns the segments which hold its event.
//
// Compact calls the matcher on each packed segment. Relational and OverTable
// join one row per box, as the EQUI-VOCAL paper does, and share nothing with the
// matcher but the definitions of the predicates; that makes them its independent check.
package sqlgen

import (
	"fmt"
	"strings"
)

// Compact returns the SQL for a bound query, as match.Bound.String gives it.
func Compact(dataset, bound string) string {
	return fmt.Sprintf("SELECT segment FROM equivocal.segments\nWHERE dataset = %s\n  AND equivocal.segment_match(scene, boxes, %s::json)",
		Literal(dataset), Literal(bound))
}

// CompactIn is Compact for the videos that pass a filter. That test is the cheaper, so the others are never matched.
func CompactIn(dataset, bound, filter string) string {
	return fmt.Sprintf("%s\n  AND video = ANY (ARRAY(SELECT unnest(equivocal.choose_videos(%s, %s))))",
		Compact(dataset, bound), Literal(dataset), Literal(filter))
}

// CheckingCameras makes compact SQL refuse a video whose camera is no longer that in a list.
func CheckingCameras(sql, dataset, cameras string) string {
	return fmt.Sprintf("%s\n  AND (SELECT equivocal.check_cameras(%s, %s))", sql, Literal(dataset), Literal(cameras))
}

// Found has the shape of Compact, but leaves the matching to find_segments. The filter may be "".
func Found(dataset, query, filter string) string {
	arguments := literals([]string{dataset, query})
	if filter != "" {
		arguments += ", filter => " + Literal(filter)
	}
	const form = "SELECT segment FROM equivocal.segments\nWHERE dataset = %s\n" +
		"  AND segment IN (SELECT * FROM equivocal.find_segments(%s))"
	return fmt.Sprintf(form, Literal(dataset), arguments)
}

// Literal quotes text on one line, so that it reads the same whatever standard_conforming_strings is.
func Literal(text string) string {
	if strings.ContainsAny(text, "\\\n\r") {
		return "E'" + strings.NewReplacer("'", "''", `\`, `\\`, "\n", `\n`, "\r", `\r`).Replace(text) + "'"
	}
	return "'" + strings.ReplaceAll(text, "'", "''") + "'"
}

// Identifier quotes a name.
func Identifier(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func literals(texts []string) string {
	quoted := make([]string, len(texts))
	for i, text := range texts {
		quoted[i] = Literal(text)
	}
	return strings.Join(quoted, ", ")
}

func indent(sql string) string { return "  " + strings.ReplaceAll(sql, "\n", "\n  ") }
