package describe

import (
	"fmt"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// Query rewrites the description in the query language. What is said between one "then" and the
// next becomes a step, so it must all be true at once, which a search does not ask.
func (d *Description) Query() (*query.Query, error) {
	w := writer{Description: d, variables: make([][]string, len(d.nodes)), steps: map[int]*draft{}}
	for u := range d.nodes {
		if n := &d.nodes[u]; n.sought() && (n.possible() || !n.Absent) {
			w.node(u)
		}
	}
	if w.impossible != "" {
		return nil, fault.New(fault.BadValue, "no query can ask for %q", w.impossible).WithHint("nothing in the dataset is that")
	}
	q := &query.Query{}
	for at := range w.last + 1 {
		if step := w.steps[at]; step != nil {
			if step.seconds > 0 && !step.instant && d.catalog.Has()&predicate.FrameRate != 0 {
				step.Least = query.Of(step.seconds, query.Seconds)
			}
			q.Steps = append(q.Steps, step.Step)
		}
	}
	spelled, _ := q.Map(d.spell)
	if len(q.Steps) == 0 {
		return nil, fault.New(fault.BadValue, "the description sets no condition").WithHint("name a class, an action or a place")
	}
	return query.Parse(spelled.String()) // which applies the language's limits
}

// draft is a step being written.
type draft struct {
	query.Step
	seconds float64
	instant bool // it holds an event of one frame, so it can have no duration
}

type writer struct {
	*Description
	variables  [][]string // of each node
	named      int
	steps      map[int]*draft // at twice a fact's step, plus one; what leads up to it goes just before
	last       int
	impossible string
}

func (w *writer) newVariable() string {
	if w.named++; w.named > 26 {
		return fmt.Sprintf("o%d", w.named)
	}
	return string(rune('a' + w.named - 1))
}

func (w *writer) add(at int, conditions ...query.Condition) *draft {
	if w.steps[at] == nil {
		w.steps[at], w.last = &draft{}, max(w.last, at)
	}
	step := w.steps[at]
	for _, c := range conditions {
		if !slices.ContainsFunc(step.Conditions, func(known query.Condition) bool { return known.String() == c.String() }) {
			step.Conditions = append(step.Conditions, c)
		}
	}
	return step
}

// firstStep is where a node is first spoken of.
func (n *node) firstStep() int {
	if len(n.Facts) == 0 {
		return 1
	}
	return 2*n.Facts[0].Step + 1
}

// node writes all that is said of a node, once, and returns its variables.
func (w *writer) node(u int) []string {
	n := &w.nodes[u]
	if w.variables[u] != nil {
		return w.variables[u]
	}
	if n.Absent {
		w.variables[u] = []string{}
		w.add(n.firstStep(), w.count(n, 0, 0, nil))
		return nil
	}
	linked := slices.ContainsFunc(w.nodes, func(other node) bool {
		return slices.ContainsFunc(other.Facts, func(f english.Fact) bool { return f.Kind == english.Relation && f.Target == u })
	})
	if n.Count > 2 && !linked && !n.ordered && !slices.ContainsFunc(n.checks, func(c check) bool { return c[0].channel == Relation }) {
		w.add(n.firstStep(), w.count(n, n.Count, query.Unbounded, nil))
		return nil
	}
	for range min(n.Count, query.MaxVariables+1) {
		w.variables[u] = append(w.variables[u], w.newVariable())
	}
	for _, name := range w.variables[u] {
		if class := w.class(n, name); class != nil {
			w.add(n.firstStep(), class...)
		}
		for _, alternatives := range n.checks {
			w.check(alternatives, name)
		}
	}
	return w.variables[u]
}

func (w *writer) class(n *node, name string) []query.Condition {
	if !n.possible() {
		w.impossible = n.Phrase
	}
	var parts [][]query.Condition
	for _, c := range n.classes {
		if c.fit == 1 && !n.anyClass {
			parts = append(parts, []query.Condition{c.call(name)})
		}
	}
	return anyOf(parts)
}

func anyOf(parts [][]query.Condition) []query.Condition {
	if len(parts) < 2 {
		return slices.Concat(parts...)
	}
	return []query.Condition{{Op: query.Or, Parts: parts}}
}

func (w *writer) check(alternatives check, name string) {
	c := &alternatives[0]
	if c.Kind == english.Timing { // the steps say it
		return
	}
	at := 2*c.Step + 1
	if len(alternatives) == 1 && len(c.steps) > 1 && !c.Not {
		for _, target := range w.targets(c) {
			w.add(at-1, about(c.steps[0], name, target)...)
		}
	}
	var parts [][]query.Condition
	for i := range alternatives {
		if part := w.claim(&alternatives[i], name); part != nil {
			parts = append(parts, part)
		}
	}
	if parts == nil {
		if !c.Not {
			w.impossible = c.Words
		}
		return
	}
	step := w.add(at, anyOf(parts)...)
	if c.timed() && !c.Not && c.steps != nil {
		step.seconds = max(step.seconds, c.Seconds, min(c.aspect.seconds(), 0.5), c.steps[len(c.steps)-1].Least.Base())
		step.instant = step.instant || c.aspect == ever
	}
}

func (w *writer) targets(c *claim) []string {
	if c.Links() {
		return w.node(c.Target)
	}
	return []string{""}
}

// claim gives the conditions of a claim's last step.
func (w *writer) claim(c *claim, name string) (conditions []query.Condition) {
	if c.steps == nil {
		return nil
	}
	last := c.steps[len(c.steps)-1]
	if c.Not && c.Links() && w.nodes[c.Target].Landmark {
		if !w.nodes[c.Target].possible() {
			return nil
		}
		return []query.Condition{w.count(&w.nodes[c.Target], 0, 0, func(target string) []query.Condition { return about(last, name, target) })}
	}
	for _, target := range w.targets(c) {
		conditions = append(conditions, about(last, name, target)...)
	}
	if c.Not && conditions != nil {
		return []query.Condition{{Op: query.Not, Parts: [][]query.Condition{conditions}}}
	}
	return conditions
}

// count asks for so many objects that fit a node, without giving them variables of the query.
func (w *writer) count(n *node, least, most int, also func(name string) []query.Condition) query.Condition {
	name := w.newVariable()
	conditions := w.class(n, name)
	for _, alternatives := range n.checks {
		var parts [][]query.Condition
		for i := range alternatives {
			if c := &alternatives[i]; also == nil || !c.Links() {
				parts = append(parts, w.claim(c, name))
			}
		}
		conditions = append(conditions, anyOf(slices.DeleteFunc(parts, func(p []query.Condition) bool { return p == nil }))...)
	}
	if also != nil {
		conditions = append(conditions, also(name)...)
	}
	return query.Condition{Op: query.Count, Objects: []string{name}, Parts: [][]query.Condition{conditions}, Least: least, Most: most}
}

// about puts variables in the place of a wording's a and b.
func about(step query.Step, a, b string) []query.Condition {
	named, _ := (&query.Query{Steps: []query.Step{step}}).Map(func(call query.Condition) (query.Condition, error) {
		call.Objects = renamed(call.Objects, map[string]string{"a": a, "b": b, query.Ego: query.Ego})
		return call, nil
	})
	return named.Steps[0].Conditions
}
