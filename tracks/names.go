package tracks

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// Fold gives the form that all spellings of a name share, whatever their letter case.
func Fold(name string) string { return strings.Map(foldLetter, name) }

// SameName reports whether two names differ only in letter case. Unlike strings.EqualFold,
// it agrees with Fold, and takes every name for its own lower case, as "İzmir" for "izmir".
func SameName(a, b string) bool {
	for a != "" && b != "" {
		x, sizeX := utf8.DecodeRuneInString(a)
		y, sizeY := utf8.DecodeRuneInString(b)
		if x != y && foldLetter(x) != foldLetter(y) {
			return false
		}
		a, b = a[sizeX:], b[sizeY:]
	}
	return a == b
}

// foldLetter goes by way of the capital, which σ and ς share.
func foldLetter(r rune) rune { return unicode.ToLower(unicode.ToUpper(r)) }
