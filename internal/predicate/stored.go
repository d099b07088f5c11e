package predicate

import (
	"math"
	"slices"
	"strconv"

	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// The predicates that names from the data stand for.
const (
	attributeName = "Attribute"
	relationName  = "Relation"
	definedName   = "Defined"
	sameName      = "Same"
)

var (
	attributeKey = Text{
		Name: "attribute", known: func(c *Catalog, _ []query.Value) []string { return sortedKeys(c.Attributes) },
	}
	attributeValue = Text{
		Name: "value", known: func(c *Catalog, key []query.Value) []string { return c.values(key[0].Text) },
	}
	numberName = Text{Name: "number", known: func(c *Catalog, _ []query.Value) []string { return c.numberNames() }}
)

func storedPredicates() []*Definition {
	return []*Definition{{
		Name: attributeName, Topic: Stored, Objects: 1, Rarity: 1, Selectivity: 0.3, frames: storedFact,
		Texts:   []Text{attributeKey, attributeValue},
		Doc:     "a has that value; also written Color(a, 'red') or, for a class, Car(a)",
		Reading: "the {1} of {a} is {2}",
	}, {
		Name: relationName, Topic: Stored, Rarity: 1, Selectivity: 0.1, frames: storedFact,
		Texts: []Text{{Name: "relationship", known: func(c *Catalog, _ []query.Value) []string { return sortedKeys(c.Relationships) }}},
		Doc:   "the stored relationship holds; also written Holds(a, b)", Reading: "{1} is true of {all}",
	}, {
		Name: definedName, Topic: Stored, Rarity: 1, Selectivity: 0.3, frames: storedFact,
		Texts: []Text{{Name: "predicate", known: func(c *Catalog, _ []query.Value) []string { return sortedKeys(c.Defined) }}},
		Doc:   "the user-defined predicate holds; also written by its own name", Reading: "{1} is true of {all}",
	}, {
		Name: sameName, Topic: Stored, Objects: 2, Texts: []Text{attributeKey}, Symmetric: true, Rarity: 6,
		frames: sameValue,
		Doc:    "both have the attribute, with one value", Reading: "{a} and {b} have the same {1}",
	}, numberMeasure.predicate(Definition{
		Name: "NumberAbove", Scales: []Scale{{}}, Required: true, Comparison: Above,
		Doc: "that number of the box, such as its score, is above t", Reading: "the {1} of {a} is above {t}",
	}), numberMeasure.predicate(Definition{
		Name: "NumberBelow", Scales: []Scale{{}}, Required: true,
		Doc: "it is below t", Reading: "the {1} of {a} is below {t}",
	})}
}

func (t *Test) nameFact(objects int) {
	switch t.Name {
	case attributeName:
		t.Fact, t.Attribute = scene.AttributeName(t.Texts[0], t.Texts[1]), true
	case sameName, numberMeasureName, "NumberAbove", "NumberBelow":
		t.Fact = scene.AttributeName(t.Texts[0], "")
	case relationName:
		t.Fact = scene.RelationshipName(scene.Relationship, t.Texts[0], objects)
	case definedName:
		t.Fact = scene.RelationshipName(scene.Defined, t.Texts[0], objects)
	}
}

// UserDefined reports whether the test reads the answers of a user-defined predicate.
func (t *Test) UserDefined() bool { return t.Name == definedName }

func (t *Test) reading() string {
	if t.Attribute && t.Texts[0] == tracks.Class {
		return "{a} is a {2}"
	}
	return t.Reading
}

func storedFact(s *Stage, t *Test, objects []int, space *mask.Arena) mask.Mask {
	if fact := s.Fact(t.Fact); fact != nil {
		return s.Holding(fact, objects, space)
	}
	return mask.Mask{}
}

func sameValue(s *Stage, t *Test, objects []int, space *mask.Arena) mask.Mask {
	first, last := s.Visible(objects[0]).Bounds()
	same, values := mask.New(space, first, last), s.Values(t.Fact.Key)
	for i := range values {
		if both := s.Holding(&values[i], objects[:1], space); len(both.Words) > 0 {
			both = both.Clone(space)
			both.And(s.Holding(&values[i], objects[1:], space))
			same.Or(both, 0)
		}
	}
	return same
}

// numberNames lists the per-box numbers, and the attributes that have only numbers for values.
func (c *Catalog) numberNames() []string {
	names := slices.Clone(c.Numbers)
	for _, key := range sortedKeys(c.Attributes) {
		if !slices.ContainsFunc(c.Attributes[key], func(value string) bool { return math.IsNaN(asNumber(value)) }) {
			names = append(names, key)
		}
	}
	return names
}

func asNumber(text string) float64 {
	number, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return undefined
	}
	return number
}

// number reads a column of numbers, or an attribute: an import makes one of a column that has only whole numbers.
func number(out []float64, a, _ rows, t *Test) {
	values, s := a.all(spareColumn), a.stage
	a.Numbers(a.Spelling(t.Texts[0]), values)
	copy(out, values[a.from:])
	facts := s.Values(t.Fact.Key)
	for i := range facts {
		s.work.masks.Reset()
		start := int(a.frames()[a.from]) - s.Origin
		for first, last := range s.Holding(&facts[i], []int{a.object}, &s.work.masks).Runs() {
			value := asNumber(s.Value(&facts[i]))
			for frame := max(first, start); frame <= min(last, start+len(out)-1); frame++ {
				out[frame-start] = value
			}
		}
	}
}
