package tracks

import "math"

// Class is the key of the property that holds an object's class.
const Class = "class"

// Names of the per-box numbers that predicates understand. The ground is a
// right-handed plane fixed in the world: seen from above, Y is to the left of X.
const (
	Score   = "score"
	GroundX = "ground_x" // metres, the centre of the object's footprint
	GroundY = "ground_y"
	Heading = "heading" // radians, counter-clockwise from X
	Length  = "length"  // metres, along the heading
	Breadth = "breadth" // metres, across it
)

// Object is one track. Its columns have one entry per frame in Frames.
type Object struct {
	ID             string
	Frames         []int32   // strictly ascending, 0 to MaxFrame
	X1, Y1, X2, Y2 []float64 // pixels, finite, X1 <= X2 and Y1 <= Y2; a point has no size
	Numbers        []Numbers
	Properties     []Attribute // true of the whole track, at most one per key
	States         []State
}

// Numbers is an optional column of per-box values, NaN where unknown.
type Numbers struct {
	Name   string
	Values []float64
}

// Attribute is a key and its value, as the user wrote them. Queries ignore their letter case.
type Attribute struct{ Key, Value string }

// State is an attribute that holds on some frames only.
type State struct {
	Attribute
	Spans []Span
}

// Property returns the value of a property, or "".
func (o *Object) Property(key string) string {
	for _, p := range o.Properties {
		if p.Key == key {
			return p.Value
		}
	}
	return ""
}

// Number returns a column of per-box values, or nil.
func (o *Object) Number(name string) []float64 {
	for _, n := range o.Numbers {
		if n.Name == name {
			return n.Values
		}
	}
	return nil
}

// NumbersAt returns the finite numbers of one box by name, or nil if it has none.
func (o *Object) NumbersAt(row int) map[string]float64 {
	var known map[string]float64
	for _, column := range o.Numbers {
		if value := column.Values[row]; !math.IsNaN(value) && !math.IsInf(value, 0) {
			if known == nil {
				known = map[string]float64{}
			}
			known[column.Name] = value
		}
	}
	return known
}
