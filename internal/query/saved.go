package query

import (
	"strings"
	"unicode/utf8"

	"equivocal/fault"
)

const longestSavedName = 200

// CheckSavedName refuses a name that could not be told from a query, which always has parentheses.
func CheckSavedName(name string) error {
	if name == "" || strings.ContainsAny(name, "()") || utf8.RuneCountInString(name) > longestSavedName {
		return fault.New(fault.BadValue, "invalid name %q for a saved query", name).
			WithHint("give 1 to %d characters, without parentheses", longestSavedName)
	}
	return nil
}

// Resembles reports whether text is meant as a query rather than as English: it is one, or starts with a call.
func Resembles(text string) bool {
	name, _, calls := strings.Cut(strings.TrimLeft(text, "( \t\n"), "(")
	if !calls || IsName(name) {
		return calls
	}
	_, err := Parse(text)
	return err == nil
}
