package describe

import (
	"maps"
	"os"
	"regexp"
	"strings"
	"testing"

	"equivocal/internal/predicate"
)

// A wording with a slip in it would only ever show as a note, so each is tried on data that lacks nothing.
func TestEveryWordingResolves(t *testing.T) {
	sites := predicate.Sites{All: []predicate.Site{{Zones: []predicate.Zone{{Name: "z"}}}}}
	r := NewReader(&predicate.Catalog{Sites: sites}, nil)
	for _, meanings := range []map[string]meaning{actions, relations, views, inZone} {
		for name, m := range meanings {
			for _, text := range m.wordings {
				for space := range 2 {
					filled := strings.ReplaceAll(withThresholds(strings.TrimPrefix(text, "~"), false, space), "$zone", "'z'")
					if _, err := r.resolve(filled, wordingFor{}); err != nil && (space == 0 || !strings.Contains(text, "ego")) {
						t.Errorf("%s: %s: %v", name, filled, err)
					}
				}
			}
		}
	}
}

func TestEveryVerbAndRelationHasAMeaning(t *testing.T) {
	lexicon, err := os.ReadFile("english/lexicon.txt")
	if err != nil {
		t.Fatal(err)
	}
	known := maps.Clone(actions)
	maps.Copy(known, relations)
	maps.Copy(known, views)
	known["reverse"], known["either"] = meaning{}, meaning{} // no predicate tells the first; the second becomes left or right
	for _, part := range regexp.MustCompile(`\[(?:verb|transitive|preposition|relation|side)\][^[]*`).FindAll(lexicon, -1) {
		for _, sense := range regexp.MustCompile(`(?m)^~?([a-z ]+):`).FindAllSubmatch(part, -1) {
			if _, ok := known[string(sense[1])]; !ok {
				t.Errorf("%s has no meaning", sense[1])
			}
		}
	}
}
