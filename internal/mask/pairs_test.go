package mask

import "testing"

func TestSwappedTurnsEachPairRound(t *testing.T) {
	for a := range PairObjects {
		for b := range PairObjects {
			if got := Pair(a, b).Swapped(); got != Pair(b, a) || got != WithFirst(1<<b)&WithSecond(1<<a) {
				t.Errorf("(%d, %d) swapped is %x", a, b, got)
			}
		}
	}
}
