package sample

import (
	"strings"

	"equivocal/internal/predicate"
	"equivocal/tracks"
)

// Call asks a built-in predicate of Scenes, after Survey and Define. One that needs ego needs other tracks.
func Call(d *predicate.Definition) string {
	names := map[string]string{
		"attribute": "color", "value": "red", "relationship": "tows", "predicate": "Level", "number": tracks.Score, "zone": "yard", "line": "gate",
	}
	args := []string{"a", "b"}
	if d.Objects == 1 {
		args = args[:1]
	}
	for _, text := range d.Texts {
		if text.Choices != nil {
			names[text.Name] = text.Choices[0]
		}
		args = append(args, "'"+names[text.Name]+"'")
	}
	if d.Required {
		args = append(args, map[bool]string{true: "0.5", false: "30" + string(d.Scales[0].Dimension)}[d.Scales[0].Dimension == ""])
	}
	return d.Name + "(" + strings.Join(args, ", ") + ")"
}

// Keywords has a query for each keyword.
var Keywords = map[string]string{
	"Duration": "Duration(Near(a, b, 2), 0.4s, 1s)",
	"Tolerate": "Duration(Tolerate(NumberAbove(a, 'score', 0.5), 3), 2s)",
	"Gap":      "Near(a, b); Gap(1s, 2s); Far(a, b, 4)",
	"Within":   "Within(Far(a, b); Near(a, b); Far(a, b), 3s)",
	"Merge":    "Merge((Car(a), NumberAbove(a, 'score', 0.9)), 2s)",
	"Not":      "Duration((Near(a, b), Not(Inside(a, 'yard'))), 1s)",
	"Or":       "Or(Car(a), Van(a)), Or(Enters(a, 'yard'), Crosses(a, 'gate'))",
	"AtLeast":  "AtLeast(3, p, Inside(p, 'yard'))",
	"AtMost":   "Duration(AtMost(2, p, Moving(p, 3m/s)), 1s)",
	"Exactly":  "Exactly(2, p, Near(p, a, 1.5))",
	"No":       "Duration((Car(a), No(p, Near(p, a, 12m))), 4s)",
	"Nearest":  "Duration(Nearest(a, b, Left(a)), 1s)",
	"Union":    "Union((Left(a); Right(a)), (Top(a); Bottom(a)))",
}

// Comparisons has one of each kind, to be timed beside the predicates Moving, Near, Faster, Accelerating and AtLeast.
var Comparisons = []string{
	"Speed(a) > 0.5m/s", "Distance(a, b) < 3m", "Speed(a) > 1.1 * Speed(b)", "Change(Speed(a), 1s) > 1m/s",
	"Mean(Speed(a), 2s) > 0.5m/s", "Greatest(Speed(a), 2s) > 0.5m/s", "Spread(Speed(a), 2s) > 0.5m/s",
	"Abs(Change(Heading(a), 8s)) > 150deg", "Count(p, Inside(p, 'yard')) >= 3",
}
