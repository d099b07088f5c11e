package describe

import (
	"errors"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// claim is a fact in the dataset's terms.
type claim struct {
	english.Fact
	wording
	channel Channel
	aspect  aspect
}

// timed reports whether the claim can be true at one time and false at another.
func (c *claim) timed() bool {
	return c.channel == Motion || c.channel == Place || c.channel == Relation
}

// cost orders claims, so that a track that fails a cheap one is spared the rest.
func (c *claim) cost() int {
	switch {
	case c.Kind == english.Timing:
		return 4
	case c.Links():
		return 3
	case c.channel == Motion:
		return 2
	case c.boxes:
		return 1
	}
	return 0
}

// claimFor words a fact. It reports false, with a note, if the dataset cannot answer it.
func (r *Reader) claimFor(d *Description, n *node, fact english.Fact) (claim, bool) {
	if fact.Kind == english.Timing {
		return claim{Fact: fact, channel: Timing}, true
	}
	with := wordingFor{onFoot: onFoot(n.Node), ego: slices.Contains(n.Nouns, english.Ego), swap: fact.Inverse}
	m, err := r.meaningOf(d, n, fact, &with)
	c := claim{Fact: fact, channel: m.channel, aspect: m.aspect}
	if err == nil {
		c.wording, err = r.word(m, with)
	}
	if err != nil {
		d.miss(fact.Words, "was left out: %s", reason(err))
		return c, false
	}
	if c.standIn {
		d.note(fact.Words, "is only roughly checked, by whether %s", c.english)
	}
	if fact.Links() {
		c.channel = Relation
	}
	if fact.Seconds > 0 {
		c.aspect = awhile
	}
	// What crosses in front of us is there for a moment only.
	if fact.Name == "ahead" && !fact.Not && slices.ContainsFunc(n.Facts, passing) {
		c.aspect = ever
	}
	return c, true
}

func passing(f english.Fact) bool {
	return f.Name == "cross" || f.Name == "cut in" || strings.HasPrefix(f.Name, "head ") || strings.HasPrefix(f.Name, "turn")
}

func reason(err error) string {
	var refusal *fault.Error
	if errors.As(err, &refusal) && refusal.Hint != "" {
		return refusal.Message + " (" + refusal.Hint + ")"
	}
	return err.Error()
}

var errNoMeasure = errors.New("tracks cannot show that")

func (r *Reader) meaningOf(d *Description, n *node, fact english.Fact, with *wordingFor) (meaning, error) {
	stored := r.stored[statement{fact.Kind, fact.Name, fact.Value}]
	var m meaning
	switch {
	case fact.Kind == english.Class:
		classes, taken := r.classesOf(fact.Name)
		if taken != fact.Name {
			return m, errors.New("the dataset has no such class")
		}
		for _, c := range classes {
			stored = append(stored, c.call("a"))
		}
		return means(Class, mostly, either(stored)), nil
	case fact.Kind == english.Attribute:
		return r.attribute(d, fact, stored)
	case fact.Kind == english.Place:
		return r.place(d, n, fact, with)
	case fact.Amount.Unit != "":
		m, with.amount = measured[fact.Name], fact.Amount.String()
		with.toCamera = !fact.Links()
	case stored != nil && (fact.Kind == english.Action || fact.Links()) && r.prefersStored(fact, stored, *with):
		m = means(Motion, briefly, either(stored))
	case fact.Kind == english.Action && fact.Name == "cross" && with.onFoot && r.hasZone("crosswalk"):
		return r.place(d, n, english.Fact{Name: "cross", Value: "crosswalk"}, with)
	case fact.Kind == english.Action:
		m = actions[fact.Name]
	case fact.Links():
		m = relations[fact.Name]
	default:
		m = view(fact, with)
	}
	if m.wordings == nil {
		return m, errNoMeasure
	}
	return m, nil
}

// prefersStored reports whether stored facts answer an action or a relation.
// Videos without them measure it if they can.
func (r *Reader) prefersStored(fact english.Fact, stored []query.Condition, with wordingFor) bool {
	measure := relations[fact.Name]
	if fact.Kind == english.Action {
		measure = actions[fact.Name]
	}
	_, err := r.word(measure, with)
	return measure.wordings == nil || err != nil || r.hasStored(stored)
}

func view(fact english.Fact, with *wordingFor) meaning {
	name := fact.Name
	if fact.Inverse && !symmetric(name) {
		name = "~" + name
	}
	if m, ok := views[name]; ok {
		with.swap = false
		return m
	}
	with.toCamera = true
	return relations[fact.Name]
}

func either(calls []query.Condition) string {
	if len(calls) == 1 {
		return calls[0].String()
	}
	choice := query.Condition{Op: query.Or}
	for _, call := range calls[:min(len(calls), mostAlternatives)] {
		choice.Parts = append(choice.Parts, []query.Condition{call})
	}
	return choice.String()
}

const mostAlternatives = 32

// alike lists the colours that a word also covers, where the data does not have the word itself.
var alike = map[string][]string{
	"light": {"white", "silver", "yellow", "beige", "gold", "pink", "cyan"},
	"dark":  {"black", "gray", "blue", "brown", "purple"},
	"gray":  {"silver"}, "silver": {"gray"}, "gold": {"yellow", "beige"}, "beige": {"gold", "brown"},
}

func (r *Reader) attribute(d *Description, fact english.Fact, stored []query.Condition) (meaning, error) {
	key := fact.Name
	if key == "shade" {
		key = "color"
	}
	var similar []query.Condition
	var names []string
	for _, colour := range alike[fact.Value] {
		if calls := r.stored[statement{english.Attribute, key, colour}]; calls != nil && key == "color" {
			similar, names = append(similar, calls...), append(names, colour)
		}
	}
	told := r.hasAttribute(key, stored)
	if similar != nil && (stored == nil || !r.hasStored(stored)) && told {
		stored = similar
		d.note(fact.Words, "is taken as %s", strings.Join(names, " or "))
	}
	if told && stored != nil {
		return means(Appearance, briefly, either(stored)), nil
	}
	if told {
		d.note(fact.Words, "is true of nothing: no object has that %s", key)
		return means(Appearance, ever, never), nil
	}
	if key == "has" {
		key = fact.Value
	}
	return meaning{}, errors.New("the dataset has no attribute for " + key)
}

// place words what is said of scenery. Without a zone for it, only the motion that a verb implies is left.
func (r *Reader) place(d *Description, n *node, fact english.Fact, with *wordingFor) (meaning, error) {
	zones := r.zones[fact.Value]
	if first, _, _ := strings.Cut(fact.Value, " "); zones == nil && first == "parking" {
		zones = r.zones[first]
	}
	if zones == nil {
		if fact.Name == "in" || fact.Name == "near" || fact.Not {
			return meaning{}, errors.New("the dataset has no zone for " + fact.Value)
		}
		verb := "move"
		if fact.Name == "cross" && (with.onFoot || fact.Value == "road" || r.hasEgo()) {
			verb = "cross"
		}
		d.miss(fact.Words, "is taken as %q anywhere: the dataset has no zone for %s", verb, fact.Value)
		return r.meaningOf(d, n, english.Fact{Kind: english.Action, Name: verb}, with)
	}
	// Of the zones "road" and "street", the one that was named.
	named := slices.IndexFunc(zones, func(z zone) bool { return strings.Contains(strings.ToLower(fact.Words), strings.ToLower(z.name)) })
	z := zones[max(named, 0)]
	with.zone = z.name
	switch m, ok := inZone[fact.Name]; {
	case z.line && (fact.Name == "cross" || fact.Name == "enter" || fact.Name == "leave"):
		return atLine, nil
	case z.line:
		return closeToLine, nil
	case ok:
		return m, nil
	}
	return meaning{}, errNoMeasure
}
