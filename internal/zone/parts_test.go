package zone

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
)

// squares spells each {from-to} in some coordinates as a ring.
var squares = strings.NewReplacer(
	"{0-6}", square(0, 6), "{4-9}", square(4, 9), "{1-3}", square(1, 3), "{1-5}", square(1, 5),
	"{7-8}", square(7, 8), "{0-2}", square(0, 2), "{2-4}", square(2, 4))

func square(from, to int) string {
	return fmt.Sprintf("[[%[1]d,%[1]d],[%[2]d,%[1]d],[%[2]d,%[2]d],[%[1]d,%[2]d],[%[1]d,%[1]d]]", from, to)
}

func geometry(kind, coordinates string) Geometry {
	return Geometry{kind, json.RawMessage(squares.Replace(coordinates))}
}

// diagonal draws which of the unit squares along it are inside.
func diagonal(z *predicate.Zone) (drawn string) {
	for i := range 10 {
		at := calibration.Point{X: float64(i) + 0.5, Y: float64(i) + 0.5}
		drawn += map[bool]string{true: "#", false: "."}[z.Contains(at)]
	}
	return drawn
}

func TestPartsAddUpAndHolesStayHoles(t *testing.T) {
	for _, c := range []struct{ name, kind, coordinates, want string }{
		{"overlap", "MultiPolygon", "[[{0-6}],[{4-9}]]", "#########."},
		{"one within another", "MultiPolygon", "[[{0-6}],[{1-3}]]", "######...."},
		{"the same twice", "MultiPolygon", "[[{0-6}],[{0-6}]]", "######...."},
		{"a hole in each", "MultiPolygon", "[[{0-6},{1-3}],[{4-9},{7-8}]]", "#..####.#."},
		{"a part over a hole", "MultiPolygon", "[[{0-6},{1-5}],[{4-9}]]", "#...#####."},
		{"an island", "MultiPolygon", "[[{0-6},{1-5}],[{2-4}]]", "#.##.#...."},
		{"a hole on the outline", "Polygon", "[{0-6},{0-2}]", "..####...."},
		{"overlap, as 0.1.0 stored it", "Polygon", "[{0-6},{4-9}]", "#########."},
		{"and with a hole", "MultiPolygon", "[[{0-6},{4-9}],[{7-8}]]", "#######.#."},
	} {
		g := geometry(c.kind, c.coordinates)
		for range 2 { // as given, and as stored
			z, err := New("z", "", g)
			if err != nil {
				t.Fatal(err)
			}
			if err := Check(&z); err != nil || diagonal(&z) != c.want {
				t.Errorf("%s: got %s, %v; want %s", c.name, diagonal(&z), err, c.want)
			}
			if g, err = GeometryOf(&z); err != nil {
				t.Fatal(err)
			}
		}
	}
}

func TestAHoleThatReachesOutsideIsRefused(t *testing.T) {
	feature := `{"type":"Feature","properties":{"name":"z"},"geometry":{"type":"Polygon","coordinates":[{0-6},{4-9}]}}`
	_, err := Parse([]byte(squares.Replace(feature)), "", Scope{})
	if err == nil || !strings.Contains(err.Error(), "reaches outside") {
		t.Errorf("got %v", err)
	}
}
