package match

import (
	"cmp"
	"fmt"
	"math/bits"
	"slices"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// namesFew reports whether a node speaks of at most two objects, and not of ego.
func (n *node) namesFew() bool {
	return !n.names.has(egoSlot) && bits.OnesCount32(uint32(n.names)) <= 2
}

// envelop has envelopes bound the masks of a test, if they can and those are not stored.
func (c *compiler) envelop(n *node) {
	if a, b := n.ends(); !n.tabled && len(n.args) <= 2 && n.test.Envelop(a != b) {
		n.enveloped, c.enveloped = n.test, append(c.enveloped, n)
	}
}

func (c *compiler) envelopComparison(n *node, call query.Condition) {
	if n.names == 0 || !n.namesFew() {
		return
	}
	a, b := n.ends()
	sides := query.Renamed(slices.Concat(call.Parts...), func(name string) string {
		if at, _ := c.slotOf(name); at == a {
			return "a"
		}
		return "b"
	})
	if n.enveloped = n.inequality.Envelop(fmt.Sprint(sides), a != b, n.orUnknown); n.enveloped != nil {
		c.enveloped = append(c.enveloped, n)
	}
}

// ReadsEnvelopes reports whether the query is likely to be quicker where segments have theirs.
func (b *Bound) ReadsEnvelopes() bool { return len(b.enveloped) > 0 }

// AddSheets adds to a list those that the query would read in a segment.
func (b *Bound) AddSheets(all []*predicate.Sheet, segment *scene.Segment) []*predicate.Sheet {
	var stage predicate.Stage
	stage.Open(segment, &b.sites, nil)
	for _, n := range b.enveloped {
		all = stage.AddSheets(all, n.enveloped)
	}
	return all
}

// Share estimates how much of a segment the query measures: the least share of its objects that attributes leave to a variable.
func (b *Bound) Share(segment *scene.Segment) (most float64) {
	for _, form := range b.Forms() {
		var excluded [slots]uint64
		for _, n := range slices.Concat(form.steps...) {
			if n.test == nil || !n.test.Attribute {
				continue
			}
			fact := cmp.Or(segment.Fact(n.test.Fact), &scene.Fact{})
			excluded[n.args[0]] |= ^fact.Subjects
		}
		share := 1.0
		for _, objects := range excluded[:len(b.variables)] {
			if objects != 0 {
				share = min(share, float64(bits.OnesCount64(^objects))/float64(min(max(segment.Objects, 1), fewObjects)))
			}
		}
		most = max(most, share)
	}
	return most
}

// AppendSheet adds a segment's part of one of those.
func (m *Matcher) AppendSheet(out []byte, sheet *predicate.Sheet, segment *scene.Segment) []byte {
	m.source.openSegment(segment)
	m.err = nil
	m.forgetMasks()
	return m.source.stage(0).AppendSheet(out, sheet, m.sheetValues)
}

func (m *Matcher) sheetValues(t *predicate.Test, objects []int, visit func(first int, values []float64)) error {
	if t.Measured() {
		return m.source.stage(0).Measure(t, objects, visit)
	}
	n := m.bound.enveloped[slices.IndexFunc(m.bound.enveloped, func(n *node) bool { return n.enveloped == t })]
	a, b := n.ends()
	m.chosen[a], m.chosen[b] = objects[0], objects[len(objects)-1]
	defer m.space.Release(m.space.Mark())
	seen := m.visible(n.names)
	m.readSides(n, seen, func(from int, left, right []float64) {
		n.inequality.Ranged(left, right, n.orUnknown, func(values []float64) {
			for first, last := range seen.Runs() {
				if run := (span{first, last}).within(span{from, from + len(values) - 1}); run.length() > 0 {
					visit(run.first, values[run.first-from:][:run.length()])
				}
			}
		})
	})
	return m.err
}
