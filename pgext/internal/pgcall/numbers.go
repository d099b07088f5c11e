package pgcall

import (
	"math"

	"github.com/jackc/pgx/v5/pgtype"
)

// Numbers is a result's float8[], with NaN for a NULL element. Without elements it is NULL itself.
type Numbers []float64

// NumbersOf takes nil for a NULL element.
func NumbersOf(values []*float64) (numbers Numbers) {
	for _, value := range values {
		if value == nil {
			numbers = append(numbers, math.NaN())
		} else {
			numbers = append(numbers, *value)
		}
	}
	return numbers
}

func (n Numbers) appendTo(message []byte) []byte {
	if len(n) == 0 {
		return appendUint32(message, null)
	}
	const dimensions, lowerBound, header = 1, 1, 20
	nulls := 0
	for _, value := range n {
		if math.IsNaN(value) {
			nulls++
		}
	}
	size := header + 12*len(n) - 8*nulls
	for _, field := range [...]int{size, dimensions, min(nulls, 1), pgtype.Float8OID, len(n), lowerBound} {
		message = appendUint32(message, uint32(field))
	}
	for _, value := range n {
		if math.IsNaN(value) {
			message = appendUint32(message, null)
		} else {
			message = appendFloat(message, value)
		}
	}
	return message
}
