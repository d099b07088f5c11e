package pgcall

// Values is a row of a result, or a part of one, in the form in which it is sent.
// It is for results so long that Return's work on each value counts. Nothing checks its types.
type Values []byte

// Int4 adds an integer.
func (v Values) Int4(n int32) Values { return appendUint32(appendUint32(v, 4), uint32(n)) }

// Float8 adds a double precision.
func (v Values) Float8(n float64) Values { return appendFloat(v, n) }

// Text adds a text.
func (v Values) Text(text string) Values { return appendString(v, text) }

// Null adds a NULL of any type.
func (v Values) Null() Values { return appendUint32(v, null) }

// Bool adds a boolean.
func (v Values) Bool(b bool) Values {
	if b {
		return append(appendUint32(v, 1), 1)
	}
	return append(appendUint32(v, 1), 0)
}

// JSON adds a jsonb, for which nil is NULL.
func (v Values) JSON(text []byte) Values {
	if text == nil {
		return v.Null()
	}
	return append(append(appendUint32(v, uint32(1+len(text))), jsonbText), text...)
}

// ReturnValues is Return for a whole row of Values.
func (c *Call) ReturnValues(row Values) error { return c.endRow(append(c.rows, row...)) }
