package watch

import "testing"

func TestOnlyQueriesThatCallUserPredicatesFollowTheirDefinitions(t *testing.T) {
	for query, follows := range map[string]bool{
		"Defined(a, b, 'Past')":                 true,
		"Left(a); Not(Defined(a, 'Tall'))":      true,
		"Left(a)":                               false,
		"Attribute(a, 'note', 'Defined(a, b)')": false,
	} {
		bound := `{"query": "` + query + `"}`
		first, err := restate(nil, query, bound, inputs{Defined: "old"})
		if err != nil {
			t.Fatal(err)
		}
		if again, err := restate(first, query, bound, inputs{Defined: "old"}); again != first {
			t.Errorf("%s changed by itself; error %v", query, err)
		}
		redefined, err := restate(first, query, bound, inputs{Defined: "new"})
		if err != nil {
			t.Fatal(err)
		}
		if redefined.sameIn("v", first) == follows {
			t.Errorf("%s: after a new definition, its events are found afresh: %v", query, !follows)
		}
	}
}
