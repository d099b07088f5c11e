// Package query is the syntax of the query language: its tree, parser and
// printer. What a predicate means is the business of package predicate.
package query

import "slices"

// Limits on a query, all far above real use.
const (
	MaxLength     = 16 << 10 // bytes
	MaxDepth      = 16       // of nested calls, and of other parentheses
	MaxSteps      = 16
	MaxPredicates = 100
	MaxVariables  = 8 // of the query; counts may own as many again
	MaxCount      = 100_000
	MaxForms      = 8 // of a union
)

// Ego is the name of the vehicle that carries the camera. It stands where a variable may.
const Ego = "ego"

// Query is a sequence of steps, or a union of such queries.
type Query struct {
	Steps  []Step
	Union  []*Query // in place of Steps and Within. They name the same variables, and have no Merge
	Within Amount   // the last frame minus the first is less than this
	Merge  Amount   // events no further apart than this become one
	Source string   // the text that was parsed, if any
}

// Step is a region graph: conditions that hold together for some time.
type Step struct {
	Conditions        []Condition
	Least, Most       Amount // its duration
	Tolerance         Amount // the longest drop-out that is bridged
	LeastGap, MostGap Amount // the frames between the step before and this one
}

// Op is the kind of a condition.
type Op uint8

// The kinds of condition.
const (
	Predicate Op = iota
	Not          // Parts[0] does not hold
	Or           // one of Parts holds
	Count        // from Least to Most objects, taken as Objects[0], satisfy Parts[0]
	Nearest      // Objects[0] satisfies Parts[0], and no other object that does is nearer to Objects[1]
	// Compare holds the measure in Parts[0] against the amount in Values, or against the measure in Parts[1] times
	// any factor in Values. Its Name is the Operator.
	Compare
	// Measure is no condition, but a side of a comparison. One that is made from another measure has that in Parts.
	// CountName has a Count there, and in Objects the other variables that it names.
	Measure
)

// Unbounded is the Most of a count with no upper bound.
const Unbounded = -1

// Condition is a predicate, or a combination of conditions.
type Condition struct {
	Op          Op
	Name        string
	Objects     []string // variables, each spelled one way throughout the query
	Keypoints   []string // the body part of each of Objects, or ""; nil if none has one
	Values      []Value
	Parts       [][]Condition
	Least, Most int
	At          int // the character of Source where it starts, from 1
}

// Value is a predicate's argument that is not an object: an amount if that is Given, else text.
type Value struct {
	Text   string // of an amount, its digits as written
	Amount Amount
	At     int
}

// Call makes a predicate.
func Call(name string, objects []string, values ...Value) Condition {
	return Condition{Name: name, Objects: objects, Values: values}
}

// Variables lists the query's variables in order of first use, without ego or those that counts own.
func (q *Query) Variables() []string {
	var names []string
	for _, step := range q.AllSteps() {
		names = Variables(names, step.Conditions)
	}
	return names
}

// Forms lists the queries of a union, or else the query itself.
func (q *Query) Forms() []*Query {
	if q.Union != nil {
		return q.Union
	}
	return []*Query{q}
}

// AllSteps lists the steps of each form in turn.
func (q *Query) AllSteps() (steps []Step) {
	for _, form := range q.Forms() {
		steps = append(steps, form.Steps...)
	}
	return steps
}

// Keypoint returns the body part of one of the condition's objects, or "".
func (c Condition) Keypoint(object int) string {
	if c.Keypoints == nil {
		return ""
	}
	return c.Keypoints[object]
}

// Variables adds to names those used by the conditions outside any count.
func Variables(names []string, conditions []Condition) []string {
	for _, c := range conditions {
		if c.Op == Count {
			continue
		}
		for _, name := range c.Objects {
			if name != Ego && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
		for _, part := range c.Parts {
			names = Variables(names, part)
		}
	}
	return names
}

// Map returns a copy of the query in which change has replaced each predicate, comparison and Nearest, inner ones first.
func (q *Query) Map(change func(Condition) (Condition, error)) (_ *Query, err error) {
	mapped := *q
	mapped.Steps, mapped.Union = slices.Clone(q.Steps), slices.Clone(q.Union)
	for i, step := range q.Steps {
		mapped.Steps[i].Conditions, err = mapAll(step.Conditions, change)
		if err != nil {
			return nil, err
		}
	}
	for i, form := range q.Union {
		mapped.Union[i], err = form.Map(change)
		if err != nil {
			return nil, err
		}
	}
	return &mapped, nil
}

func mapAll(conditions []Condition, change func(Condition) (Condition, error)) (mapped []Condition, err error) {
	mapped = slices.Clone(conditions)
	for i, c := range conditions {
		mapped[i].Parts = slices.Clone(c.Parts)
		for j, part := range c.Parts {
			mapped[i].Parts[j], err = mapAll(part, change)
			if err != nil {
				return nil, err
			}
		}
		if c.Op == Predicate || c.Op == Compare || c.Op == Nearest {
			mapped[i], err = change(mapped[i])
			if err != nil {
				return nil, err
			}
		}
	}
	return mapped, nil
}

// Renamed returns a copy of the conditions with new names for their variables, those that counts own too.
func Renamed(conditions []Condition, rename func(string) string) []Condition {
	renamed := slices.Clone(conditions)
	for i, c := range conditions {
		renamed[i].Objects, renamed[i].Parts = slices.Clone(c.Objects), slices.Clone(c.Parts)
		for j, name := range c.Objects {
			renamed[i].Objects[j] = rename(name)
		}
		for j, part := range c.Parts {
			renamed[i].Parts[j] = Renamed(part, rename)
		}
	}
	return renamed
}
