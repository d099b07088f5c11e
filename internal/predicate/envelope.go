package predicate

import (
	"cmp"
	"encoding/binary"
	"math"
	"math/bits"
	"sync"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
	"equivocal/internal/simd"
)

// An envelope bounds a segment's motion and boxes in the picture, eight frames at a time, so that most tests need not
// be worked out. It is never stored in a table: it belongs to the build that made it.
//
// Each object has these fields, with a byte for each block of frames. For each enveloped measure, they are the ranks of
// its greatest value and of its greatest negated value, or 0 if it is unknown. Next is whether the object moves, and
// then four bytes for each block, with a bit for each sector in which it does. Last is how far its box reaches.
const (
	blockFrames    = 8 // so that a block is a byte of a mask
	movesField     = 2 * len(enveloped)
	sectorsField   = movesField + 1
	sidesField     = sectorsField + 4 // right, left, bottom and top; the low sides have their bits flipped
	envelopeFields = sidesField + 4
	sectorDegrees  = 360.0 / 32
)

var enveloped = [...]struct {
	name     string
	inWidths bool
}{{"Speed", true}, {"Speed", false}, {"Acceleration", true}, {"TurnRate", false}}

// enveloper fills in some fields, from the first of them on, with the values of a test in one block.
type enveloper struct {
	test  *Test
	field int
	note  func(e envelope, block int, values []float64)
}

var envelopers = sync.OnceValue(func() (all []enveloper) {
	test := func(measure fill) *Test { return &Test{Definition: &Definition{measure: measure}} }
	for i, e := range enveloped {
		measure := measuresNamed(e.name)[0].fill
		high, low := test(measure), test(negated(measure))
		high.inWidths, low.inWidths = e.inWidths, e.inWidths
		high.sign = -1 // only a test of that sign gets a least speed
		all = append(all, enveloper{high, 2 * i, noteRank}, enveloper{low, 2*i + 1, noteRank})
	}
	for i, side := range []*column{right, left, bottom, top} {
		steps := func(out []float64, a, _ rows, _ *Test) {
			stepOfEach(out, a.of(side), 255/float64(cmp.Or(max(a.stage.Width, a.stage.Height), 2048)), float64(i%2))
		}
		all = append(all, enveloper{test(steps), sidesField + i, noteGreatest})
	}
	sectors := func(out []float64, a, _ rows, _ *Test) { sectorOfEach(out, a.of(a.vx), a.of(a.vy), a.of(a.moving)) }
	return append(all, enveloper{test(sectors), movesField, noteSectors})
})

//simd:kernel
func stepOf(side float64, perPixel, flips simd.Fixed) float64 {
	return math.Abs(255*flips - math.Trunc(simd.Min(simd.Max(side*perPixel, 0), 255)))
}

//simd:kernel
func sectorOf(vx, vy, moving float64) float64 {
	return onlyIf(moving == 1, simd.Max((direction(vx, vy)+180)*(1/sectorDegrees), 0))
}

// rank never falls as a value grows. It is from 2 to 254, with eight steps to each doubling between 1/32 and 2,000.
func rank(value float64) byte {
	const smallest = (1023 - 5) << 3
	steps := byte(min(max(int(math.Float64bits(math.Abs(value))>>49)-smallest, 0), 126))
	if value < 0 {
		return 128 - steps
	}
	return 128 + steps
}

func blocksOf(s *scene.Segment) int { return mask.Width(s.Frames) * 64 / blockFrames }

// Envelope makes a segment's. It is nil where it would be larger than the boxes, or they are unsound.
func Envelope(segment *scene.Segment, work *Workspace) []byte {
	blocks := blocksOf(segment)
	size := segment.Objects * envelopeFields * blocks
	if segment.FPS == 0 || size > segment.BoxesBytes() {
		return nil
	}
	var stage Stage
	stage.Open(segment, &Sites{}, work)
	all := make([]byte, size)
	for object := range segment.Objects {
		work.Reset()
		for _, by := range envelopers() {
			fields := envelope{all[(object*envelopeFields+by.field)*blocks:], blocks}
			err := stage.Measure(by.test, []int{object}, func(frame int, values []float64) {
				for len(values) > 0 {
					n := min(blockFrames-frame%blockFrames, len(values))
					by.note(fields, frame/blockFrames, values[:n])
					frame, values = frame+n, values[n:]
				}
			})
			if err != nil {
				return nil
			}
		}
	}
	return all
}

func noteRank(e envelope, block int, values []float64) {
	if most := greatestOf(values); known(most) {
		e.fields[block] = max(e.fields[block], rank(most))
	}
}

func noteGreatest(e envelope, block int, values []float64) {
	e.fields[block] = max(e.fields[block], byte(greatestOf(values)))
}

// greatestOf is NaN only if all are.
func greatestOf(values []float64) float64 {
	most := undefined
	for _, value := range values {
		if value > most || unknown(most) {
			most = value
		}
	}
	return most
}

