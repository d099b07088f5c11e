package pgcall

import (
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/jackc/pgx/v5/pgtype"

	"equivocal/fault"
)

// null is the length that stands for NULL.
const null = math.MaxUint32

// jsonbText is the first byte of a jsonb value.
const jsonbText = 1

// reader takes a message apart. The C module's messages are well formed.
type reader []byte

func (r *reader) uint32() uint32 {
	n := binary.BigEndian.Uint32(*r)
	*r = (*r)[4:]
	return n
}

func (r *reader) value() []byte {
	size := int32(r.uint32())
	if size < 0 {
		return nil
	}
	value := (*r)[:size:size]
	*r = (*r)[size:]
	return value
}

func (r *reader) string() string { return string(r.value()) }

func (r *reader) fault() *fault.Error {
	return &fault.Error{
		Code: fault.Code(r.string()), Message: r.string(), Detail: r.string(), Hint: r.string(),
		Source: r.string(), Position: int(r.uint32()),
	}
}

func appendUint32(message []byte, n uint32) []byte { return binary.BigEndian.AppendUint32(message, n) }

func appendString(message []byte, text string) []byte {
	return append(appendUint32(message, uint32(len(text))), text...)
}

// AppendError describes an error to the C module. A *fault.Error keeps its SQLSTATE, hint and position.
func AppendError(message []byte, err error) []byte {
	failure := fault.New(fault.Internal, "%v", err)
	if known, ok := errors.AsType[*fault.Error](err); ok {
		// What wrapped it says where it happened.
		where, wrapped := strings.CutSuffix(failure.Message, known.Error())
		*failure = *known
		if wrapped {
			failure.Message = where + known.Message
		}
	}
	for _, text := range []string{string(failure.Code), failure.Message, failure.Detail, failure.Hint, failure.Source} {
		message = appendString(message, strings.ToValidUTF8(strings.ReplaceAll(text, "\x00", "\uFFFD"), "\uFFFD"))
	}
	return appendUint32(message, uint32(failure.Position))
}

func appendValue(message []byte, types *pgtype.Map, oid uint32, value any) ([]byte, error) {
	if encoded := appendCommon(message, oid, value); encoded != nil {
		return encoded, nil
	}
	start := len(message)
	message = appendUint32(message, null)
	encoded, err := types.Encode(oid, pgtype.BinaryFormatCode, value, message)
	if err != nil {
		return nil, fmt.Errorf("encoding a value: %w", err)
	}
	if encoded == nil {
		return message, nil
	}
	binary.BigEndian.PutUint32(encoded[start:], uint32(len(encoded)-len(message)))
	return encoded, nil
}

// appendCommon spares the values that fill long results pgx's search for a plan. It returns nil for any other.
func appendCommon(message []byte, oid uint32, value any) []byte {
	switch v := value.(type) {
	case string:
		if oid == pgtype.TextOID {
			return appendString(message, v)
		}
	case *string:
		if v == nil {
			return appendUint32(message, null)
		}
		return appendCommon(message, oid, *v)
	case *float64:
		if v == nil {
			return appendUint32(message, null)
		}
		return appendCommon(message, oid, *v)
	case json.RawMessage:
		if oid == pgtype.JSONBOID && v != nil {
			return append(append(appendUint32(message, uint32(1+len(v))), jsonbText), v...)
		}
	case int32:
		if oid == pgtype.Int4OID {
			return appendUint32(appendUint32(message, 4), uint32(v))
		}
	case float64:
		if oid == pgtype.Float8OID {
			return appendFloat(message, v)
		}
	case []int32:
		if oid == pgtype.Int4ArrayOID && len(v) > 0 {
			message = startArray(message, pgtype.Int4OID, 4, len(v), 0)
			for _, n := range v {
				message = binary.BigEndian.AppendUint64(message, 4<<32|uint64(uint32(n)))
			}
			return message
		}
	case []float64:
		if oid == pgtype.Float8ArrayOID && len(v) > 0 {
			message = startArray(message, pgtype.Float8OID, 8, len(v), 0)
			for _, value := range v {
				message = appendFloat(message, value)
			}
			return message
		}
	case Numbers:
		if oid == pgtype.Float8ArrayOID {
			return v.appendTo(message)
		}
	}
	return nil
}

func appendFloat(message []byte, value float64) []byte {
	return binary.BigEndian.AppendUint64(appendUint32(message, 8), math.Float64bits(value))
}
