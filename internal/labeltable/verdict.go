package labeltable

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"unicode"

	"equivocal/internal/ingest"
)

// Verdict is what a person says of a segment or a bout.
type Verdict int

// The verdicts.
const (
	Undecided Verdict = iota
	Yes
	No
	Skip
)

// ParseVerdict reads the words that people and spreadsheets write for one.
func ParseVerdict(word string) (verdict Verdict, ok bool) {
	switch strings.ToLower(word) {
	case "":
		return Undecided, true
	case "y", "yes", "t", "true", "1", "1.0", "+", "+1", "pos", "positive":
		return Yes, true
	case "n", "no", "f", "false", "0", "0.0", "-", "-1", "neg", "negative":
		return No, true
	case "s", "skip", "skipped", "?":
		return Skip, true
	}
	return Undecided, false
}

// ParseIDs reads object ids, as a JSON array or with blanks, commas or semicolons between them.
func ParseIDs(text string) (ids []string) {
	if text == "" || json.Unmarshal([]byte(text), &ids) == nil {
		return ids
	}
	var byVariable map[string]string // as find writes them
	ids = nil
	if json.Unmarshal([]byte(text), &byVariable) != nil {
		ids = strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || strings.ContainsRune(",;[]{}", r) })
		for i, id := range ids {
			ids[i] = ingest.WholeText(id)
		}
		return ids
	}
	for _, variable := range slices.Sorted(maps.Keys(byVariable)) {
		ids = append(ids, byVariable[variable])
	}
	return ids
}
