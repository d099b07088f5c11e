package predicate

import (
	"slices"
	"sync"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
)

// standardTests gives the test behind each standard table but the first.
var standardTests = sync.OnceValue(func() (tests [scene.Standards]*Test) {
	for _, d := range registry {
		if d.table != nil && !d.table.swapped {
			t := &Test{Definition: d, Symmetric: d.Symmetric, inWidths: d.InWidths}
			if len(d.Scales) > 0 {
				t.Threshold.Number = d.Scales[0].Default
			}
			t.setLimit()
			tests[d.table.table] = t
		}
	}
	return tests
})

type tabulator struct {
	work  Workspace
	stage Stage
	space mask.Arena
}

var tabulators = sync.Pool{New: func() any { return new(tabulator) }}

// StandardTables works out the words of a Maskable segment's standard tables.
func StandardTables(segment *scene.Segment) ([]uint64, error) {
	b, _ := tabulators.Get().(*tabulator)
	defer tabulators.Put(b)
	b.work.Reset()
	b.space.Reset()
	b.stage.Open(segment, &Sites{}, &b.work)
	n, width := segment.Objects, mask.Width(segment.Frames)
	var words []uint64
	for table, test := range standardTests() {
		partners := 1
		if scene.Standard(table).Paired() {
			partners = n
		}
		start := len(words)
		words = slices.Grow(words, n*partners*width)[:start+n*partners*width]
		at := func(a, partner int) mask.Mask {
			return mask.Mask{Words: words[start+(a*partners+partner)*width:][:width]}
		}
		for a := range n {
			for partner := range partners {
				frames, err := segment.Visible(a), error(nil)
				switch {
				case test == nil:
				case test.Objects == 1:
					frames, err = b.stage.Mask(test, []int{a}, &b.space)
				case partner == a:
					continue
				case partner < a && test.Symmetric:
					frames = at(partner, a)
				default:
					frames, err = b.stage.Mask(test, []int{a, partner}, &b.space)
				}
				if err != nil {
					return nil, err
				}
				at(a, partner).Or(frames, 0)
			}
		}
	}
	return words, nil
}
