package scene

import (
	"cmp"
	"crypto/sha256"
	"encoding/binary"
	"iter"
	"slices"
	"sort"

	"equivocal/internal/mask"
	"equivocal/tracks"
)

// Kind tells stored facts apart.
type Kind uint8

// The kinds of fact.
const (
	Attribute Kind = iota
	Relationship
	Defined
)

// Name identifies a fact by hashes of its key and value, whatever their letter case.
type Name struct{ Key, Value uint64 }

// AttributeName names the fact that an object has a value.
func AttributeName(key, value string) Name { return Name{hash(Attribute, key), hash(Attribute, value)} }

// RelationshipName names a relationship, or a user-defined predicate, over so many objects.
func RelationshipName(kind Kind, name string, objects int) Name {
	return Name{hash(kind, name), uint64(objects)}
}

func hash(kind Kind, text string) uint64 {
	sum := sha256.Sum256(append([]byte{byte(kind)}, tracks.Fold(text)...))
	return binary.LittleEndian.Uint64(sum[:])
}

func (n Name) compare(other Name) int {
	return cmp.Or(cmp.Compare(n.Key, other.Key), cmp.Compare(n.Value, other.Value))
}

// Fact is an attribute value or relationship that holds somewhere in a segment.
type Fact struct {
	Name
	// Subjects has a bit for each of the first 64 objects that is the fact's first argument.
	Subjects uint64
	first    uint32
	count    uint32
	kind     Kind
	arity    uint8
	changing uint8 // 1 unless it is a property of every subject
	_        [5]byte
}

// Property reports whether the fact holds whenever one of its subjects is visible.
func (f *Fact) Property() bool { return f.changing == 0 }

// tuple packs three object numbers above a bit that marks a property.
type tuple uint64

const objectBits = 21

func newTuple(objects []int) tuple {
	var t tuple
	for i, object := range objects {
		t |= tuple(object) << (1 + objectBits*(2-i))
	}
	return t
}

func (t tuple) objects() (objects [3]int) {
	for i := range objects {
		objects[i] = int(t >> (1 + objectBits*(2-i)) & (1<<objectBits - 1))
	}
	return objects
}

// Fact looks a fact up. It returns nil for one that holds nowhere in the segment.
func (s *Segment) Fact(name Name) *Fact {
	facts := s.facts
	if len(facts) > 32 {
		at, _ := slices.BinarySearchFunc(facts, name, func(f Fact, name Name) int { return f.compare(name) })
		facts = facts[at:min(at+1, len(facts))]
	}
	for i := range facts {
		if facts[i].Value == name.Value && facts[i].Key == name.Key {
			return &facts[i]
		}
	}
	return nil
}

// Values returns the facts that share a key: every value of one attribute.
func (s *Segment) Values(key uint64) []Fact {
	first := sort.Search(len(s.facts), func(i int) bool { return s.facts[i].Key >= key })
	rest := s.facts[first:]
	return rest[:sort.Search(len(rest), func(i int) bool { return rest[i].Key > key })]
}

// Value returns an attribute's value, as one of its objects spells it.
func (s *Segment) Value(fact *Fact) string {
	if fact.count == 0 {
		return ""
	}
	text := reader{rest: s.text[s.instances[fact.first].Text:]}
	text.text()
	return string(text.text())
}

// HasSubject reports whether an attribute holds of an object in any frame.
func (s *Segment) HasSubject(fact *Fact, object int) bool {
	want, all := newTuple([]int{object}), s.instances[fact.first:][:fact.count]
	at := sort.Search(len(all), func(i int) bool { return all[i].Tuple >= want })
	return at < len(all) && all[at].Tuple&^1 == want
}

// Holding returns the frames in which a fact holds of the objects, all of which are visible there.
func (s *Segment) Holding(fact *Fact, objects []int, space *mask.Arena) mask.Mask {
	want, all := newTuple(objects), s.instances[fact.first:][:fact.count]
	var found mask.Mask
	for _, in := range all[sort.Search(len(all), func(i int) bool { return all[i].Tuple >= want }):] {
		if in.Tuple&^1 != want {
			break
		}
		next := s.mask(in.Frames)
		if len(found.Words) > 0 { // the same name in another letter case
			both := mask.New(space, min(found.Lo, next.Lo)<<6, max(found.Hi(), next.Hi())<<6-1)
			both.Or(found, 0)
			both.Or(next, 0)
			next = both
		}
		found = next
	}
	return found
}

// Statement is one stored fact about some objects, in the user's own spelling.
type Statement struct {
	Kind       Kind
	Key, Value string // a relationship has only a key
	Objects    []int
	Property   bool
	Frames     mask.Mask
}

// Statements yields all that the segment stores about its objects.
func (s *Segment) Statements() iter.Seq[Statement] {
	return func(yield func(Statement) bool) {
		for _, fact := range s.facts {
			for _, in := range s.instances[fact.first:][:fact.count] {
				objects, text := in.Tuple.objects(), reader{rest: s.text[in.Text:]}
				key, value := text.text(), text.text()
				if !yield(Statement{
					Kind: fact.kind, Key: string(key), Value: string(value), Property: in.Tuple&1 != 0,
					Objects: objects[:min(max(fact.arity, 1), 3)], Frames: s.mask(in.Frames),
				}) {
					return
				}
			}
		}
	}
}
