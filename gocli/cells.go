package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"
	"unicode"
)

type cellKind int

const (
	kindNull cellKind = iota
	kindText
	kindNumber
	kindJSON
)

// cell is one value of a result. The zero cell is NULL.
type cell struct {
	kind  cellKind
	value string // in full, for CSV and JSON
	shown string // for a table
}

func textCell(text string) cell { return cell{kindText, text, text} }

func intCell[N ~int | ~int16 | ~int32 | ~int64 | ~uint32](n N) cell {
	digits := strconv.FormatInt(int64(n), 10)
	return cell{kindNumber, digits, digits}
}

// floatCell is rounded in a table only; -1 decimals keeps them all. What is not finite is NULL.
func floatCell(x float64, decimals int) cell {
	if math.IsNaN(x) || math.IsInf(x, 0) {
		return cell{}
	}
	return cell{kindNumber, strconv.FormatFloat(x, 'f', -1, 64), strconv.FormatFloat(x, 'f', decimals, 64)}
}

func boolCell(truth bool) cell {
	if truth {
		return cell{kindJSON, "true", "yes"}
	}
	return cell{kindJSON, "false", "no"}
}

// jsonCell holds a map, slice, struct or json.RawMessage, which stays nested in JSON output.
func jsonCell[T any](value T) cell {
	encoded, err := encodeJSON(value)
	if err != nil || encoded == "null" {
		return cell{}
	}
	return cell{kindJSON, encoded, encoded}
}

// shownAs gives the cell a form for people, such as "1.2 MB", that only a table uses.
func (c cell) shownAs(text string) cell {
	c.shown = text
	return c
}

func (c cell) json() string {
	switch c.kind {
	case kindNull:
		return "null"
	case kindText:
		quoted, _ := encodeJSON(c.value) // any string can be encoded
		return quoted
	default:
		return c.value
	}
}

// csv puts an apostrophe before text that a spreadsheet would run as a formula.
func (c cell) csv() string {
	start := strings.TrimLeftFunc(c.value, unicode.IsSpace)
	if c.kind != kindText || start == "" || !strings.ContainsAny(start[:1], "=+-@") {
		return c.value
	}
	if _, err := strconv.ParseInt(c.value, 10, 64); err == nil {
		return c.value
	}
	return "'" + c.value
}

func encodeJSON[T any](value T) (string, error) {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return escapeControls(strings.TrimSpace(encoded.String()), func(r rune) string { return fmt.Sprintf(`\u%04x`, r) }), err
}

// printable spells out the characters with which users' text could steer a terminal.
func printable(text string) string {
	return escapeControls(text, func(r rune) string { return strings.Trim(strconv.QuoteRuneToASCII(r), "'") })
}

// printableLines is printable for text that may have several lines.
func printableLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = printable(line)
	}
	return strings.Join(lines, "\n")
}

func escapeControls(text string, escape func(rune) string) string {
	var safe strings.Builder
	safe.Grow(len(text))
	for _, r := range text {
		if unicode.IsControl(r) || r > unicode.MaxASCII && unicode.Is(unicode.Bidi_Control, r) {
			safe.WriteString(escape(r))
		} else {
			safe.WriteRune(r)
		}
	}
	return safe.String()
}

// optionalCell is NULL for empty text.
func optionalCell(text string) cell {
	if text == "" {
		return cell{}
	}
	return textCell(text)
}

// measureCell is NULL for nil.
func measureCell(value *float64, decimals int) cell {
	if value == nil {
		return cell{}
	}
	return floatCell(*value, decimals)
}

// timeCell is NULL for the zero time. A table shows it in a shorter layout.
func timeCell(t time.Time, layout string) cell {
	if t.IsZero() {
		return cell{}
	}
	return textCell(t.Format("2006-01-02T15:04:05.000Z07:00")).shownAs(t.Format(layout))
}

// oneLine folds the line breaks and indentation of a query or an expression.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }
