package integration

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// The events were drawn and looked at: they are model-labelled, on KITTI and on PETS09 as MOT15 gives it.
func TestTheReferenceEventsOccurInRealTracks(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.CLI("import", "kitti", pgtest.SharedFile(t, "data/kitti")).OK()
	db.CLI("import", "pets", pgtest.SharedFile(t, "data/mot/PETS09-S2L1")).OK()
	for _, zone := range []string{
		"junction 330,230 560,200 620,330 380,380", "gate 400,150 400,400",
		"inner 300,230 700,270 700,330 300,290", "outer 300,290 700,330 700,390 300,350",
	} {
		db.CLI(append([]string{"zone", "add", "pets"}, strings.Fields(zone)...)...).OK()
	}
	seen := map[string]struct {
		dataset, objects string // of one event
		frame, events    int    // within that event; how many there are
	}{
		"changes lane beside another":             {"pets", "9 15", 180, 2},
		"two cars close together in one lane":     {"kitti", "6 5", 110, 12},
		"faster than a car in the next lane":      {"kitti", "8 13", 330, 6},
		"turns left":                              {"kitti", "86", 400, 8},
		"brakes to a stop":                        {"kitti", "12", 115, 2},
		"stands with no other car near":           {"kitti", "59", 770, 5},
		"crosses a line one way":                  {"pets", "13", 336, 12},
		"waits in a zone, even if briefly hidden": {"pets", "9", 100, 2},
		"a crowd gathers":                         {"pets", "", 130, 2},
		"two meet":                                {"pets", "15 9", 25, 1},
	}
	rows := referenceEvents(t)
	if len(rows) != len(seen) {
		t.Fatalf("the page has %d events, not %d", len(rows), len(seen))
	}
	for _, row := range rows {
		want := seen[row[1]]
		found := pgtest.Column[bool](db, `select $3 between first_frame and last_frame and concat_ws(' ', objects ->> 'a', objects ->> 'b') = $4
			from equivocal.find($1, $2)`, want.dataset, row[2], want.frame, want.objects)
		if len(found) != want.events || !slices.Contains(found, true) {
			t.Errorf("%s: %d events, want %+v", row[1], len(found), want)
		}
	}
}

// referenceEvents returns the rows of the manual's table of events. Cell 1 is the name, and 2 the query.
func referenceEvents(t *testing.T) [][]string {
	t.Helper()
	page, err := os.ReadFile(filepath.Join(pgtest.Root(), "docs", "language.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(page), "## Ten events")
	section, _, _ = strings.Cut(section, "\n## ")
	return regexp.MustCompile("(?m)^\\| (.+) \\| `(.+)` \\|$").FindAllStringSubmatch(section, -1)
}
