package gauge_test

import (
	"testing"

	"equivocal/internal/gauge"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

func TestAKeypointsPassageIsCountedInItsZone(t *testing.T) {
	rat := walk("rat", at{0, 15, 500}, at{90, 915, 500})
	var xs, ys []float64
	for row := range rat.Frames {
		xs, ys = append(xs, rat.X2[row]+40), append(ys, 500)
	}
	rat.Numbers = []tracks.Numbers{{Name: "nose_x", Values: xs}, {Name: "nose_y", Values: ys}}
	g, sites := open(t, film(rat), "2s", junction), &predicate.Sites{All: []predicate.Site{junction}}
	for _, c := range []struct {
		query, zone, direction string
		frame                  int32
	}{
		{"Enters(a.nose, 'west')", "west", "right", 4},
		{"Crosses(a.nose, 'east')", "east", "left side", 74},
		{"Or(Crosses(a, 'east', 'Left'), Crosses(a, 'East'))", "east", "left side", 79},
	} {
		division := must(gauge.NewDivision(true, true, must(query.Parse(c.query)), sites, nil))
		event := match.Event{Objects: []string{"rat"}, Span: tracks.Span{First: c.frame, Last: c.frame}}
		parts := must(g.Details([]match.Event{event}, &gauge.EventOptions{Division: division}))[0].Parts
		if len(parts) != 1 || parts[0].Zone != c.zone || parts[0].Direction != c.direction {
			t.Errorf("%s: %+v", c.query, parts)
		}
	}
}
