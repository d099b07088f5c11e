//go:build !amd64

package simd

func fastDistances(_, _, _, _, _ []float64) int             { return 0 }
func fastDivideByMean(_, _, _ []float64) int                { return 0 }
func fastBelow(_ []float64, _, _ float64) (uint64, int)     { return 0, 0 }
func fastWiden8(_ []float64, _ []uint8, _, _ float64) int   { return 0 }
func fastWiden16(_ []float64, _ []uint16, _, _ float64) int { return 0 }
