package sqlpredicate

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"equivocal/fault"
)

// keyLookups matches a.numbers -> 'key', with ->> or ?, and a.numbers['key'], also as PostgreSQL prints them.
var keyLookups = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)\.\s*(attributes|numbers)\s*\)?\s*(?:->>?|\?|\[)\s*'((?:[^']|'')*)'`)
})

// CheckKeys refuses SQL that looks up an attribute or a number which no object has. It would be NULL, and so false.
func CheckKeys(sql string, attributes, numbers []string) error {
	for _, lookup := range keyLookups().FindAllStringSubmatch(sql, -1) {
		key := strings.ReplaceAll(lookup[2], "''", "'")
		kind, own, other, otherColumn := "attribute", attributes, numbers, "numbers"
		if strings.EqualFold(lookup[1], "numbers") {
			kind, own, other, otherColumn = "number", numbers, attributes, "attributes"
		}
		switch {
		case slices.Contains(own, key):
		case slices.Contains(other, key):
			return fault.NotFound(kind, key, own).WithHint("it is in a.%s", otherColumn)
		default:
			return fault.NotFound(kind, key, own)
		}
	}
	return nil
}
