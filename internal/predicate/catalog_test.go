package predicate

import (
	"testing"

	"equivocal/internal/query"
	"equivocal/tracks"
)

func TestNamesFromOtherVideosHideNothing(t *testing.T) {
	catalog := Catalog{
		Attributes:    map[string][]string{tracks.Class: {"parked"}},
		Relationships: map[string]int{"gives": 3, "parked": 1},
		RarerArities:  map[string][]int{"gives": {2}},
	}
	for text, want := range map[string]string{
		"Gives(a, b)":    "Relation(a, b, 'gives')",
		"Gives(a, b, c)": "Relation(a, b, c, 'gives')",
		"Parked(a)":      "Or(Attribute(a, 'class', 'parked'), Relation(a, 'parked'))",
	} {
		q, err := query.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if bound, err := q.Map(catalog.Bind); err != nil || bound.String() != want {
			t.Errorf("%s is %v, %v", text, bound, err)
		}
	}
}
