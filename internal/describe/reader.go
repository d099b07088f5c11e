// Package describe finds what an English description speaks of, after Lin et al., "Visual Semantic
// Search: Retrieving Videos via Complex Textual Queries".
//
// A Reader parses a description into a semantic graph, and words each fact in it with the predicates of
// the query language. The Description scores every node against every track of a segment on a few
// channels, each a graded form of those predicates, and matches nodes to tracks by minimum-cost flow.
// Search ranks segments by that matching, and Train learns the channels' weights.
//
// Exact instead rewrites a sentence as a query, with nothing left out, and Plan says which of the two serves a search.
package describe

import (
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Reader reads descriptions of one dataset. It is safe to share between goroutines.
type Reader struct {
	// Lacks says which videos lack the names that Deciding gives for a description.
	Lacks []Lack
	// Saved has the dataset's saved queries by their names, which are words too.
	Saved map[string]string
	// Lengths has those that classes were given, in metres, by their folded names.
	Lengths map[string]float64

	catalog    *predicate.Catalog
	vocabulary english.Vocabulary
	classes    []class
	stored     map[statement][]query.Condition // the data's own answers to facts
	zones      map[string][]zone               // by the place that they stand for
	lacking    []Names                         // in the videos in hand
	asked      *[]Names                        // if not nil, gathers what has is asked
}

// statement is a fact without its role in a sentence.
type statement struct {
	kind        english.Kind
	name, value string
}

type zone struct {
	name string
	line bool
}

// NewReader adds a dataset's names to the lexicon, with the user's words and what each stands for.
func NewReader(catalog *predicate.Catalog, words map[string]string) *Reader {
	r := &Reader{catalog: catalog, stored: map[statement][]query.Condition{}, zones: map[string][]zone{}}
	for _, key := range slices.Sorted(maps.Keys(catalog.Attributes)) {
		for _, value := range catalog.Attributes[key] {
			r.addValue(key, value)
		}
	}
	for _, line := range []bool{false, true} {
		for _, name := range catalog.Sites.Names(line) {
			place := r.vocabulary.AddZone(name)
			r.zones[place] = append(r.zones[place], zone{name, line})
		}
	}
	r.addRelationships("Relation", catalog.Relationships)
	r.addRelationships("Defined", catalog.Defined)
	for _, word := range slices.Sorted(maps.Keys(words)) {
		r.vocabulary.AddWord(word, words[word])
	}
	return r
}

func (r *Reader) store(fact english.Fact, call query.Condition) {
	key := statement{fact.Kind, fact.Name, fact.Value}
	if !slices.ContainsFunc(r.stored[key], func(known query.Condition) bool { return known.String() == call.String() }) {
		r.stored[key] = append(r.stored[key], call)
	}
}

func (r *Reader) addValue(key, value string) {
	call := query.Call("Attribute", []string{"a"}, query.Value{Text: key}, query.Value{Text: value})
	if strings.EqualFold(key, tracks.Class) {
		own, kind, says := r.vocabulary.AddClass(value)
		r.classes = append(r.classes, newClass(key, value, own, kind))
		for _, fact := range says {
			r.store(fact, call)
		}
		return
	}
	if isSet(value, r.catalog.Attributes[key]) {
		r.store(r.vocabulary.AddAttribute(key, key, "true"), call) // "occluded"
	}
	r.store(r.vocabulary.AddAttribute(key+" "+value, key, value), call) // "team 2"
	if fact := r.vocabulary.AddAttribute(value, key, value); fact.Kind == english.Class {
		r.classes = append(r.classes, newClass(key, value, fact.Name, fact.Name))
	} else {
		r.store(fact, call)
	}
}

// isSet reports whether a value says yes: as "true" does, or any level from 1 to 9 where there is also a 0.
func isSet(value string, all []string) bool {
	level := len(value) == 1 && value >= "1" && value <= "9"
	return strings.EqualFold(value, "true") || strings.EqualFold(value, "yes") || level && slices.Contains(all, "0")
}

func (r *Reader) addRelationships(builtIn string, arities map[string]int) {
	for _, name := range slices.Sorted(maps.Keys(arities)) {
		switch arities[name] {
		case 1:
			r.store(r.vocabulary.AddAttribute(name, "is", name), query.Call(builtIn, []string{"a"}, query.Value{Text: name}))
		case 2:
			sense, swapped := strings.CutPrefix(r.vocabulary.AddRelationship(name), "~")
			objects := []string{"a", "b"}
			if swapped {
				slices.Reverse(objects)
			}
			fact := english.Fact{Kind: english.Relation, Name: sense}
			r.store(fact, query.Call(builtIn, objects, query.Value{Text: name}))
			if symmetric(sense) { // datasets often store just one of the two directions
				r.store(fact, query.Call(builtIn, []string{"b", "a"}, query.Value{Text: name}))
			}
		}
	}
}

// CheckWord refuses a user's word that could never be used, or whose meaning is not understood.
// The meaning is read without the user's other words, so no two can define each other.
func CheckWord(catalog *predicate.Catalog, word, meaning string) error {
	if !english.HasWords(word) || len(word) > MaxWordLength || len(meaning) > MaxWordLength {
		return fault.New(fault.BadValue, "a word and its meaning must each have letters or digits, and at most %d bytes", MaxWordLength)
	}
	r := NewReader(catalog, nil)
	graph, err := r.vocabulary.Parse(meaning)
	if err != nil {
		return err
	}
	_, unread := r.names().Parse(meaning)
	if unread != nil && (len(graph.Unknown) > 0 || len(graph.Nodes) == 0) {
		return r.refusal("the meaning %q is not understood", meaning)
	}
	return nil
}

// MaxWordLength is the most bytes in a user's word, and in its meaning.
const MaxWordLength = 100

// refusal is an error that lists what can be asked.
func (r *Reader) refusal(format, text string) *fault.Error {
	topics := []string{"objects"}
	if len(r.classes) > 0 {
		var names []string
		seen := map[string]bool{}
		for _, c := range r.classes {
			if !seen[c.value] {
				seen[c.value], names = true, append(names, c.value)
			}
		}
		topics[0] = "objects: " + fault.List(names)
	}
	for _, key := range slices.Sorted(maps.Keys(r.catalog.Attributes)) {
		if !strings.EqualFold(key, tracks.Class) {
			topics = append(topics, key+": "+fault.List(r.catalog.Attributes[key]))
		}
	}
	for _, named := range []struct {
		topic string
		names []string
	}{
		{"zones", append(r.catalog.Sites.Names(false), r.catalog.Sites.Names(true)...)},
		{"relationships", slices.Sorted(maps.Keys(r.catalog.Relationships))},
		{"actions", r.answerable(actions, "park", "move", "stop", "turn left", "turn right", "brake", "accelerate", "cross", "walk")},
		{"places", r.answerable(views, "left", "right", "ahead", "near", "far", "same direction", "opposite direction")},
		{"between objects", r.answerable(relations, "near", "beside", "behind", "follow", "pass", "approach")},
	} {
		if len(named.names) > 0 {
			topics = append(topics, named.topic+": "+fault.List(named.names))
		}
	}
	return fault.New(fault.BadValue, format, text).WithHint("describe %s", strings.Join(topics, "; "))
}

func (r *Reader) answerable(meanings map[string]meaning, names ...string) []string {
	return slices.DeleteFunc(names, func(name string) bool {
		_, err := r.word(meanings[name], wordingFor{})
		return err != nil
	})
}
