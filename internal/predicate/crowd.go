package predicate

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"math/bits"

	"equivocal/internal/mask"
	"equivocal/internal/simd"
)

// A crowd has too many pairs for a sheet. These bound some tests of a pair by each object's course and sides.

// implied narrows some frames by what must be so wherever a test holds, given the rows of its objects.
type implied struct {
	*Sheet
	keep func(frames mask.Mask, a, b strip)
}

// roundingDegrees is more than the ways of working out an angle differ by.
const roundingDegrees = 0.1

func (t *Test) impliedIn(inWorld bool) (all []implied) {
	if (t.of == overlapMeasure || t.of == coverageMeasure) && t.sign < 0 && !t.Holds(0) {
		all = append(all, implied{sides, keepTouching})
	}
	if t.movers == 0 {
		return all
	}
	moves := courses[int(flag(inWorld))]
	all = append(all, implied{moves, keepMoving(t.movers)})
	if t.of != nil && t.of.Name == courseAngleMeasure.Name && t.sign > 0 {
		all = append(all, implied{moves, keepAligned(t.limit, 16*int(flag(t.of.reversed)))})
	}
	if t.Topic == Headed && !inWorld { // in the world, b may face another way than it moves
		all = append(all, implied{moves, keepAligned(sameWayDegrees, 0)})
	}
	return all
}

// keepTouching leaves the blocks in which two boxes may meet.
func keepTouching(frames mask.Mask, a, b strip) {
	for w := frames.Lo; w < frames.Hi(); w++ {
		for high := 0; high < sides.rows; high += 2 {
			frames.Words[w-frames.Lo] &= simd.AtLeast(a.word(high, w), ^b.word(high+1, w)) &
				simd.AtLeast(b.word(high, w), ^a.word(high+1, w))
		}
	}
}

func keepMoving(movers int) func(frames mask.Mask, a, b strip) {
	return func(frames mask.Mask, a, b strip) {
		if movers == 1 {
			b = a
		}
		for w := range frames.Words {
			frames.Words[w] &= a.word(movesRow, frames.Lo+w) & b.word(movesRow, frames.Lo+w)
		}
	}
}

// keepAligned leaves the blocks in which two courses may be within some degrees, once b's is turned by some sectors.
func keepAligned(degrees float64, turn int) func(frames mask.Mask, a, b strip) {
	apart := sectorsWithin(degrees)
	return func(frames mask.Mask, a, b strip) {
		keepBlocks(frames, func(block int) bool {
			return a.sectors(block)&widened(bits.RotateLeft32(b.sectors(block), turn), apart) != 0
		})
	}
}

func sectorsWithin(degrees float64) int {
	return int(min(max(degrees+roundingDegrees, 0), 180)/sectorDegrees) + 1
}

// widened adds to some sectors so many on each side.
func widened(sectors uint32, by int) uint32 {
	sectors = bits.RotateLeft32(sectors, -by)
	for have := 1; have < 2*by+1; have *= 2 {
		sectors |= bits.RotateLeft32(sectors, min(have, 2*by+1-have))
	}
	return sectors
}

func keepBlocks(frames mask.Mask, keep func(block int) bool) {
	for w, word := range frames.Words {
		for word != 0 {
			shift := bits.TrailingZeros64(word) &^ 7
			if word &^= 0xff << shift; !keep(8*(frames.Lo+w) + shift/8) {
				frames.Words[w] &^= 0xff << shift
			}
		}
	}
}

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
