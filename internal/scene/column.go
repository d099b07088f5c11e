package scene

import (
	"encoding/binary"
	"math"

	"equivocal/internal/simd"
)

// A column of numbers is stored exactly, in the narrowest of these forms.
// The first three hold each value's decimal digits as an offset from the least.
const (
	offsets8 = iota
	offsets16
	offsets32
	floats32
	floats64
)

var powersOfTen = [...]float64{1, 1e1, 1e2, 1e3, 1e4, 1e5, 1e6, 1e7}

// decimalForm finds the fewest decimal places that spell every value, and the range of their digits.
func decimalForm(values []float64) (places int, least, most float64, ok bool) {
	for places, scale := range powersOfTen {
		least, most, ok = math.Inf(1), math.Inf(-1), true
		for _, value := range values {
			digits := math.RoundToEven(value * scale)
			if ok = digits/scale == value; !ok {
				break
			}
			if digits < least {
				least = digits
			}
			if digits > most {
				most = digits
			}
		}
		if ok {
			return places, least, most, most-least <= math.MaxUint32 && least > -1<<52 && most < 1<<52
		}
	}
	return 0, 0, 0, false
}

func putColumn(out []byte, values []float64) []byte {
	places, least, most, ok := decimalForm(values)
	if !ok || len(values) == 0 {
		return putFloats(out, values)
	}
	form := offsets32
	if most-least <= math.MaxUint8 {
		form = offsets8
	} else if most-least <= math.MaxUint16 {
		form = offsets16
	}
	out = binary.AppendVarint(putCount(putCount(out, form), places), int64(least))
	for _, value := range values {
		offset := uint32(math.RoundToEven(value*powersOfTen[places]) - least)
		out = binary.LittleEndian.AppendUint32(out, offset)[:len(out)+1<<form]
	}
	return out
}

func putFloats(out []byte, values []float64) []byte {
	narrow := make([]float32, len(values))
	for i, value := range values {
		if narrow[i] = float32(value); float64(narrow[i]) != value && !math.IsNaN(value) {
			return put(putCount(out, floats64), values...)
		}
	}
	return put(putCount(out, floats32), narrow...)
}

// column is a view of a stored one. The zero value is one that is missing.
type column struct {
	form        int
	base, scale float64
	values      []byte
}

var formBytes = [...]int{offsets8: 1, offsets16: 2, offsets32: 4, floats32: 4, floats64: 8}

// column takes one of n values.
func (r *reader) column(c *column, n int) {
	c.form, c.base, c.scale = r.count(), 0, 1
	if c.form >= len(formBytes) {
		r.failed = true
		return
	}
	if c.form < floats32 {
		c.scale = powersOfTen[r.count()%len(powersOfTen)]
		c.base = float64(r.signed())
	}
	c.values = take[byte](r, n*formBytes[c.form])
}

// decode writes NaN for a column that is missing.
func (c *column) decode(out []float64, n int) {
	r := reader{rest: c.values}
	switch {
	case c.values == nil:
		simd.Fill(out, math.NaN())
	case c.form == offsets8:
		widen(out, c.values, c.base, c.scale)
	case c.form == offsets16:
		widen(out, take[uint16](&r, n), c.base, c.scale)
	case c.form == offsets32:
		widen(out, take[uint32](&r, n), c.base, c.scale)
	case c.form == floats32:
		widen(out, take[float32](&r, n), c.base, c.scale)
	default:
		copy(out, take[float64](&r, n))
	}
}

func widen[T uint8 | uint16 | uint32 | float32](out []float64, stored []T, base, scale float64) {
	if len(out) == len(stored) {
		simd.Widen(out, stored, base, scale)
	}
}