func noteSectors(e envelope, block int, values []float64) {
	at := e.fields[e.blocks+4*block:]
	sectors := binary.LittleEndian.Uint32(at)
	for _, sector := range values {
		if known(sector) {
			sectors, e.fields[block] = sectors|1<<(int(sector)&31), 0xff
		}
	}
	binary.LittleEndian.PutUint32(at, sectors)
}

// envelope is that of one object.
type envelope struct {
	fields []byte
	blocks int
}

func envelopeOf(s *scene.Segment, object int) envelope {
	blocks := blocksOf(s)
	return envelope{s.Envelope()[object*envelopeFields*blocks:], blocks}
}

// word has a field's bytes for one word of a mask.
func (e envelope) word(field, w int) uint64 {
	return binary.LittleEndian.Uint64(e.fields[field*e.blocks+8*w:])
}

const eachByte = 0x0101010101010101

// atLeast has all the bits of each byte in which x is at least y.
func atLeast(x, y uint64) uint64 {
	const tops = 0x80 * eachByte
	return (x&^y | ((x|tops)-y&^tops)&^(x^y)) & tops >> 7 * 0xff
}

// keepAtLeast leaves the frames of the blocks in which a field reaches a rank.
func (e envelope) keepAtLeast(frames mask.Mask, field int, least byte) {
	for w := range frames.Words {
		frames.Words[w] &= atLeast(e.word(field, frames.Lo+w), uint64(least)*eachByte)
	}
}

// keepTouching leaves the blocks in which two boxes may meet.
func keepTouching(frames mask.Mask, a, b envelope) {
	for w := frames.Lo; w < frames.Hi(); w++ {
		for high := sidesField; high < envelopeFields; high += 2 {
			frames.Words[w-frames.Lo] &= atLeast(a.word(high, w), ^b.word(high+1, w)) &
				atLeast(b.word(high, w), ^a.word(high+1, w))
		}
	}
}

func (e envelope) sectors(block int) uint32 {
	return binary.LittleEndian.Uint32(e.fields[sectorsField*e.blocks+4*block:])
}

// keepAligned leaves the blocks in which two courses may be within some degrees, once b's is turned by some sectors.
func keepAligned(frames mask.Mask, a, b envelope, degrees float64, turn int) {
	const rounding = 0.1
	apart := int(min(max(degrees+rounding, 0), 180)/sectorDegrees) + 1
	for w, word := range frames.Words {
		for word != 0 {
			shift := bits.TrailingZeros64(word) &^ 7
			block := 8*(frames.Lo+w) + shift/8
			near := bits.RotateLeft32(b.sectors(block), turn-apart)
			for have := 1; have < 2*apart+1; have *= 2 {
				near |= bits.RotateLeft32(near, min(have, 2*apart+1-have))
			}
			if word &^= 0xff << shift; near&a.sectors(block) == 0 {
				frames.Words[w] &^= 0xff << shift
			}
		}
	}
}

// envelopeBound returns what narrows some frames by the envelopes of the test's objects, or nil.
func (t *Test) envelopeBound() func(frames mask.Mask, a, b envelope) {
	of, movers, limit := cmp.Or(t.of, &Measure{}), t.movers, t.limit
	if t.Keypoints != nil {
		return nil
	}
	for i, e := range enveloped {
		if of.Name == e.name && t.inWidths == e.inWidths {
			field, least := 2*i+int(flag(t.sign > 0 != of.opposite)), rank(-limit)
			return func(frames mask.Mask, a, _ envelope) { a.keepAtLeast(frames, field, least) }
		}
	}
	if (of == overlapMeasure || of == coverageMeasure) && !t.Holds(0) {
		return keepTouching
	}
	if movers == 0 {
		return nil
	}
	aligned := of.Name == courseAngleMeasure.Name && t.sign > 0
	return func(frames mask.Mask, a, b envelope) {
		if a.keepAtLeast(frames, movesField, 1); movers == 2 {
			b.keepAtLeast(frames, movesField, 1)
		}
		if aligned {
			keepAligned(frames, a, b, limit, 16*int(flag(of.opposite)))
		}
	}
}

// Enveloped reports whether an envelope bounds the test, on a video that offers so much.
func (t *Test) Enveloped(has Need) bool {
	t = t.For(has)
	return t.bound != nil && !t.OrUnknown && t.Pictured(has)
}

// RuleOut removes frames in which the segment's stored masks or its envelope show that a test is false.
// The second object is the first again for a test of one.
func (s *Stage) RuleOut(frames mask.Mask, t *Test, a, b int) {
	switch t = t.For(s.has); {
	case t.Needs&^s.has != 0: // which is to be refused
	case t.distance:
		t.ruleOutByTables(frames, s.Segment, a, b)
	case s.Envelope() != nil && t.Enveloped(s.has):
		t.bound(frames, envelopeOf(s.Segment, a), envelopeOf(s.Segment, b))
	}
}
