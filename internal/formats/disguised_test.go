package formats

import (
	"strings"
	"testing"
)

func TestNumbersThatBecomeTextAreNoted(t *testing.T) {
	for cell, noted := range map[string]bool{"(6.7)": true, "12%": true, "6.7": false, "(none of these)": false} {
		r := job{}.text(t, "frame,id,x1,y1,x2,y2,gain\n0,1,10,10,50,50,1.5\n1,1,11,10,51,50,"+cell+"\n")
		if r.err != nil || strings.Contains(r.notes, `column "gain" is text`) != noted {
			t.Errorf("%s: got %q, %v", cell, r.notes, r.err)
		}
	}
}
