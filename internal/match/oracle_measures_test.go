package match_test

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"equivocal/internal/match/matchtest"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

func (o *oracle) compares(c query.Condition, b binding, frame int) bool {
	left, right := o.value(c.Parts[0][0], b, frame), 1.0
	if len(c.Parts) > 1 {
		right = o.value(c.Parts[1][0], b, frame)
	}
	if c.Values != nil {
		right *= c.Values[0].Amount.Base()
	}
	if len(c.Parts) == 1 && c.Values[0].Amount.Dimension() == query.WidthSpeed {
		left /= o.value(query.Condition{Op: query.Measure, Name: "Width", Objects: c.Parts[0][0].Objects}, b, frame)
	}
	if len(c.Parts) == 1 && c.Values[0].Amount.Dimension() == query.Widths {
		widths := func(name string) float64 {
			return o.value(query.Condition{Op: query.Measure, Name: "Width", Objects: []string{name}}, b, frame)
		}
		left /= (widths(c.Parts[0][0].Objects[0]) + widths(c.Parts[0][0].Objects[1])) / 2
	}
	if m := c.Parts[0][0]; math.IsNaN(left) && m.Name == "Speed" && len(c.Parts) == 1 && m.Keypoints == nil {
		// A cut box has a least speed, as for Moving.
		moving := query.Call("Moving", m.Objects, c.Values...)
		return o.onUncut(moving, b[m.Objects[0]], b[m.Objects[0]]).Has(frame - o.uncut.Origin)
	}
	if math.IsNaN(left) || math.IsNaN(right) {
		return o.negated
	}
	equal := math.Abs(left-right) <= 1e-9
	return map[string]bool{
		"<": left < right, "<=": left <= right, ">": left > right, ">=": left >= right, "=": equal, "!=": !equal,
	}[c.Name]
}

func (o *oracle) nearest(c query.Condition, b binding, frame int) bool {
	distance := predicate.DistanceOf(c)
	own, negated := o.value(distance, b, frame), o.negated
	if !o.all(c.Parts[0], b, frame) || math.IsNaN(own) {
		return negated && math.IsNaN(own) && o.all(c.Parts[0], b, frame)
	}
	defer func() { o.negated = negated }()
	o.negated = false
	taken, rival := named([]query.Condition{c}, b, nil), maps.Clone(b)
	for object := range o.video.Objects {
		if rival[c.Objects[0]] = object; !slices.Contains(taken, object) && o.visible([]int{object}, frame) &&
			o.all(c.Parts[0], rival, frame) && o.value(distance, rival, frame) < own {
			return false
		}
	}
	return true
}

// value works a measure out in pixels, or gives NaN.
func (o *oracle) value(m query.Condition, b binding, frame int) float64 {
	objects := named([]query.Condition{m}, b, nil)
	if span, _ := o.video.Span(); frame < int(span.First) || frame > int(span.Last) {
		return math.NaN()
	}
	if m.Parts != nil && !m.Counts() {
		return o.fold(m, b, frame)
	}
	if !o.visible(objects, frame) {
		return math.NaN()
	}
	key := fmt.Sprint(m.Name, m.Keypoints, m.Values, m.Parts, objects)
	if o.values[key] == nil {
		o.values[key] = map[int]float64{}
	}
	value, known := o.values[key][frame]
	if !known {
		value = o.leaf(m, b, frame, objects, o.values[key])
		o.values[key][frame] = value
	}
	return value
}

// leaf works out counts and places by itself. It takes the other measures from the uncut video, for all frames at once.
func (o *oracle) leaf(m query.Condition, b binding, frame int, objects []int, byFrame map[int]float64) float64 {
	place := func(i int) (x, y float64) {
		t, row := &o.video.Objects[objects[i]], o.rows[objects[i]][frame]
		if part := m.Keypoint(i); part != "" {
			return t.Number(part + "_x")[row], t.Number(part + "_y")[row]
		}
		return (t.X1[row] + t.X2[row]) / 2, (t.Y1[row] + t.Y2[row]) / 2
	}
	switch {
	case m.Counts():
		defer func(was bool) { o.negated = was }(o.negated)
		o.negated = false
		return float64(o.count(m.Parts[0][0].Objects[0], m.Parts[0][0].Parts[0], b, frame))
	case m.Name == "X", m.Name == "Y":
		x, y := place(0)
		return map[string]float64{"X": x, "Y": y}[m.Name]
	case m.Name == "Distance" && len(objects) == 2:
		ax, ay := place(0)
		bx, by := place(1)
		return math.Sqrt(float64((ax-bx)*(ax-bx)) + float64((ay-by)*(ay-by)))
	}
	inequality, err := predicate.NewInequality(query.Comparison(m, "<", query.Of(0, query.Plain)))
	if err != nil {
		o.t.Fatal(err)
	}
	var numbers []int
	for _, object := range objects {
		for number := range o.uncut.Objects {
			if o.uncut.ID(number) == o.video.Objects[object].ID {
				numbers = append(numbers, number)
			}
		}
	}
	for at := range o.rows[objects[0]] {
		byFrame[at] = math.NaN()
	}
	err = o.uncut.Measure(inequality.Sides[0].Test, numbers, func(first int, values []float64) {
		for i, value := range values {
			byFrame[o.uncut.Origin+first+i] = value
		}
	})
	if err != nil {
		o.t.Fatal(err)
	}
	return byFrame[frame]
}

func (o *oracle) fold(m query.Condition, b binding, frame int) float64 {
	of := m.Parts[0][0]
	if m.Name == "Abs" {
		return math.Abs(o.value(of, b, frame))
	}
	key := fmt.Sprint(m, named([]query.Condition{m}, b, nil))
	if value, known := o.values[key][frame]; known {
		return value
	}
	var known []float64
	half := max(1, (m.Values[0].Amount.Frames(matchtest.FPS)+1)/2)
	for at := frame - half; at <= frame+half; at++ {
		if value := o.value(of, b, at); !math.IsNaN(value) {
			known = append(known, value)
		}
	}
	if o.values[key] == nil {
		o.values[key] = map[int]float64{}
	}
	o.values[key][frame] = summary(m.Name, of.Name == "Heading", known)
	return o.values[key][frame]
}

func summary(fold string, directions bool, values []float64) float64 {
	if len(values) == 0 || fold == "Change" && len(values) == 1 {
		return math.NaN()
	}
	var sum, squares, turn, x, y float64
	for i, value := range values {
		sum, x, y = sum+value, x+math.Cos(value*math.Pi/180), y+math.Sin(value*math.Pi/180)
		if step := value - values[max(0, i-1)]; math.Abs(step) > 180 {
			turn += step - math.Copysign(360, step)
		} else {
			turn += step
		}
	}
	mean := sum / float64(len(values))
	for _, value := range values {
		squares += (value - mean) * (value - mean)
	}
	if directions {
		return map[string]float64{"Mean": math.Atan2(y, x) * 180 / math.Pi, "Change": turn}[fold]
	}
	return map[string]float64{
		"Mean": mean, "Spread": math.Sqrt(squares / float64(len(values))), "Change": values[len(values)-1] - values[0],
		"Least": slices.Min(values), "Greatest": slices.Max(values),
	}[fold]
}
