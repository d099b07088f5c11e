package fault

import "testing"

func TestNotFoundSuggestsOrLists(t *testing.T) {
	known := []string{"Near", "Far", "LeftOf"}
	for name, want := range map[string]string{
		"Naer":     `did you mean "Near"?`,
		"leftoff":  `did you mean "LeftOf"?`,
		"Elephant": `there are: "Near", "Far", "LeftOf"`,
	} {
		if got := NotFound("predicate", name, known).Hint; got != want {
			t.Errorf("%s: hint %s, want %s", name, got, want)
		}
	}
}
