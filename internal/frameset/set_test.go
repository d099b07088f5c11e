package frameset

import (
	"math/rand/v2"
	"testing"
)

func fromBits(bits uint32) (s Set) {
	for frame := range int32(32) {
		if bits>>frame&1 != 0 {
			s = s.Union(Of(frame, frame))
		}
	}
	return s
}

func TestSetsBehaveAsBitsDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		x, y := random.Uint32()&random.Uint32(), random.Uint32()|random.Uint32()
		a, b := fromBits(x), fromBits(y)
		if !a.Union(b).Equal(fromBits(x|y)) || !a.Intersect(b).Equal(fromBits(x&y)) ||
			!a.Subtract(b).Equal(fromBits(x&^y)) || b.Covers(a) != (x&^y == 0) || a.Overlaps(b) != (x&y != 0) {
			t.Fatalf("%v and %v", a, b)
		}
	}
}
