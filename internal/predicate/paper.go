package predicate

import (
	"fmt"

	"equivocal/internal/mask"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// The defaults of Near and Far, at which small segments store their masks.
const nearWidths, farWidths = 1, 3

// distances are the thresholds of a distance, by its default in widths, pixels and metres.
func distances(widths, pixels, metres float64, widthGrid, metreGrid []float64) []Scale {
	return []Scale{{query.Plain, widths, widthGrid}, {query.Pixels, pixels, nil}, {query.Metres, metres, metreGrid}}
}

func paperPredicates() []*Definition {
	return []*Definition{distanceMeasure.predicate(Definition{
		Name: "Near", Rarity: 1, Selectivity: 0.3,
		Scales: distances(nearWidths, 50, 3,
			[]float64{0.4, 0.5, 0.6, 0.75, 0.9, 1, 1.1, 1.25, 1.5, 1.75, 2, 2.5, 3, 4},
			[]float64{1, 1.5, 2, 2.5, 3, 4, 5, 6, 8, 10, 15}),
		Paper: true, table: &standard{table: scene.NearTable},
		SQL: distanceSQL("<"),
		Doc: "the centres are less than t apart", Reading: "{a} is within {t} of {b}",
	}), distanceMeasure.predicate(Definition{
		Name: "Far", Rarity: 1, Comparison: Above,
		Scales: distances(farWidths, 150, 15,
			[]float64{1.5, 2, 2.5, 3, 3.5, 4, 4.5, 5, 6, 7, 8, 10}, []float64{5, 8, 10, 15, 20, 30, 40}),
		Paper: true, table: &standard{table: scene.FarTable},
		SQL: distanceSQL(">"),
		Doc: "the centres are more than t apart", Reading: "{a} is more than {t} from {b}",
	}),
		order("LeftOf", "", "x", Below, standard{scene.LeftOfTable, false}, "left of"),
		order("RightOf", "LeftOf", "x", Above, standard{scene.LeftOfTable, true}, "right of"),
		order("Behind", "", "y", Below, standard{scene.BehindTable, false}, "higher than"),
		order("FrontOf", "Behind", "y", Above, standard{scene.BehindTable, true}, "lower than"),
		half("Left", "x", Below, scene.LeftTable, "left"),
		half("Right", "x", NotBelow, scene.RightTable, "right"),
		half("Top", "y", Below, scene.TopTable, "top"),
		half("Bottom", "y", NotBelow, scene.BottomTable, "bottom"),
	}
}

var (
	centres   = map[string]*column{"x": centreX, "y": centreY}
	operators = map[Comparison]string{Below: "<", Above: ">", NotBelow: ">="}
)

func centreSQL(row, axis string) string {
	return fmt.Sprintf("(%[1]s.%[2]s1 + %[1]s.%[2]s2)::float8 / 2", row, axis)
}

func order(name, mirror, axis string, comparison Comparison, table standard, words string) *Definition {
	centre := centres[axis]
	return &Definition{
		Name: name, Mirror: mirror, Topic: Position, Objects: 2, Rarity: 1, Comparison: comparison, table: &table,
		Doc: "a's centre is " + words + " b's", Reading: "{a} is " + words + " {b}",
		measure: offset(always(centre)),
		SQL: func(_ *Test, a, b, _, _ string) string {
			return centreSQL(a, axis) + " " + operators[comparison] + " " + centreSQL(b, axis)
		},
	}
}

func half(name, axis string, comparison Comparison, table scene.Standard, words string) *Definition {
	centre := centres[axis]
	return &Definition{
		Name: name + "Quadrant", Aliases: []string{name}, Topic: Position, Objects: 1, Rarity: 1, Needs: FrameSize,
		Comparison: comparison, table: &standard{table: table},
		Doc: "a's centre is in the " + words + " half of the frame", Reading: "{a} is in the " + words + " half",
		measure: func(out []float64, a, _ rows, _ *Test) {
			middle := float64(a.stage.Width) / 2
			if axis == "y" {
				middle = float64(a.stage.Height) / 2
			}
			for i, value := range a.of(centre) {
				out[i] = value - middle
			}
		},
		SQL: func(_ *Test, a, _, width, height string) string {
			side := map[string]string{"x": width, "y": height}[axis]
			return fmt.Sprintf("%s %s %s / 2.0", centreSQL(a, axis), operators[comparison], side)
		},
	}
}

func distance(out []float64, a, b rows, _ *Test) {
	apartEach(out, a.of(a.x), a.of(a.y), b.of(b.x), b.of(b.y))
}

//simd:kernel
func apart(ax, ay, bx, by float64) float64 { return length(ax-bx, ay-by) }

// ruleOutByTables bounds Near and Far by their masks at the defaults.
func (t *Test) ruleOutByTables(frames mask.Mask, s *scene.Segment, a, b int) {
	if s.Flags&scene.Masked == 0 {
		return
	}
	near, far := s.TableMask(scene.NearTable, a, b), s.TableMask(scene.FarTable, a, b)
	switch widths := t.Threshold.Base(); {
	case t.sign > 0 && widths <= nearWidths:
		frames.And(near)
	case t.sign > 0 && widths <= farWidths:
		frames.AndNot(far)
	case t.sign < 0 && widths >= farWidths:
		frames.And(far)
	case t.sign < 0 && widths >= nearWidths:
		frames.AndNot(near)
	}
}

// distanceSQL does the arithmetic of the measure in the same order, so that both round alike. It is "" for metres.
func distanceSQL(operator string) func(t *Test, a, b, _, _ string) string {
	return func(t *Test, a, b, _, _ string) string {
		if t.frame != InPicture {
			return ""
		}
		dx, dy := centreSQL(a, "x")+" - "+centreSQL(b, "x"), centreSQL(a, "y")+" - "+centreSQL(b, "y")
		measure := fmt.Sprintf("sqrt((%[1]s) * (%[1]s) + (%[2]s) * (%[2]s))", dx, dy)
		if t.inWidths {
			// Two boxes without width are infinitely far apart, unless they coincide.
			width := fmt.Sprintf("nullif(((%[1]s.x2 - %[1]s.x1) + (%[2]s.x2 - %[2]s.x1))::float8 / 2, 0)", a, b)
			measure = fmt.Sprintf("coalesce(%[1]s / %[2]s, nullif(%[1]s, 0) * 'infinity')", measure, width)
		}
		return fmt.Sprintf("%s %s %v", measure, operator, t.Threshold.Base())
	}
}
