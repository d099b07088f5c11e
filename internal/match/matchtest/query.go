package matchtest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"

	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Catalog describes a dataset of random videos, with a zone "yard" and a line "gate".
func Catalog() *predicate.Catalog {
	c := &predicate.Catalog{
		Dataset:       "random",
		Attributes:    map[string][]string{tracks.Class: Classes, "color": Colors, "light": Lights},
		Relationships: map[string]int{Holds: 2},
		Numbers:       []string{"nose_score", "nose_x", "nose_y"},
		Sites: predicate.Sites{All: []predicate.Site{{Zones: []predicate.Zone{
			{Name: "yard", Anchor: predicate.Bottom, Paths: [][]calibration.Point{{{X: 30, Y: 20}, {X: 170, Y: 35}, {X: 110, Y: 70}, {X: 120, Y: 125}, {X: 20, Y: 100}}}},
			{Name: "gate", Anchor: predicate.Centre, Line: true, Paths: [][]calibration.Point{{{X: 90, Y: 10}, {X: 115, Y: 100}}}},
		}}}},
	}
	c.Note("random", predicate.Everything&^(predicate.Metres|predicate.Calibration|predicate.Footprints|predicate.EgoVehicle))
	return c
}

// The predicates of random queries, with A and B for their variables.
var (
	paperPredicates = []string{
		"Near(A, B)", "Near(A, B, 2.5)", "Far(A, B)", "Far(A, B, 1.5)", "LeftOf(A, B)", "RightOf(A, B)", "Behind(A, B)", "FrontOf(A, B)",
		"Left(A)", "RightQuadrant(A)", "TopQuadrant(A)", "Bottom(A)",
		"Car(A)", "Class(A, 'Person')", "Color(A, 'red')", "Light(A, 'on')", "Holds(A, B)",
	}
	// WiderPredicates has every other built-in predicate that needs no metres.
	WiderPredicates = []string{
		"Same(A, B, 'color')", "Same(A, B, 'light')", "Near(A, B, 60px)", "Overlaps(A, B)", "Contains(A, B, 0.1)", "Larger(A, B)",
		"WidthAbove(A, 20px)", "WidthBelow(A, 30px)", "HeightAbove(A, 20px)", "HeightBelow(A, 30px)", "Appears(A)", "Disappears(A)",
		"Inside(A, 'yard')", "Enters(A, 'yard')", "Leaves(A, 'yard')", "Traverses(A, 'yard')",
		"Crosses(A, 'gate')", "Crosses(A, 'gate', 'left')",
		"Stopped(A)", "Moving(A, 15px/s)", "Accelerating(A)", "Braking(A, 10px/s2)", "TurningLeft(A)", "TurningRight(A)",
		"Heading(A, 'up-left', 80deg)", "Faster(A, B)", "Approaching(A, B)", "Receding(A, B, 5px/s)",
		"ToLeftOf(A, B)", "ToRightOf(A, B, 5px)", "InLine(A, B, 2)", "Facing(A, B, 'left', 80deg)", "Middle(A, 0.2)",
		"SameDirection(A, B)", "OppositeDirection(A, B)", "AheadOf(A, B)", "BackOf(A, B)", "Beside(A, B)", "Follows(A, B)", "Overtakes(A, B, 9)",
	}
	// Comparisons has each measure that needs no metres, with windows, counts, keypoints and Nearest.
	Comparisons = []string{
		"X(A) < 90px", "Y(A.nose) >= 50px", "OffsetX(A, B) > 1widths", "OffsetY(A, B) <= 0", "Distance(A, B) < 60px",
		"Distance(A.nose, B.nose) < 70px", "Distance(A.nose, B) > 2 * Width(A)", "Angle(A.nose, A, B) < 80deg",
		"Heading(A, A.nose) > 90deg", "Height(A) < Height(B)", "Area(A) > 500px2", "Aspect(A) < 1", "Overlap(A, B) > 0",
		"Coverage(A, B) = 0", "AreaRatio(A, B) != 1", "Distance(A, 'yard') > 5px", "Distance(A.nose, 'gate') < 30px",
		"Speed(A) > 15px/s", "Speed(A.nose) < 1widths/s", "Speed(A) > 1.5 * Speed(B)", "VelocityX(A) > 0",
		"VelocityY(A) < -3px/s", "Acceleration(A) < -5px/s2", "Heading(A) > 0", "Abs(TurnRate(A)) > 10deg/s",
		"SpeedRatio(A, B) > 2", "ClosingSpeed(A, B) > 5px/s", "RelativeSpeed(A, B) < 20px/s", "CourseAngle(A, B) > 90deg",
		"ForwardSpeed(A) > 10px/s", "Abs(SideSpeed(A)) < 1px/s", "Abs(Bearing(A, B)) < 60deg", "DistanceAhead(A, B) > 0",
		"DistanceLeft(A, B) < 10px", "Score(A.nose) > 0.5", "FrameSpeed(A.nose) > 30px/s", "Growth(A) < 0.01",
		"OffMiddle(A) > 0.2", "EdgeDistance(A) < 9px", "VelocityX(A) >= 2 * VelocityY(B)", "Overlap(A, B) <= 0.5 * Coverage(B, A)",
		"Mean(Speed(A), 2s) > 12.3px/s", "Least(Distance(A, B), 25) < 50px", "Greatest(Speed(A.nose), 0.5s) < 21px/s",
		"Spread(X(A), 3s) > 10.1px", "Change(Distance(A.nose, B), 1s) < -10px", "Abs(Change(Heading(A), 8s)) > 150.01deg",
		"Mean(Heading(A), 1s) > 20.01deg", "Greatest(Mean(Y(A), 5), 4s) > 1.01 * Y(B)",
		"Count(k, Near(k, A, 3)) >= 1", "Count(k, Car(k)) > Count(k, Person(k))", "Count(k, Top(k)) = 1",
		"Mean(Count(k, Inside(k, 'yard')), 3s) < 0.7", "Change(Count(k, LeftOf(k, A)), 1s) > 0",
		"Near(A.nose, B, 2)", "Inside(A.nose, 'yard')", "Enters(A.nose, 'yard')", "Moving(A.nose)", "Left(A.nose)",
		"Nearest(A, B, Car(A))", "Nearest(A.nose, B, Speed(A) > 5px/s)", "Nearest(A, B, AheadOf(A, B))",
		"Nearest(A, B, Not(Nearest(A, B, Speed(A) >= 0)))", "Nearest(A, B, Nearest(B, A, Left(B)))",
	}
)

