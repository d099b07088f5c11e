package scene

import (
	"slices"

	"equivocal/internal/mask"
)

// indexedFacts is the most that an Index has columns for.
const indexedFacts = 32

// Index holds in columns what a scan asks of some segments that are stored together, so that it reads memory in order.
type Index struct {
	Facts []Name
	// Subjects has a column for each of those. It says nothing of a segment with more than mask.PairObjects objects.
	Subjects [][]Subjects
	// Sheets are those that the scan in hand may read.
	Sheets []Sheet
}

// Subjects has a bit for each of a fact's first mask.PairObjects subjects, and then one that is set unless it is a property.
type Subjects uint16

// Objects returns those bits.
func (s Subjects) Objects() uint8 { return uint8(s) }

// Property is as for a Fact.
func (s Subjects) Property() bool { return s>>mask.PairObjects == 0 }

// Few returns the Subjects of a fact, which may be nil.
func (f *Fact) Few() Subjects {
	if f == nil {
		return 0
	}
	return Subjects(uint8(f.Subjects)) | Subjects(min(f.changing, 1))<<mask.PairObjects
}

// Add gives the next of the index's segments, of which there have been so many, its place in each column.
func (x *Index) Add(s *Segment, place int) {
	for i := 0; i < len(s.facts) && len(x.Facts) < indexedFacts && s.Objects <= mask.PairObjects; i++ {
		if fact := &s.facts[i]; fact.kind == Attribute && !slices.Contains(x.Facts, fact.Name) {
			x.Facts, x.Subjects = append(x.Facts, fact.Name), append(x.Subjects, make([]Subjects, place))
		}
	}
	for i, name := range x.Facts {
		x.Subjects[i] = append(x.Subjects[i], s.Fact(name).Few())
	}
}

// Column returns that of a fact, or nil.
func (x *Index) Column(name Name) []Subjects {
	if at := slices.Index(x.Facts, name); at >= 0 {
		return x.Subjects[at]
	}
	return nil
}

// Columns is some of an index's.
type Columns [][]Subjects

// OneLacks reports whether one of them shows that its fact is not in the segment at a place.
func (c Columns) OneLacks(o *Outline, place int) bool {
	for _, column := range c {
		if column[place] == 0 {
			return o.header.Objects <= mask.PairObjects
		}
	}
	return false
}

// Sheet is the bounds on one measure that package predicate made for each of an index's segments.
type Sheet struct {
	Key    string
	Starts []int64 // of each segment's bytes, and then their end
	Bytes  []byte
}

// SetIndex tells a segment, before it is shared, of its index and its place there.
func (s *Segment) SetIndex(x *Index, place int) { s.index, s.place = x, int32(place) }

// Index returns those, or nil.
func (s *Segment) Index() (x *Index, place int) { return s.index, int(s.place) }

// HasSheets reports whether Sheet can find any.
func (s *Segment) HasSheets() bool { return s.index != nil && len(s.index.Sheets) > 0 }

// Sheet returns the segment's part of one, which may be empty.
func (s *Segment) Sheet(key string) []byte {
	if s.index == nil {
		return nil
	}
	for i := range s.index.Sheets {
		if sheet := &s.index.Sheets[i]; sheet.Key == key {
			return sheet.Bytes[sheet.Starts[s.place]:sheet.Starts[s.place+1]]
		}
	}
	return nil
}
