package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"
)

type cellKind int

const (
	kindNull cellKind = iota
	kindText
	kindNumber
	kindJSON
)

// Cell is one value of a result. The zero cell is NULL.
type Cell struct {
	kind  cellKind
	value string      // in full, for CSV and JSON
	shown string      // for a table
	later func() Cell // if not nil, it gives the value
}

func Text(text string) Cell { return Cell{kindText, text, text, nil} }

func Int[N ~int | ~int16 | ~int32 | ~int64 | ~uint32](n N) Cell {
	digits := strconv.FormatInt(int64(n), 10)
	return Cell{kindNumber, digits, digits, nil}
}

// Float is rounded in a table only; -1 decimals keeps them all. What is not finite is NULL.
func Float(x float64, decimals int) Cell {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return Cell{}
	}
	return Cell{kindNumber, strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(x, 'f', decimals, 64), nil}
}

func Bool(truth bool) Cell {
	if truth {
		return Cell{kindJSON, "true", "yes", nil}
	}
	return Cell{kindJSON, "false", "no", nil}
}

// JSON holds a map, slice, struct or json.RawMessage, which stays nested in JSON output.
func JSON[T any](value T) Cell {
	encoded, err := EncodeJSON(value)
	if err != nil || encoded == "null" {
		return Cell{}
	}
	return Cell{kindJSON, encoded, encoded, nil}
}

// JSONShownAs is JSON and then ShownAs, for long tables: it encodes the value only for a format that has it.
func JSONShownAs[T any](value T, text string) Cell {
	return Cell{kindJSON, "", text, func() Cell { return JSON(value) }}
}

// ShownAs gives the cell a form for people, such as "1.2 MB", that only a table uses.
func (c Cell) ShownAs(text string) Cell {
	c.shown = text
	return c
}

// Shown is the form that a table uses.
func (c Cell) Shown() string { return c.shown }

func (c Cell) full() Cell {
	if c.later != nil {
		return c.later()
	}
	return c
}

func (c Cell) json() string {
	switch c = c.full(); c.kind {
	case kindNull:
		return "null"
	case kindText:
		quoted, _ := EncodeJSON(c.value) // any string can be encoded
		return quoted
	default:
		return c.value
	}
}

// csv puts an apostrophe before text that a spreadsheet would run as a formula.
func (c Cell) csv() string {
	c = c.full()
	start := strings.TrimLeftFunc(c.value, unicode.IsSpace)
	if c.kind != kindText || start == "" || !strings.ContainsAny(start[:1], "=+-@") {
		return c.value
	}
	if _, err := strconv.ParseInt(c.value, 10, 64); err == nil {
		return c.value
	}
	return "'" + c.value
}

// EncodeJSON writes a value on one line, with control characters escaped.
func EncodeJSON[T any](value T) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return escapeControls(strings.TrimSpace(encoded.String()), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }), err
}

// Printable spells out the characters with which users' text could steer a terminal.
func Printable(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// PrintableLines is Printable for text that may have several lines.
func PrintableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = Printable(line)
	}
	return strings.Join(lines, "\n")
}

func isControl(r rune) bool {
	return unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r)
}

func escapeControls(text string, escape func(rune) string) string {
	if !strings.ContainsFunc(text, isControl) && utf8.ValidString(text) { // a stray byte may be a control too
		return text
	}
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if isControl(r) {
			safe.WriteString(escape(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// Optional is NULL for empty text.
func Optional(text string) Cell {
	if text == "" {
		return Cell{}
	}
	return Text(text)
}

// OptionalFloat is NULL for nil.
func OptionalFloat(value *float64, decimals int) Cell {
	if value == nil {
		return Cell{}
	}
	return Float(*value, decimals)
}

// Time is NULL for the zero time. A table shows it in a shorter layout.
func Time(t time.Time, layout string) Cell {
	if t.IsZero() {
		return Cell{}
	}
	return Text(t.Format("2006-01-02T15:04:05.000Z07:00")).ShownAs(t.Format(layout))
}

// OneLine folds the line breaks and indentation of a query or an expression.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
