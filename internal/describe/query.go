package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// writer turns an event into one form of a query.
type writer struct {
	*Reader
	*Reading
	names     *strict.Names
	variables [][]string // of each group; a counted one has a single variable, which its counts own
	counted   []bool
	named     int
	now       *strict.Stage                    // that is being written
	starts    []int                            // the first step of each stage so far
	visits    map[*strict.Stage]bool           // those whose steps run from outside a zone or an action to outside it
	midway    map[strict.Ref][]query.Condition // that each is inside the zone which it has started to cross
	form      int                              // which one is being written
	forms     int                              // that the statement union has
	union     *strict.Statement                // the one whose wording has several
	outset    []query.Condition                // that hold at some time before the first stage
	query     query.Query
}

func (r *Reader) write(reading *Reading, names *strict.Names) (*query.Query, error) {
	r.narrowImplied(reading.event)
	whole := &query.Query{}
	for range reading.event.EachPlace() {
		for form, forms := 0, 1; form < forms; form++ {
			w := writer{
				Reader: r, Reading: reading, names: names, form: form, forms: 1,
				visits: map[*strict.Stage]bool{}, midway: map[strict.Ref][]query.Condition{},
			}
			if err := w.writeForm(); err != nil {
				return nil, err
			}
			forms, whole.Merge, w.query.Merge = w.forms, w.query.Merge, query.Amount{}
			whole.Union = append(whole.Union, &w.query)
		}
	}
	if only := whole.Union[0]; len(whole.Union) == 1 {
		only.Merge, whole = whole.Merge, only
	}
	spelled, _ := whole.Map(r.shorten)
	for _, form := range spelled.Forms() { // a saved query may say its class again, in this shorter spelling
		for i := range form.Steps {
			form.Steps[i].Conditions = joined(nil, form.Steps[i].Conditions)
		}
	}
	q, err := query.Parse(spelled.String()) // which applies the language's limits
	if err != nil {
		return nil, cannot(reading.event.Groups[0].Words, reason(err))
	}
	return q, nil
}

// shorten spells a call as a user would. A predicate's threshold is in widths without saying so.
func (r *Reader) shorten(call query.Condition) (query.Condition, error) {
	last := len(call.Values) - 1
	if call.Op == query.Predicate && last >= 0 &&
		strings.HasPrefix(call.Values[last].Amount.Unit, string(query.Widths)) {
		call.Values = append(slices.Clone(call.Values[:last]),
			query.Value{Amount: query.Of(call.Values[last].Amount.Number, query.Plain)})
	}
	return r.catalog.Spell(call), nil
}

func (w *writer) writeForm() error {
	w.query.Within = w.event.Within
	w.assignVariables()
	for _, stage := range w.event.Stages {
		if err := w.stage(stage); err != nil {
			return err
		}
		if movesWhileParked(stage) {
			return &obstacle{why: `what is parked does not move; say "starts to move" for the change`, contradiction: true}
		}
	}
	if w.outset != nil {
		w.query.Steps = slices.Insert(w.query.Steps, 0, query.Step{Conditions: w.outset})
	}
	if err := w.addClasses(); err != nil {
		return err
	}
	if w.query.Within.Given && len(w.query.Steps) == 1 {
		return &obstacle{words: w.event.Deadline, why: "what it limits has no start and end", whole: true}
	}
	for i := range w.query.Steps {
		step := &w.query.Steps[i]
		if step.Conditions == nil {
			return cannot(w.event.Groups[0].Words, "it sets no condition")
		}
		if why := w.contradiction(*step); why != "" {
			return &obstacle{why: why, contradiction: true}
		}
		if w.catalog.Has()&predicate.FrameRate == 0 && w.event.Stages[0].Lasts == nil && len(w.event.Stages) == 1 {
			step.Least = query.Amount{} // which only steadied it
		}
	}
	return nil
}

func (w *writer) newVariable() string {
	if w.named++; w.named > 'p'-'a' { // the wordings' counts own p and q
		return fmt.Sprintf("o%d", w.named)
	}
	return string(rune('a' + w.named - 1))
}

