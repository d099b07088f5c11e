package watch

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

// spelled makes a row from cells that commas separate, and spell is its inverse.
func spelled(cells string) row { return row(strings.ReplaceAll(cells, ",", "\x00") + "\x00") }
func spell(r row) string       { return strings.Join(r.cells(nil), ",") }

func TestEditsToAChunk(t *testing.T) {
	boxes := &table{key: []int{0, 1}, skipped: make([]bool, 3)} // frame, id and x
	add := func(cells string) edit { return edit{row: spelled(cells)} }
	byKey := func(cells string) edit { return edit{spelled(cells), []bool{true, true, false}} }
	byRow := func(cells string) edit { return edit{spelled(cells), []bool{true, true, true}} }
	stored := []string{string(spelled("1,a,10") + spelled("1,b,")), string(spelled("2,a,11") + spelled("2,a,12"))}
	apply := func(edits ...edit) ([]string, error) {
		var e chunkEdits
		for _, next := range edits {
			e.add(next, 0)
		}
		return e.applyTo(slices.Clone(stored), boxes)
	}
	for name, c := range map[string]struct {
		edits []edit
		parts int
		rows  string
	}{
		"inserts add a part":      {[]edit{add("3,a,13"), add("3,b,")}, 3, "1,a,10 1,b, 2,a,11 2,a,12 3,a,13 3,b,"},
		"an update by key":        {[]edit{byKey("1,a,"), add("1,a,99")}, 1, "1,b, 2,a,11 2,a,12 1,a,99"},
		"one of two with one key": {[]edit{byRow("2,a,12")}, 1, "1,a,10 1,b, 2,a,11"},
		"one of two equal rows":   {[]edit{add("1,b,"), byRow("1,b,")}, 1, "1,a,10 2,a,11 2,a,12 1,b,"},
		"every row":               {[]edit{byKey("2,a,"), byKey("1,b,"), byKey("2,a,"), byKey("1,a,")}, 0, ""},
	} {
		parts, err := apply(c.edits...)
		var rows []string
		for r := range rowsIn(parts, 3) {
			rows = append(rows, spell(r))
		}
		if got := strings.Join(rows, " "); err != nil || len(parts) != c.parts || got != c.rows {
			t.Errorf("%s: got %q in %d parts, error %v", name, got, len(parts), err)
		}
	}
	_, err := apply(byRow("1,a,11"))
	if _, ok := errors.AsType[copyAgain](err); !ok {
		t.Errorf("deleting a row that is not there gave %v", err)
	}
}
