package predicate

import (
	"strconv"
	"strings"
	"testing"

	"equivocal/tracks"
)

func TestRareClassesShareOneOffer(t *testing.T) {
	classes := make([]string, mostOffered+100)
	for i := range classes {
		classes[i] = "kind" + strconv.Itoa(i)
	}
	offers := (&Catalog{Attributes: map[string][]string{tracks.Class: classes}}).Offers()
	if len(offers) != mostOffered+1+len(All())+len(Measures())+1 || !strings.Contains(offers[mostOffered].Doc, "and 88 more") {
		t.Errorf("%d offers, with %+v", len(offers), offers[mostOffered])
	}
}
