package tracks

import (
	"strings"
	"testing"
	"unicode"
)

func TestEveryCaseOfALetterIsTheSameName(t *testing.T) {
	for r := range rune(0x1f000) {
		name := string(r)
		for _, other := range []string{strings.ToLower(name), strings.ToUpper(name)} {
			if !SameName(name, other) || Fold(name) != Fold(other) {
				t.Errorf("%q is not taken for %q", other, name)
			}
		}
		if next := string(r + 1); unicode.IsLetter(r) && SameName(name, next) != (Fold(name) == Fold(next)) {
			t.Errorf("SameName and Fold disagree about %q and %q", name, next)
		}
	}
	if SameName("car", "cart") || SameName("cart", "car") {
		t.Error("a name is taken for its beginning")
	}
}