// PaperQuery makes a query in the paper's language.
func PaperQuery(r *rand.Rand) string { return (&writer{r: r, predicates: paperPredicates}).query() }

// Query makes a query in the whole language.
func Query(r *rand.Rand) string {
	return (&writer{r: r, wide: true, predicates: slices.Concat(paperPredicates, paperPredicates, WiderPredicates)}).query()
}

// MeasuredQuery makes a query that has comparisons too, or a union of such.
func MeasuredQuery(r *rand.Rand) string {
	w := &writer{r: r, wide: true, predicates: slices.Concat(paperPredicates, paperPredicates, Comparisons)}
	for r.IntN(3) == 0 {
		text := fmt.Sprintf("Union((%s), (%s))", w.query(), w.query())
		for range 50 { // until the forms name the same variables
			if _, err := query.Parse(text); err == nil {
				return text
			}
			text = fmt.Sprintf("Union((%s), (%s))", w.query(), w.query())
		}
	}
	return w.query()
}

var placeholders = regexp.MustCompile(`\b[AB]\b`)

type writer struct {
	r          *rand.Rand
	wide       bool
	predicates []string
}

func (w *writer) sometimes(oneIn int) bool { return w.wide && w.r.IntN(oneIn) == 0 }

func (w *writer) time(longest int) string {
	frames := w.r.IntN(1 + w.r.IntN(longest))
	if w.sometimes(3) {
		return fmt.Sprintf("%vs", float64(frames)/FPS)
	}
	return fmt.Sprint(frames)
}

func (w *writer) query() string {
	variables := []string{"a", "b", "c"}[:2+w.r.IntN(2)]
	var steps []string
	for i := range 1 + w.r.IntN(3) {
		if least := w.r.IntN(12); i > 0 && w.sometimes(4) {
			steps = append(steps, fmt.Sprintf("Gap(%d, %d)", least, least+w.r.IntN(15)))
		} else if i > 0 && w.sometimes(6) {
			steps = append(steps, "Gap("+w.time(60)+")")
		}
		step := w.conjunction(variables, 0)
		if w.sometimes(5) {
			step = fmt.Sprintf("Tolerate(%s, %s)", step, w.time(20))
		}
		if least := w.r.IntN(8); w.sometimes(6) {
			step = fmt.Sprintf("Duration(%s, %d, %d)", step, least, least+w.r.IntN(50))
		} else if w.r.IntN(2) == 0 {
			step = fmt.Sprintf("Duration(%s, %s)", step, w.time(10<<w.r.IntN(5)))
		}
		steps = append(steps, step)
	}
	text := strings.Join(steps, "; ")
	if w.r.IntN(3) == 0 {
		text = fmt.Sprintf("Within(%s, %s)", text, w.time(200))
	}
	if w.sometimes(6) {
		text = fmt.Sprintf("Merge(%s, %s)", text, w.time(60))
	}
	return text
}

func (w *writer) conjunction(variables []string, depth int) string {
	conditions := []string{w.condition(variables, depth)}
	for w.r.IntN(3+depth) == 0 {
		conditions = append(conditions, w.condition(variables, depth))
	}
	return "(" + strings.Join(conditions, ", ") + ")"
}

func (w *writer) condition(variables []string, depth int) string {
	if depth >= 2 || !w.sometimes(3) {
		return w.predicate(variables, pick(w.r, variables))
	}
	own := []string{"p", "q"}[depth]
	switch kind := w.r.IntN(6); kind {
	case 0, 1:
		return "Not(" + w.conjunction(variables, depth+1) + ")"
	case 2:
		return "Or(" + w.conjunction(variables, depth+1) + ", " + w.conjunction(variables, depth+1) + ")"
	default:
		variables = append(slices.Clone(variables), own)
		body := w.predicate(variables, own)
		for !strings.Contains(body, "("+own) && !strings.Contains(body, " "+own) { // a count of its own may name none
			body = w.predicate(variables, own)
		}
		if w.sometimes(2) {
			body += ", " + w.condition(variables, depth+1)
		}
		return fmt.Sprintf("%s(%d, %s, %s)", []string{"AtLeast", "AtMost", "Exactly"}[kind-3], w.r.IntN(4), own, body)
	}
}

func (w *writer) predicate(variables []string, subject string) string {
	others := slices.DeleteFunc(slices.Clone(variables), func(v string) bool { return v == subject })
	other := pick(w.r, others)
	return placeholders.ReplaceAllStringFunc(pick(w.r, w.predicates), func(name string) string {
		return map[string]string{"A": subject, "B": other}[name]
	})
}
