package formats

import (
	"bytes"
	"encoding/binary"
	"fmt"
	"math"
	"math/big"
	"strconv"
	"time"

	"github.com/parquet-go/parquet-go"
	"github.com/parquet-go/parquet-go/format"
)

// speller appends a value as a table's cell would have it.
type speller func([]byte, *parquet.Value) []byte

const (
	mostDecimals = 76 // as many as the widest decimal type has
	naiveTime    = "2006-01-02T15:04:05.999999999"
)

// spellerOf returns nil for a type that is neither text nor a number.
func spellerOf(kind parquet.Type) speller {
	if annotation := kind.LogicalType(); annotation != nil {
		if spell := logicalSpeller(annotation); spell != nil {
			return spell
		}
	}
	switch kind.Kind() {
	case parquet.Boolean:
		return func(text []byte, v *parquet.Value) []byte { return strconv.AppendBool(text, v.Boolean()) }
	case parquet.Int32:
		return func(text []byte, v *parquet.Value) []byte { return strconv.AppendInt(text, int64(v.Int32()), 10) }
	case parquet.Int64:
		return func(text []byte, v *parquet.Value) []byte { return strconv.AppendInt(text, v.Int64(), 10) }
	case parquet.Int96:
		return spellInt96
	case parquet.Float:
		return func(text []byte, v *parquet.Value) []byte {
			return strconv.AppendFloat(text, float64(v.Float()), 'f', -1, 32)
		}
	case parquet.Double:
		return func(text []byte, v *parquet.Value) []byte { return strconv.AppendFloat(text, v.Double(), 'f', -1, 64) }
	case parquet.ByteArray:
		return func(text []byte, v *parquet.Value) []byte { return append(text, bytes.TrimSpace(v.ByteArray())...) }
	default:
		return nil
	}
}

func logicalSpeller(annotation *format.LogicalType) speller {
	switch logical := annotation.Value.(type) {
	case *format.IntType:
		if logical.IsSigned {
			return nil
		}
		mask := uint64(math.MaxUint64) >> (64 - min(uint8(logical.BitWidth), 64))
		return func(text []byte, v *parquet.Value) []byte { return strconv.AppendUint(text, v.Uint64()&mask, 10) }
	case *format.DecimalType:
		places := min(int(logical.Scale), mostDecimals)
		divisor := new(big.Int).Exp(big.NewInt(10), big.NewInt(int64(places)), nil)
		return func(text []byte, v *parquet.Value) []byte {
			return append(text, new(big.Rat).SetFrac(unscaled(v), divisor).FloatString(places)...)
		}
	case *format.TimestampType:
		unit, layout := unitOf(logical.Unit), naiveTime
		if logical.IsAdjustedToUTC {
			layout = time.RFC3339Nano
		}
		return func(text []byte, v *parquet.Value) []byte {
			return time.Unix(0, v.Int64()*int64(unit)).UTC().AppendFormat(text, layout)
		}
	case *format.TimeType:
		unit := unitOf(logical.Unit)
		return func(text []byte, v *parquet.Value) []byte {
			return time.Unix(0, v.Int64()*int64(unit)).UTC().AppendFormat(text, "15:04:05.999999999")
		}
	case *format.DateType:
		return func(text []byte, v *parquet.Value) []byte {
			return time.Unix(0, 0).UTC().AddDate(0, 0, int(v.Int32())).AppendFormat(text, time.DateOnly)
		}
	case *format.UUIDType:
		return func(text []byte, v *parquet.Value) []byte {
			b := v.ByteArray()
			return fmt.Appendf(text, "%x-%x-%x-%x-%x", b[:4], b[4:6], b[6:8], b[8:10], b[10:])
		}
	}
	return nil
}

func unitOf(unit format.TimeUnit) time.Duration {
	switch unit.Value.(type) {
	case *format.MilliSeconds:
		return time.Millisecond
	case *format.MicroSeconds:
		return time.Microsecond
	}
	return time.Nanosecond
}

// spellInt96 reads the nanoseconds of a Julian day. Writers differ on their time zone, so it names none.
func spellInt96(text []byte, v *parquet.Value) []byte {
	const dayOf1970 = 2440588
	words := v.Int96()
	nanoseconds := int64(words[1])<<32 | int64(words[0])
	return time.Unix((int64(words[2])-dayOf1970)*24*60*60, nanoseconds).UTC().AppendFormat(text, naiveTime)
}

// spellHalf reads a 16-bit float: a sign, 5 bits of exponent and 10 of fraction.
func spellHalf(text []byte, v *parquet.Value) []byte {
	bits := binary.LittleEndian.Uint16(v.ByteArray())
	exponent, fraction := int(bits>>10&0x1f), float64(bits&0x3ff)
	value := math.Ldexp(1024+fraction, exponent-25)
	switch {
	case exponent == 0:
		value = math.Ldexp(fraction, -24)
	case exponent == 0x1f && fraction == 0:
		value = math.Inf(1)
	case exponent == 0x1f:
		value = math.NaN()
	}
	if bits>>15 == 1 {
		value = -value
	}
	return strconv.AppendFloat(text, value, 'f', -1, 32)
}

// unscaled returns the digits of a decimal.
func unscaled(v *parquet.Value) *big.Int {
	switch v.Kind() {
	case parquet.Int32:
		return big.NewInt(int64(v.Int32()))
	case parquet.Int64:
		return big.NewInt(v.Int64())
	}
	twosComplement := v.ByteArray()
	digits := new(big.Int).SetBytes(twosComplement)
	if len(twosComplement) > 0 && twosComplement[0] >= 0x80 {
		digits.Sub(digits, new(big.Int).Lsh(big.NewInt(1), uint(8*len(twosComplement))))
	}
	return digits
}
