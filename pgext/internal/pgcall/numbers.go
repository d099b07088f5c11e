package pgcall

import (
	"math"
	"slices"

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
	nulls := 0
	for _, value := range n {
		if math.IsNaN(value) {
			nulls++
		}
	}
	message = startArray(message, pgtype.Float8OID, 8, len(n), nulls)
	for _, value := range n {
		if math.IsNaN(value) {
			message = appendUint32(message, null)
		} else {
			message = appendFloat(message, value)
		}
	}
	return message
}

// startArray takes the type and width of its elements, their count, and how many of them are NULL.
func startArray(message []byte, oid uint32, width, count, nulls int) []byte {
	const dimensions, lowerBound, header = 1, 1, 20
	size := header + 4*count + width*(count-nulls)
	message = appendUint32(appendUint32(slices.Grow(message, 4+size), uint32(size)), dimensions)
	message = appendUint32(appendUint32(message, uint32(min(nulls, 1))), oid)
	return appendUint32(appendUint32(message, uint32(count)), lowerBound)
}
