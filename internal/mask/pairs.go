package mask

// PairObjects is the most objects that Pairs can speak of.
const PairObjects = 8

// Pairs is a set of ordered pairs of objects: bit 8*a+b is (a, b).
type Pairs uint64

// Sets of pairs.
const (
	AllPairs Pairs = 1<<64 - 1
	Twins    Pairs = 0x8040201008040201 // an object with itself
	everyRow Pairs = 0x0101010101010101
)

// Pair is the set of one pair; it is empty for objects beyond PairObjects.
func Pair(a, b int) Pairs {
	if max(a, b) >= PairObjects {
		return 0
	}
	return 1 << (8*a + b)
}

var withFirst = func() (table [256]Pairs) {
	for objects := range table {
		for a := range PairObjects {
			table[objects] |= Pairs(objects>>a&1) * 0xff << (8 * a)
		}
	}
	return table
}()

// WithFirst is the pairs whose first object is one of a set.
func WithFirst(objects uint8) Pairs { return withFirst[objects] }

// WithSecond is the pairs whose second object is one of a set.
func WithSecond(objects uint8) Pairs { return Pairs(objects) * everyRow }

// Seconds is the set of objects that are paired with a.
func (p Pairs) Seconds(a int) uint8 { return uint8(p >> (8 * a & 63)) }

// Swapped turns every pair round, by transposing ever larger blocks of the matrix.
func (p Pairs) Swapped() Pairs {
	t := (p ^ p>>7) & 0x00aa00aa00aa00aa
	p ^= t ^ t<<7
	t = (p ^ p>>14) & 0x0000cccc0000cccc
	p ^= t ^ t<<14
	t = (p ^ p>>28) & 0x00000000f0f0f0f0
	return p ^ t ^ t<<28
}
