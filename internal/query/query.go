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
)

// Ego is the name of the vehicle that carries the camera. It stands where a variable may.
const Ego = "ego"

// Query is a sequence of steps.
type Query struct {
	Steps  []Step
	Within Amount // the last frame minus the first is less than this
	Merge  Amount // events no further apart than this become one
	Source string // the text that was parsed, if any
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
)

// Unbounded is the Most of a count with no upper bound.
const Unbounded = -1

// Condition is a predicate, or a combination of conditions.
type Condition struct {
	Op          Op
	Name        string
	Objects     []string // variables, each spelled one way throughout the query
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
	for _, step := range q.Steps {
		names = Variables(names, step.Conditions)
	}
	return names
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

// Map returns a copy of the query in which change has replaced each predicate.
func (q *Query) Map(change func(Condition) (Condition, error)) (*Query, error) {
	mapped := *q
	mapped.Steps = slices.Clone(q.Steps)
	for i := range mapped.Steps {
		var err error
		if mapped.Steps[i].Conditions, err = mapAll(q.Steps[i].Conditions, change); err != nil {
			return nil, err
		}
	}
	return &mapped, nil
}

func mapAll(conditions []Condition, change func(Condition) (Condition, error)) (mapped []Condition, err error) {
	mapped = slices.Clone(conditions)
	for i, c := range conditions {
		if c.Op == Predicate {
			if mapped[i], err = change(c); err != nil {
				return nil, err
			}
			continue
		}
		mapped[i].Parts = make([][]Condition, len(c.Parts))
		for j, part := range c.Parts {
			if mapped[i].Parts[j], err = mapAll(part, change); err != nil {
				return nil, err
			}
		}
	}
	return mapped, nil
}
