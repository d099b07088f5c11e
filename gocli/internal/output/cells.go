package output

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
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
	value string // in full, for CSV and JSON
	shown string // for a table
	// spell, if not nil, gives either of those. A long table needs only one.
	spell func(inFull bool) string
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
	return Cell{kind: kindNumber, spell: func(inFull bool) string {
		if inFull {
			return strconv.FormatFloat(x, 'f', -1, 64)
		}
		return strconv.FormatFloat(x, 'f', decimals, 64)
	}}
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

// Spans holds the first and last frame of each, of which there is at least one.
func Spans(spans [][2]int) Cell {
	return Cell{kind: kindJSON, spell: func(inFull bool) string {
		start, within, between, end := "", "-", "; ", ""
		if inFull {
			start, within, between, end = "[[", ",", "],[", "]]"
		}
		text := append(make([]byte, 0, 64), start...)
		for i, span := range spans {
			if i > 0 {
				text = append(text, between...)
			}
			text = strconv.AppendInt(append(strconv.AppendInt(text, int64(span[0]), 10), within...), int64(span[1]), 10)
		}
		return string(append(text, end...))
	}}
}

// Pairs holds a text for each of some names, or is NULL for nil.
func Pairs(texts map[string]string) Cell {
	if texts == nil {
		return Cell{}
	}
	pairs := make([][2]string, 0, len(texts))
	for _, name := range slices.Sorted(maps.Keys(texts)) {
		pairs = append(pairs, [2]string{name, texts[name]})
	}
	return PairList(pairs)
}

// PairList is Pairs for names and texts that are in order.
func PairList(pairs [][2]string) Cell {
	return Cell{kind: kindJSON, spell: func(inFull bool) string {
		text := make([]byte, 0, 64)
		for _, pair := range pairs {
			if inFull {
				text = append(appendQuoted(append(appendQuoted(text, pair[0]), ':'), pair[1]), ',')
			} else {
				text = append(append(append(append(text, pair[0]...), '='), pair[1]...), ' ')
			}
		}
		if text = text[:max(0, len(text)-1)]; inFull {
			return "{" + string(text) + "}"
		}
		return string(text)
	}}
}

// ShownAs gives the cell a form for people, such as "1.2 MB", that only a table uses.
func (c Cell) ShownAs(text string) Cell { return Cell{c.kind, c.full(), text, nil} }

// Shown is the form that a table uses.
func (c Cell) Shown() string {
	if c.spell != nil {
		return c.spell(false)
	}
	return c.shown
}

func (c Cell) full() string {
	if c.spell != nil {
		return c.spell(true)
	}
	return c.value
}

func (c Cell) json() string {
	switch c.kind {
	case kindNull:
		return "null"
	case kindText:
		return string(appendQuoted(make([]byte, 0, 64), c.value))
	default:
		return c.full()
	}
}

func appendQuoted(to []byte, text string) []byte {
	quoted, _ := jsontext.AppendQuote(to[len(to):], text) // it replaces what is no UTF-8
	return append(to, printableJSON(string(quoted))...)
}

func printableJSON(encoded string) string {
	return escapeControls(encoded, func(r rune) string { return fmt.Sprintf(`\u%04x`, r) })
}

// csv puts an apostrophe before text that a spreadsheet would run as a formula.
func (c Cell) csv() string {
	start := strings.TrimLeftFunc(c.value, unicode.IsSpace)
	if c.kind != kindText || start == "" || !strings.ContainsAny(start[:1], "=+-@") {
		return c.full()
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
	return printableJSON(strings.TrimSpace(encoded.String())), err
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
