package simd

// ShortsAtOnce divides the length of every row that Dot and AddScaled take.
const ShortsAtOnce = 32

// Dot is the sum of the products of weights and a row.
func Dot(weights []float32, row []int16) float32 {
	var lanes [8]float32
	weights = weights[:len(row)]
	if fastDot(&lanes, weights, row) == 0 {
		var sums [ShortsAtOnce]float32
		for i, value := range row {
			sums[i%ShortsAtOnce] += float32(weights[i] * float32(value))
		}
		for i := range lanes {
			lanes[i] = (sums[i] + sums[i+8]) + (sums[i+16] + sums[i+24])
		}
	}
	return ((lanes[0] + lanes[1]) + (lanes[2] + lanes[3])) + ((lanes[4] + lanes[5]) + (lanes[6] + lanes[7]))
}

// AddScaled adds a multiple of a row to weights.
func AddScaled(weights []float32, row []int16, times float32) {
	weights = weights[:len(row)]
	for i := fastAddScaled(weights, row, times); i < len(row); i++ {
		weights[i] += float32(times * float32(row[i]))
	}
}