// assignVariables gives a group a variable for each object, or else has it counted.
func (w *writer) assignVariables() {
	groups := w.event.Groups
	w.variables, w.counted = make([][]string, len(groups)), make([]bool, len(groups))
	for _, g := range w.groups() {
		group := groups[g]
		crowd := group.Least > 2 || group.Counted && group.Least > 1
		w.counted[g] = group.Most != query.Unbounded || group.Anonymous || crowd && !w.needsIdentity(g)
		if slices.Equal(group.Nouns, []string{english.Ego}) {
			w.variables[g] = []string{query.Ego}
			continue
		}
		count := min(group.Least, query.MaxVariables+1)
		if w.counted[g] {
			count = 1
		}
		if group.Collective {
			w.tell(fmt.Sprintf("%q is taken as %d or more at once; give a number, or say \"all\"", group.Words, group.Least))
		}
		for range count {
			name := w.newVariable()
			if w.variables[g] = append(w.variables[g], name); group.Words != "" {
				w.Phrases[name] = group.Words
			}
		}
	}
}

// groups lists those that the event speaks of, in the order of the sentence.
func (w *writer) groups() (all []int) {
	for _, stage := range w.event.Stages {
		all = append(all, stage.Groups...)
	}
	slices.Sort(all)
	return all
}

// needsIdentity reports whether a group's objects are related to each other, or followed through time.
func (w *writer) needsIdentity(g int) bool {
	stages := 0
	for _, stage := range w.event.Stages {
		var met, stood bool
		for _, s := range stage.Statements {
			if s.Subject.Group == g && stood && (s.Name == "start" || s.Aspect == strict.Starts) { // "a queue starts"
				return true
			}
			stood = stood || s.Subject.Group == g && s.Setting && slices.Contains(atRest, s.Name)
			object := slices.ContainsFunc(s.Objects, func(r strict.Ref) bool { return r.Group == g })
			if met = met || object || s.Subject.Group == g; object && s.Subject.Group == g {
				return true
			}
		}
		if met {
			stages++
		}
	}
	return stages > 1
}

// addClasses says what each object is, in the first step that names it.
func (w *writer) addClasses() error {
	for _, g := range slices.Backward(w.groups()) {
		for _, name := range slices.Backward(w.variables[g]) {
			if w.counted[g] {
				continue
			}
			conditions, err := w.class(g, name)
			if err != nil {
				return err
			}
			at := slices.IndexFunc(w.query.Steps, func(step query.Step) bool { return mentions(step.Conditions, name) })
			if at < 0 && conditions == nil {
				return cannot(w.event.Groups[g].Words, "it sets no condition")
			}
			step := &w.query.Steps[max(at, 0)]
			step.Conditions = joined(conditions, step.Conditions)
		}
	}
	return nil
}

func mentions(conditions []query.Condition, variable string) bool {
	return slices.ContainsFunc(conditions, func(c query.Condition) bool {
		return slices.Contains(c.Objects, variable) || mentions(slices.Concat(c.Parts...), variable)
	})
}

// joined is the conditions of both, each once.
func joined(first, second []query.Condition) (all []query.Condition) {
	seen := map[string]bool{}
	for _, c := range slices.Concat(first, second) {
		if text := c.String(); !seen[text] {
			seen[text], all = true, append(all, c)
		}
	}
	return all
}

func anyOf(parts [][]query.Condition) []query.Condition {
	if len(parts) < 2 {
		return slices.Concat(parts...)
	}
	return []query.Condition{{Op: query.Or, Parts: parts}}
}

func negation(conditions ...query.Condition) query.Condition {
	if len(conditions) == 1 && conditions[0].Op == query.Not && len(conditions[0].Parts[0]) == 1 {
		return conditions[0].Parts[0][0]
	}
	return query.Condition{Op: query.Not, Parts: [][]query.Condition{conditions}}
}

// longer returns the longer of two times, of which either may not be given.
func longer(a, b query.Amount) query.Amount {
	return slices.MaxFunc([]query.Amount{a, b}, func(a, b query.Amount) int { return cmp.Compare(a.Base(), b.Base()) })
}
