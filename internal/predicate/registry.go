package predicate

import (
	"slices"
	"strings"

	"equivocal/internal/query"
)

// registry is every built-in predicate, in the order of the reference. Those of one topic stay together.
var registry = slices.Concat(
	storedPredicates(),
	paperPredicates(),
	[]*Definition{middle},
	extentPredicates(),
	zonePredicates(),
	motionPredicates(),
	headedPredicates(),
	sidePredicates(),
	conflictPredicates(),
	egoPathPredicates(),
)

var byName = indexByName(registry)

func indexByName(definitions []*Definition) map[string]*Definition {
	index := make(map[string]*Definition, len(definitions))
	for _, d := range definitions {
		index[strings.ToLower(d.Name)] = d
		for _, alias := range d.Aliases {
			index[strings.ToLower(alias)] = d
		}
	}
	return index
}

// All returns the built-in predicates, by topic.
func All() []*Definition { return registry }

// Lookup finds a built-in predicate by a name in any letter case, or returns nil.
func Lookup(name string) *Definition { return byName[strings.ToLower(name)] }

// IsSymmetric reports whether a predicate or a measure takes its two objects in either order.
func IsSymmetric(name string) bool {
	d := Lookup(name)
	return d != nil && d.Symmetric || slices.ContainsFunc(measuresNamed(name), func(m *Measure) bool { return m.Symmetric })
}

// Reserved reports whether a name belongs to the language, and so cannot call stored data.
func Reserved(name string) bool {
	keyword, isKeyword := query.LookupKeyword(name)
	return isKeyword && keyword.Reserves() || Lookup(name) != nil
}
