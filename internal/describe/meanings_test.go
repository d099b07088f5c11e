package describe

import (
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// A wording with a slip in it would only ever show as a note, so each is tried on data that lacks nothing.
func TestEveryWordingResolves(t *testing.T) {
	sites := predicate.Sites{All: []predicate.Site{{Zones: []predicate.Zone{{Name: "z"}}}}}
	r := NewReader(&predicate.Catalog{Sites: sites}, nil)
	for _, meanings := range []map[string]meaning{actions, relations, views, inZone} {
		for name, m := range meanings {
			for _, text := range m.wordings {
				for space := range 2 {
					filled := strings.ReplaceAll(withThresholds(strings.TrimPrefix(text, "~"), false, space, query.Amount{}), "$zone", "'z'")
					if _, err := r.resolve(filled, wordingFor{}); err != nil && (space == 0 || !strings.Contains(text, "ego")) {
						t.Errorf("%s: %s: %v", name, filled, err)
					}
				}
			}
		}
	}
}

// A slot that a wording does not use would be words that were read and then dropped.
func TestEveryPhraseResolvesAndUsesItsSlots(t *testing.T) {
	var site predicate.Site
	for _, name := range []string{"road", "crosswalk", "parking", "lane_1", "lane_2", "z", "y", "x"} {
		site.Zones = append(site.Zones, predicate.Zone{Name: name})
	}
	r := NewReader(&predicate.Catalog{
		Sites: predicate.Sites{All: []predicate.Site{site}}, Attributes: map[string][]string{"team": {"home"}},
		Numbers: []string{"nose_x", "nose_y", "neck_x", "neck_y"},
	}, nil)
	w := writer{Reader: r, names: r.names(), Reading: &Reading{event: &strict.Event{}}}
	for _, phrase := range strict.Phrases() {
		uses := map[string]string{
			"object": " b", "zone": "'$zone'", "speed": "{", "distance": "{", "rate": "{", "time": "{", "angle": "{",
			"change": "{", "two": " b",
		}
		for _, wording := range slices.Concat(phrase.Wordings, phrase.Denied) {
			for slot, mark := range uses {
				if phrase.Has(slot) && !strings.Contains(strings.NewReplacer("(b", " b", "$time", "{").Replace(wording), mark) {
					t.Errorf("%s: %s drops its %s", phrase.Name, wording, slot)
				}
			}
			if _, rest, guarded := strings.Cut(wording, ": "); guarded {
				wording = rest
			}
			s := &strict.Statement{
				Phrase: phrase, Zones: [][]string{{"z"}, {"y"}, {"x"}},
				Bounds: slices.Repeat([]strict.Bound{{Operator: "<", Amount: query.Of(0, query.Plain)}}, 2),
			}
			wording = strings.NewReplacer("$class", "Moving(a)", "$time", "1s").Replace(wording)
			q, err := w.fill(wording, s, inMetres, strict.Ref{Group: -1})
			if err == nil && !strings.Contains(wording, "Crosses") {
				_, err = w.cast(q, s, []string{"a", "b", "c"}, make([]strict.Ref, 3))
			}
			if err != nil {
				t.Errorf("%s: %s: %v", phrase.Name, wording, err)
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
