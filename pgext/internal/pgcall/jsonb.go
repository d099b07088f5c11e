package pgcall

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"math"
	"slices"
	"strconv"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/tracks"
)

// These lay jsonb out as PostgreSQL stores it, like the row around it.
// Parsing a small object, or building it with the server's functions, takes longer than all the rest of its row.
const (
	isObject     = 0x20000000
	isArray      = 0x40000000
	isString     = 0
	isNumeric    = 0x10000000
	isContainer  = 0x50000000
	hasOffset    = 0x80000000
	offsetStride = 32 // so many entries apart, one gives its end instead of its length
	negative     = 0x4000
	digitBase    = 10_000
)

// Keys is those of some JSON objects, which differ from each other.
type Keys struct {
	names []string
	order []int // in which jsonb keeps them
	err   error
}

// NewKeys takes them in the order in which their values will be given.
func NewKeys(names []string) Keys {
	k := Keys{names: names, order: make([]int, len(names))}
	for i, name := range names {
		k.order[i], k.err = i, cmp.Or(k.err, checkText(name))
	}
	slices.SortFunc(k.order, func(i, j int) int {
		return cmp.Or(len(names[i])-len(names[j]), cmp.Compare(names[i], names[j]))
	})
	return k
}

// Object adds a jsonb object of strings.
func (r *Cells) Object(keys *Keys, values []string) {
	start := r.startJSON(keys.err)
	rows, object := openContainer(r.rows, isObject, len(values))
	for _, texts := range [...][]string{keys.names, values} {
		for _, i := range keys.order {
			rows = object.end(append(rows, texts[i]...), isString)
		}
	}
	for _, value := range values {
		if err := checkText(value); err != nil {
			r.err = err
		}
	}
	r.endVarlena(start, rows)
}

// Spans adds a jsonb array, with [first, last] for each.
func (r *Cells) Spans(spans []tracks.Span) {
	start := r.startJSON(nil)
	rows, all := openContainer(r.rows, isArray, len(spans))
	for _, span := range spans {
		var ends container
		rows, ends = openContainer(all.align(rows), isArray, 2)
		for _, frame := range [...]int64{int64(span.First), int64(span.Last)} {
			rows = ends.end(appendNumeric(ends.align(rows), frame < 0, uint64(max(frame, -frame)), 0), isNumeric)
		}
		rows = all.end(rows, isContainer)
	}
	r.endVarlena(start, rows)
}

// NumberObject adds a jsonb object of those values that are finite, or NULL if none is.
func (r *Cells) NumberObject(keys *Keys, values []float64) {
	count := 0
	for _, value := range values {
		if isFinite(value) {
			count++
		}
	}
	if count == 0 {
		r.null(pgtype.JSONBOID)
		return
	}
	start := r.startJSON(keys.err)
	rows, object := openContainer(r.rows, isObject, count)
	for _, i := range keys.order {
		if isFinite(values[i]) {
			rows = object.end(append(rows, keys.names[i]...), isString)
		}
	}
	for _, i := range keys.order {
		if isFinite(values[i]) {
			whole, exponent := decimal(math.Abs(values[i]))
			rows = object.end(appendNumeric(object.align(rows), values[i] < 0, whole, exponent), isNumeric)
		}
	}
	r.endVarlena(start, rows)
}

func (r *Cells) startJSON(err error) (at int) {
	if err != nil {
		r.err = err
	}
	return r.startVarlena(pgtype.JSONBOID, 4)
}

// container is an array or an object that is being laid out. An object has all of its keys, and then their values.
type container struct {
	entries, data, from int // where those start, and the part in hand
	parts               int // so far
}

func openContainer(rows []byte, kind uint32, count int) ([]byte, container) {
	rows = binary.NativeEndian.AppendUint32(rows, kind|uint32(count))
	if kind == isObject {
		count *= 2
	}
	data := len(rows) + 4*count
	return slices.Grow(rows, 4*count)[:data], container{entries: len(rows), data: data, from: data}
}

// align must come before a number or a container.
func (c *container) align(rows []byte) []byte {
	padded := len(rows) + (c.data-len(rows))&3
	return append(rows, 0, 0, 0)[:padded]
}

// end gives the part that was last appended its entry.
func (c *container) end(rows []byte, kind uint32) []byte {
	if c.parts%offsetStride == 0 {
		c.from, kind = c.data, kind|hasOffset
	}
	binary.NativeEndian.PutUint32(rows[c.entries+4*c.parts:], kind|uint32(len(rows)-c.from))
	c.from, c.parts = len(rows), c.parts+1
	return rows
}

func isFinite(value float64) bool { return math.Abs(value) <= math.MaxFloat64 }

// appendNumeric adds a numeric: its length, its sign and scale, the weight of its first digit, and the digits.
func appendNumeric(to []byte, below0 bool, whole uint64, exponent int) []byte {
	var digits [6]uint16 // from the last
	count := 0
	if whole != 0 && exponent&3 != 0 {
		short := [...]uint64{1, 10, 100, 1000}[exponent&3]
		digits[0], whole, count = uint16(whole%digitBase*short%digitBase), whole/(digitBase/short), 1
	}
	for ; whole != 0; count++ {
		digits[count], whole = uint16(whole%digitBase), whole/digitBase
	}
	signAndScale := uint16(max(0, -exponent))
	if below0 {
		signAndScale |= negative
	}
	to = binary.NativeEndian.AppendUint32(to, uint32(8+2*count)<<varlenaShift)
	to = binary.NativeEndian.AppendUint16(to, signAndScale)
	to = binary.NativeEndian.AppendUint16(to, uint16(exponent>>2+max(count-1, 0)))
	for i := count - 1; i >= 0; i-- {
		to = binary.NativeEndian.AppendUint16(to, digits[i])
	}
	return to
}

// decimal gives the fewest digits that identify a value which is not negative, and their power of ten.
func decimal(value float64) (whole uint64, exponent int) {
	if value == 0 {
		return 0, 0
	}
	if millionths := math.RoundToEven(value * 1e6); value < 1e9 && millionths/1e6 == value {
		for whole, exponent = uint64(millionths), -6; whole%10 == 0; exponent++ {
			whole /= 10
		}
		return whole, exponent
	}
	digits, power, _ := bytes.Cut(strconv.AppendFloat(make([]byte, 0, 32), value, 'e', -1, 64), []byte("e"))
	exponent, _ = strconv.Atoi(string(power))
	for _, digit := range digits {
		if digit != '.' {
			whole, exponent = 10*whole+uint64(digit-'0'), exponent-1
		}
	}
	return whole, exponent + 1
}
