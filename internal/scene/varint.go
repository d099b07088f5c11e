package scene

import (
	"encoding/binary"
	"math"
)

func (r *reader) signed() int64 {
	if len(r.rest) >= 2 && r.rest[0]&r.rest[1] < 0x80 { // most take one byte or two, which needs no loop
		more := uint(r.rest[0] >> 7)
		zigzag := uint(r.rest[0]&0x7f) | more*uint(r.rest[1])<<7
		r.rest = r.rest[1+more:]
		return int64(zigzag>>1) ^ -int64(zigzag&1)
	}
	value, n := binary.Varint(r.rest)
	if n <= 0 {
		r.rest, r.failed = nil, true
		return 0
	}
	r.rest = r.rest[n:]
	return value
}

// count reads a number that is not negative and fits 32 bits.
func (r *reader) count() int {
	value := r.signed()
	if value < 0 || value > math.MaxInt32 {
		r.rest, r.failed = nil, true
		return 0
	}
	return int(value)
}

func (r *reader) text() []byte { return take[byte](r, r.count()) }

func putCount(out []byte, n int) []byte { return binary.AppendVarint(out, int64(n)) }

func putText(out []byte, text string) []byte { return append(putCount(out, len(text)), text...) }
