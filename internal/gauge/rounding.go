package gauge

import "math"

// Rounded gives a value to the millimetre or the millisecond, or nil if it is not finite.
func Rounded(value float64) *float64 { return orNil(ToThousandths(value)) }

// ToThousandths is Rounded, with NaN for nil.
func ToThousandths(value float64) float64 { return roundTo(value, 1e3) + (value - value) }

// Precise gives a value to six decimals, as suits a measure of any size, or nil if it is not finite.
func Precise(value float64) *float64 { return orNil(toMillionths(value)) }

func toMillionths(value float64) float64 { return roundTo(value, 1e6) }

// roundTo leaves alone what is too large to have such parts. The sum makes -0 plain 0.
func roundTo(value, parts float64) float64 {
	if math.Abs(value) > 1e15/parts {
		return value
	}
	const underHalf = 0.49999999999999994 // with which this is math.Round, in a third of its time
	return math.Trunc(float64(value*parts)+math.Copysign(underHalf, value))/parts + 0
}

func orNil(value float64) *float64 {
	if !isKnown(value) {
		return nil
	}
	return &value
}

func isKnown(value float64) bool { return !math.IsNaN(value - value) }
