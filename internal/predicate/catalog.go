package predicate

import (
	"maps"
	"slices"
	"unicode"

	"equivocal/internal/model"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Catalog is what a dataset offers to queries.
type Catalog struct {
	Dataset    string
	Attributes map[string][]string // each key's values, the commonest first; classes are under tracks.Class
	// Relationships and Defined give the number of objects that each takes.
	Relationships map[string]int
	Defined       map[string]int
	Outdated      []string // user-defined predicates that are left out of Defined until they are evaluated again
	Numbers       []string // per-box columns
	Sites         Sites
	// RarerArities has the further numbers of objects that a relationship takes in some videos.
	RarerArities map[string][]int
	Kinds        []Kind
	// learned, unless nil, finds a learned predicate by its name in any letter case. It gives nil if there is none.
	learned func(name string) (*model.Model, error)
	// KeypointClasses gives the classes that have each body part, by its folded name, where that is known.
	KeypointClasses map[string][]string
	Offered         Need // by any video, among those Kinds or not
}

// Kind is what some videos offer, and the first of them.
type Kind struct {
	Video string
	Has   Need
}

// Note records what a video offers by itself, as Has gives it. Sites must be set first.
func (c *Catalog) Note(video string, has Need) {
	has |= c.Sites.Of(video).offers()
	c.Offered |= has
	if !slices.ContainsFunc(c.Kinds, func(k Kind) bool { return k.Has == has }) {
		c.Kinds = append(c.Kinds, Kind{video, has})
	}
}

// Among returns the catalog of only some kinds of video. With none, no need is refused.
func (c *Catalog) Among(kinds ...Kind) *Catalog {
	narrowed := *c
	narrowed.Kinds = kinds
	return &narrowed
}

// Has returns what every video offers.
func (c *Catalog) Has() Need {
	has := Everything
	if len(c.Kinds) > 0 {
		has |= OwnScale
	}
	for _, kind := range c.Kinds {
		has &= kind.Has
	}
	return has
}

// Require refuses what is asked unless every video meets the needs.
func (c *Catalog) Require(what string, needs Need, at int) error {
	for _, kind := range c.Kinds {
		if missing := needs &^ kind.Has; missing != 0 {
			return placed(Refusal(what, missing, c.Offered, c.Dataset, kind.Video), at)
		}
	}
	return nil
}

func sortedKeys[V int | []string](m map[string]V) []string { return slices.Sorted(maps.Keys(m)) }

// values returns an attribute's values, under any spelling of its key.
func (c *Catalog) values(key string) []string {
	var all []string
	for _, spelled := range sortedKeys(c.Attributes) {
		if tracks.SameName(spelled, key) {
			all = append(all, c.Attributes[spelled]...)
		}
	}
	return all
}

func containsFold(names []string, name string) bool {
	return slices.ContainsFunc(names, func(known string) bool { return tracks.SameName(known, name) })
}

// arity is that of the spelling of a name that sorts first, or 0 if there is none.
func arity(named map[string]int, name string) (objects int) {
	var first string
	for known, n := range named {
		if tracks.SameName(known, name) && (objects == 0 || known < first) {
			first, objects = known, n
		}
	}
	return objects
}

// relates reports whether some video has a relationship among so many objects.
func (c *Catalog) relates(name string, objects int) bool {
	for known, n := range c.Relationships {
		if tracks.SameName(known, name) && (n == objects || slices.Contains(c.RarerArities[known], objects)) {
			return true
		}
	}
	return false
}

// expand rewrites a call by a name from the data as the built-in predicate that reaches it.
// Where the data has one name for several things, the arguments decide, and then this order.
// A class does not hide a relationship, though, since the two may come from different videos.
func (c *Catalog) expand(call query.Condition) (query.Condition, bool) {
	name, objects, bare := query.Value{Text: call.Name, At: call.At}, len(call.Objects), len(call.Values) == 0
	meanings := []struct {
		exists, fits bool
		builtin      string
		texts        []query.Value
	}{
		{arity(c.Defined, call.Name) > 0, bare && arity(c.Defined, call.Name) == objects, definedName, []query.Value{name}},
		{containsFold(c.values(tracks.Class), call.Name), bare && objects == 1, attributeName, []query.Value{{Text: tracks.Class}, name}},
		{arity(c.Relationships, call.Name) > 0, bare && c.relates(call.Name, objects), relationName, []query.Value{name}},
		{c.values(call.Name) != nil, objects == 1 && len(call.Values) == 1, attributeName, []query.Value{name}},
	}
	for _, strict := range []bool{true, false} {
		for _, m := range meanings {
			if m.exists && (m.fits || !strict) {
				call.Name, call.Values = m.builtin, append(m.texts, call.Values...)
				if bare && objects == 1 && m.builtin == attributeName && c.relates(name.Text, 1) {
					related := query.Call(relationName, call.Objects, name)
					call = query.Condition{Op: query.Or, Parts: [][]query.Condition{{call}, {related}}, At: call.At}
				}
				return call, true
			}
		}
	}
	return call, false
}

// Names lists every name by which a predicate can be called.
func (c *Catalog) Names() []string {
	var names []string
	for _, name := range slices.Concat(c.values(tracks.Class), sortedKeys(c.Attributes), sortedKeys(c.Relationships), sortedKeys(c.Defined)) {
		if query.IsName(name) && !Reserved(name) {
			names = append(names, capitalized(name))
		}
	}
	for _, d := range registry {
		names = append(append(names, d.Name), d.Aliases...)
	}
	return names
}

func capitalized(name string) string {
	runes := []rune(name)
	runes[0] = unicode.ToUpper(runes[0])
	return string(runes)
}

// Spell returns the shortest way to write a resolved call, such as Car(a) for Attribute(a, 'class', 'car').
func (c *Catalog) Spell(call query.Condition) query.Condition {
	if call.Name != attributeName && call.Name != relationName && call.Name != definedName {
		return call
	}
	for named := len(call.Values) - 1; named >= 0; named-- {
		if name := call.Values[named].Text; query.IsName(name) && !Reserved(name) {
			short := query.Call(capitalized(name), call.Objects, call.Values[named+1:]...)
			if long, ok := c.expand(short); ok && tracks.SameName(long.String(), call.String()) {
				return short
			}
		}
	}
	return call
}

// Choices lists what a dataset offers for the predicate's next text, after those given.
func (d *Definition) Choices(c *Catalog, given []query.Value) []string {
	if text := d.Texts[len(given)]; text.known != nil {
		return text.known(c, given)
	}
	return d.Texts[len(given)].Choices
}

// Arity returns the number of objects that the predicate takes with the given texts.
func (d *Definition) Arity(c *Catalog, texts []query.Value) int {
	switch d.Name {
	case relationName:
		return arity(c.Relationships, texts[0].Text)
	case definedName:
		return arity(c.Defined, texts[0].Text)
	}
	return d.Objects
}
