package simd

import "golang.org/x/sys/cpu"

// enabled is read by the assembly, which does nothing without it.
var enabled = cpu.X86.HasAVX2

// Each of these does a multiple of four values, and returns how many. No slice may be shorter than the first.

//go:noescape
func fastDistances(out, ax, ay, bx, by []float64) int

//go:noescape
func fastDivideByMean(values, a, b []float64) int

//go:noescape
func fastBelow(values []float64, sign, limit float64) (word uint64, done int)

//go:noescape
func fastWiden8(out []float64, stored []uint8, base, scale float64) int

//go:noescape
func fastWiden16(out []float64, stored []uint16, base, scale float64) int
