package predicate

import "testing"

func TestEachNameMeansOnePredicateAndTopicsStayTogether(t *testing.T) {
	seen := map[Topic]bool{}
	for i, d := range All() {
		for _, name := range append([]string{d.Name}, d.Aliases...) {
			if Lookup(name) != d {
				t.Errorf("two predicates are named %s", name)
			}
		}
		if seen[d.Topic] && All()[i-1].Topic != d.Topic {
			t.Errorf("%s is apart from the rest of its topic, %s", d.Name, d.Topic)
		}
		seen[d.Topic] = true
	}
}
