package mask

import (
	"math/rand/v2"
	"testing"
)

const testFrames = 400

// randomMask returns a mask of a few runs, and the same set as booleans.
func randomMask(r *rand.Rand, space *Arena) (Mask, []bool) {
	first := r.IntN(testFrames / 2)
	last := first + r.IntN(testFrames/2)
	m, set := New(space, first, last), make([]bool, 2*testFrames)
	for range r.IntN(6) {
		from := first + r.IntN(last-first+1)
		to := min(last, from+r.IntN(150))
		m.Set(from, to)
		for f := from; f <= to; f++ {
			set[f] = true
		}
	}
	return m, set
}

func TestReachAgreesWithCounting(t *testing.T) {
	r, space := rand.New(rand.NewPCG(1, 1)), &Arena{}
	for range 20000 {
		space.Reset()
		a, inA := randomMask(r, space)
		b, inB := randomMask(r, space)
		from, length := r.IntN(200), 1+r.IntN(1<<r.IntN(8))
		want, run := Never, 0
		for f := from; f < testFrames && want == Never; f++ {
			if run++; !inA[f] || !inB[f] {
				run = 0
			} else if run == length {
				want = f + 1
			}
		}
		if got := Reach([]Mask{a, b}, from, 1<<20, length); got != want {
			t.Fatalf("Reach(%x, %x, %d, %d) = %d, want %d", a, b, from, length, got, want)
		}
	}
}

func TestShiftedOrAndRuns(t *testing.T) {
	r, space := rand.New(rand.NewPCG(2, 2)), &Arena{}
	for range 2000 {
		space.Reset()
		m, set := randomMask(r, space)
		shift, moved := r.IntN(200), New(space, 0, 2*testFrames)
		moved.Or(m, shift)
		covered := 0
		for first, last := range moved.Runs() {
			if moved.Has(first-1) || moved.Has(last+1) {
				t.Fatalf("run %d-%d is not whole", first, last)
			}
			for f := first; f <= last; f++ {
				if !set[f-shift] {
					t.Fatalf("frame %d is set after a shift of %d", f, shift)
				}
				covered++
			}
		}
		if covered != m.Count() {
			t.Fatalf("runs cover %d frames of %d", covered, m.Count())
		}
	}
}
