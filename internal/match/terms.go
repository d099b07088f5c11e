package match

import (
	"fmt"
	"slices"
	"sync/atomic"

	"equivocal/fault"
	"equivocal/internal/mask"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// TermVariables are the variables that a term may name.
var TermVariables = []string{"a", "b"}

// Terms are the conditions from which synthesis builds queries. Their masks
// are kept for the segments on which it tries many queries.
type Terms struct {
	nodes    []*node
	families [][]int // of each term: those that differ from it only in their threshold, itself among them
	sites    *predicate.Sites
	bytes    atomic.Int64
	limit    int64
}

// Term is a resolved condition. Those of one batch that differ only in their threshold are worked out together.
type Term struct {
	query.Condition
	Batch int
}

// NewTerms compiles terms. The tables of all their segments may take so many bytes.
func NewTerms(list []Term, sites *predicate.Sites, limit int64) (*Terms, error) {
	conditions := make([]query.Condition, len(list))
	for i, term := range list {
		conditions[i] = term.Condition
	}
	c := compiler{compiled: compiled{variables: TermVariables}}
	nodes, err := c.all(conditions)
	if err != nil {
		return nil, err
	}
	keys, members := make([]string, len(nodes)), map[string][]int{}
	for i, condition := range conditions {
		if test := nodes[i].test; test != nil && test.Threshold.Given && !test.PerVideo() && !nodes[i].tabled {
			condition.Values = append(slices.Clone(condition.Values[:len(test.Texts)]), query.Value{Text: string(test.Threshold.Dimension())})
		}
		keys[i] = fmt.Sprint(condition, list[i].Batch)
		members[keys[i]] = append(members[keys[i]], i)
	}
	terms := &Terms{nodes: nodes, sites: sites, limit: limit}
	for _, key := range keys {
		terms.families = append(terms.families, members[key])
	}
	return terms, nil
}

// Bytes is the memory that the tables take.
func (t *Terms) Bytes() int64 { return t.bytes.Load() }

// Tabled is a segment, opened with its boxes, and the tables of the terms that
// have been asked of it. It is safe to share between goroutines.
type Tabled struct {
	*scene.Segment
	tables []atomic.Pointer[termTable]
}

// Tabled prepares a segment for sketches.
func (t *Terms) Tabled(segment *scene.Segment) *Tabled {
	t.bytes.Add(8 * int64(len(t.nodes)))
	return &Tabled{segment, make([]atomic.Pointer[termTable], len(t.nodes))}
}

// termTable has a term's mask for every object, or pair of objects, of a segment.
type termTable struct {
	ever [2]mask.Pairs // the pairs, of the first few objects, for which it ever holds; and those swapped
	table
	firsts, seconds uint64 // the objects, of the first 64, for which it ever holds as a, and as b
}

// never is the table of a term that holds nowhere in a segment.
var never = &termTable{}

// tabulate works out the tables of a term's family.
func (s *Sketcher) tabulate(segment *Tabled, term int) error {
	n, family := s.terms.nodes[term], s.terms.families[term]
	shape, firsts, seconds := table{}, 1, 1
	if n.names.has(1) {
		seconds, shape.strideB = segment.Objects, mask.Width(segment.Frames)
	}
	if n.names.has(0) {
		firsts, shape.strideA = segment.Objects, seconds*mask.Width(segment.Frames)
	}
	size := firsts * seconds * mask.Width(segment.Frames)
	const overhead = 64
	if s.terms.bytes.Add(int64(len(family)*(8*size+overhead))) > s.terms.limit {
		s.terms.bytes.Add(-int64(len(family) * (8*size + overhead)))
		return fault.New(fault.OverLimit, "the task needs more memory than equivocal.memory allows").
			WithHint("raise that setting, narrow the task's vocabulary, or cut the videos into shorter segments")
	}
	tables, words := make([]termTable, len(family)), make([]uint64, size*len(family))
	for i := range tables {
		tables[i].table = table{words[i*size:][:size], shape.strideA, shape.strideB}
	}
	w := &s.tabulator
	if len(w.source.segments) == 0 || w.source.segments[0] != segment.Segment {
		w.source.openSegment(segment.Segment)
	}
	w.begin()
	for a := range firsts {
		for b := range seconds {
			if w.chosen[0], w.chosen[1] = a, b; a != b || seconds == 1 {
				s.fill(tables, family, a, b)
			}
		}
		if w.memo.reset(); w.stopped() {
			return w.err
		}
	}
	for i, member := range family {
		if t := &tables[i]; slices.ContainsFunc(t.words, func(word uint64) bool { return word != 0 }) {
			if !n.names.has(0) {
				t.ever[0] = mask.AllPairs
			} else if !n.names.has(1) {
				t.ever[0] = mask.WithFirst(uint8(t.firsts))
			}
			t.ever[1] = t.ever[0].Swapped()
			segment.tables[member].Store(t)
		} else {
			segment.tables[member].Store(never)
		}
	}
	return nil
}

// fill works out a family's masks for one pair of objects, taking their measure once.
func (s *Sketcher) fill(tables []termTable, family []int, a, b int) {
	w, n := &s.tabulator, s.terms.nodes[family[0]]
	at := func(i, a, b int) mask.Mask {
		return mask.Mask{Words: tables[i].words[a*tables[i].strideA+b*tables[i].strideB:][:w.width]}
	}
	switch {
	case n.test != nil && n.test.Symmetric && n.names == 1<<0|1<<1 && b < a:
		for i := range tables {
			copy(at(i, a, b).Words, at(i, b, a).Words)
		}
	case len(family) == 1:
		w.space.Reset()
		at(0, a, b).Or(w.maskOf(n), 0)
	default:
		err := w.source.stage(0).Measure(n.test, w.objectsOf(n), func(first int, values []float64) {
			for i, member := range family {
				s.terms.nodes[member].test.Mark(at(i, a, b), first, values)
			}
		})
		if err != nil {
			w.err = err
		}
	}
	for i := range tables {
		if !at(i, a, b).Empty() {
			tables[i].firsts |= 1 << a
			tables[i].seconds |= 1 << b
			tables[i].ever[0] |= mask.Pair(a, b)
		}
	}
}
