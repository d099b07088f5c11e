package predicate

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"iter"
	"math"

	"equivocal/internal/simd"
)

// Sheet is one part of an envelope: some rows for each object, or for each pair.
type Sheet struct {
	Key string // equal for sheets that have the same rows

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

// The rows of courses: whether the object moves, and then four bytes for each block, with a bit for each sector in
// which it does.
const (
	movesRow, sectorsRow = 0, 1
	sectorDegrees        = 360.0 / 32
)

var (
	courses = [2]*Sheet{courseSheet(InPicture), courseSheet(InWorld)}
	sides   = sideSheet()
)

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

// reading notes a test's zone, if it has one.
func (sh *Sheet) reading(t *Test) *Sheet {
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

func courseSheet(in Frame) *Sheet {
	sh := &Sheet{Key: fmt.Sprint("courses ", in), inWorld: in == InWorld, needs: FrameRate, forCrowds: true, rows: 5}
	sectors := func(out []float64, a, _ rows, _ *Test) { sectorOfEach(out, a.of(a.vx), a.of(a.vy), a.of(a.moving)) }
	return sh.write(&Test{Definition: &Definition{measure: sectors}, frame: in}, func(rows strip, frame int, values []float64) {
		block := frame / blockFrames
		sectors := rows.sectors(block)
		for i, sector := range values {
			if known(sector) {
				sectors |= 1 << (int(sector) & 31)
				rows.from(movesRow).bytes[block] |= 1 << (frame%blockFrames + i)
			}
		}
		binary.LittleEndian.PutUint32(rows.from(sectorsRow).bytes[4*block:], sectors)
	})
}

func (s strip) sectors(block int) uint32 {
	return binary.LittleEndian.Uint32(s.bytes[sectorsRow*s.blocks+4*block:])
}

//simd:kernel
func sectorOf(vx, vy, moving float64) float64 {
	return onlyIf(moving == 1, simd.Max((direction(vx, vy)+180)*(1/sectorDegrees), 0))
}

// sideSheet has how far a box reaches to the right, left, bottom and top. The low sides have their bits flipped.
func sideSheet() *Sheet {
	sh := &Sheet{Key: "sides", needs: BoxSize, forCrowds: true, rows: 4}
	for row, side := range []*column{right, left, bottom, top} {
		steps := func(out []float64, a, _ rows, _ *Test) {
			stepOfEach(out, a.of(side), 255/float64(cmp.Or(max(a.stage.Width, a.stage.Height), 2048)), float64(row%2))
		}
		sh.write(&Test{Definition: &Definition{measure: steps}}, func(rows strip, frame int, values []float64) {
			for _, step := range values {
				rows.from(row).raise(frame/blockFrames, byte(step))
			}
		})
	}
	return sh
}

//simd:kernel
func stepOf(side float64, perPixel, flips simd.Fixed) float64 {
	return math.Abs(255*flips - math.Trunc(simd.Min(simd.Max(side*perPixel, 0), 255)))
}
