package predicate

import (
	"fmt"
	"iter"
	"math"

	"equivocal/internal/simd"
)

// Sheet is one part of an envelope: some rows for each object, or for each pair.
type Sheet struct {
	Key  string // equal for sheets that have the same rows
	Dear bool   // it takes ten times as long to make as most do

	inWorld         bool
	zones           []string
	needs           Need
	paired, ordered bool
	forCrowds       bool // it stands in for those of pairs
	rows            int
	writers         []writer
}

// writer fills in some rows from a test's values in one block.
type writer struct {
	test *Test
	note func(rows strip, frame int, values []float64)
}

func (sh *Sheet) write(t *Test, note func(rows strip, frame int, values []float64)) *Sheet {
	sh.writers = append(sh.writers, writer{t, note})
	return sh
}

// The rows of a range: a bit for each frame in which the measure is known, the rank of its greatest value, and that
// of its least with the bits flipped.
const knownRow, highRow, lowRow = 0, 1, 2

func (sh *Sheet) rowsFor(objects int) int {
	switch {
	case sh.ordered:
		return sh.rows * objects * (objects - 1)
	case sh.paired:
		return sh.rows * objects * (objects - 1) / 2
	}
	return sh.rows * objects
}

// places yields the objects of each group of rows, in order. An object's own has it twice.
func (sh *Sheet) places(objects int) iter.Seq2[int, int] {
	return func(yield func(a, b int) bool) {
		for b := range objects {
			if !sh.paired && !yield(b, b) {
				return
			}
			for a := 0; a < b && sh.paired; a++ {
				if !yield(a, b) || sh.ordered && !yield(b, a) {
					return
				}
			}
		}
	}
}

// of returns the rows of a pair, or of its first object.
func (sh *Sheet) of(all strip, a, b int) strip {
	switch {
	case sh.ordered:
		return all.from(sh.rowsFor(max(a, b)) + sh.rows*(2*min(a, b)+int(flag(a > b))))
	case sh.paired:
		return all.from(sh.rowsFor(max(a, b)) + sh.rows*min(a, b))
	}
	return all.from(sh.rows * a)
}

// reading notes a test's cost, and its zone if it has one.
func (sh *Sheet) reading(t *Test) *Sheet {
	sh.Dear = sh.Dear || t.of == encroachmentMeasure
	if zone := t.Zone(); zone != "" {
		sh.zones = append(sh.zones, zone)
	}
	return sh
}

// rangeSheet has the range of a test's own values, which do not depend on its threshold.
func rangeSheet(t *Test, inWorld, paired bool) *Sheet {
	sh := &Sheet{inWorld: inWorld, paired: paired, ordered: paired && !t.Symmetric, rows: 3}
	sh.Key = fmt.Sprintf("%s %d %t %t %v %t %t %t %q %q", t.Name, t.Objects, paired, t.compared != nil, t.sign,
		t.OrUnknown, inWorld, t.inWidths, t.Texts, t.Keypoints)
	return sh.reading(t).write(t, func(rows strip, frame int, values []float64) {
		least, most, seen := math.Inf(1), math.Inf(-1), 0
		for i, value := range values {
			if known(value) {
				least, most, seen = simd.Min(least, value), simd.Max(most, value), seen|1<<i
			}
		}
		if seen == 0 {
			return
		}
		block := frame / blockFrames
		rows.from(knownRow).bytes[block] |= byte(seen << (frame % blockFrames))
		rows.from(highRow).raise(block, rank(most))
		rows.from(lowRow).raise(block, ^rank(least))
	})
}

func (s strip) raise(block int, to byte) { s.bytes[block] = max(s.bytes[block], to) }

// rank never falls as a value grows. It has eight steps to each doubling between 1/32 and 1,500, and one for 0 alone.
func rank(value float64) byte {
	const smallest = (1023-5)<<3 - 1
	steps := byte(min(max(int(math.Float64bits(math.Abs(value))>>49)-smallest, 1), 126))
	switch {
	case value < 0:
		return 128 - steps
	case value > 0:
		return 128 + steps
	}
	return 128
}
