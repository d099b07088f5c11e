package formats

import (
	"bytes"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// tolerant matches names without case or underscores, and takes numbers as other programs write them: 7.0 or "7" for 7.
var tolerant = json.JoinOptions(json.MatchCaseInsensitiveNames(true), json.WithUnmarshalers(json.JoinUnmarshalers(
	json.UnmarshalFunc(readNumber[float64]), json.UnmarshalFunc(readNumber[int]), json.UnmarshalFunc(readNumber[int32]), json.UnmarshalFunc(readNumber[int64]),
)))

func readNumber[N float64 | int | int32 | int64](text []byte, number *N) error {
	if string(text) == "null" {
		return nil
	}
	if text[0] == '"' {
		text = bytes.Trim(text, `" `)
	}
	value, err := strconv.ParseFloat(string(text), 64)
	if *number = N(value); err == nil && float64(*number) != value {
		return strconv.ErrRange
	}
	return err
}

// scalar is a JSON string, number or truth value as text. Anything else is "".
type scalar string

func (s *scalar) UnmarshalJSON(value []byte) error {
	text, err := scalarText(value)
	*s = scalar(text)
	return err
}

func scalarText(value jsontext.Value) (string, error) {
	switch value.Kind() {
	case '"':
		text, err := jsontext.AppendUnquote(nil, value)
		return strings.TrimSpace(string(text)), err
	case '0':
		return ingest.WholeText(string(value)), nil
	case 't', 'f':
		return string(value), nil
	}
	return "", nil
}

// appendAttributes adds a format's free attributes, in order of key.
func appendAttributes(attributes []tracks.Attribute, free map[string]scalar) []tracks.Attribute {
	if len(free) == 0 {
		return attributes
	}
	for _, key := range slices.Sorted(maps.Keys(free)) {
		attributes = append(attributes, freeAttribute(key, string(free[key])))
	}
	return attributes
}

// freeAttribute keeps an attribute that the user happened to call "class" apart from the format's own class.
func freeAttribute(key, value string) tracks.Attribute {
	if strings.EqualFold(key, tracks.Class) {
		key += "_attribute"
	}
	return tracks.Attribute{Key: key, Value: value}
}

func appendNumber(numbers []ingest.Number, name string, value *float64) []ingest.Number {
	if value == nil {
		return numbers
	}
	return append(numbers, ingest.Number{Name: name, Value: *value})
}

// orNaN makes a coordinate that is missing or null one that is refused, rather than 0.
func orNaN(coordinates ...*float64) (values [4]float64) {
	for i := range values {
		if values[i] = math.NaN(); len(coordinates) == len(values) && coordinates[i] != nil {
			values[i] = *coordinates[i]
		}
	}
	return values
}
