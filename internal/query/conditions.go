package query

import (
	"math"
	"slices"
	"strings"

	"equivocal/fault"
)

// conjunction reads conditions that hold together.
func (p *parser) conjunction(terms []term) ([]Condition, error) {
	var all []Condition
	for _, t := range terms {
		if len(t.groups) > 1 {
			return nil, errorAt(t.groups[1][0].at, fault.Syntax, "a sequence cannot stand inside a step").
				WithHint(`join predicates with "," and keep ";" between steps`)
		}
		var err error
		switch t.kind {
		case groupTerm:
			var inner []Condition
			inner, err = p.conjunction(t.groups[0])
			all = append(all, inner...)
		case callTerm:
			all = append(all, Condition{At: t.at})
			err = p.condition(t, &all[len(all)-1])
		case comparisonTerm:
			all = append(all, Condition{At: t.at})
			err = p.comparison(t, &all[len(all)-1])
		default:
			err = errorAt(t.at, fault.Syntax, "expected a predicate but found %q", t.text).
				WithHint("a predicate names its objects, as in Car(a) or Near(a, b)")
		}
		if err != nil {
			return nil, err
		}
	}
	return all, nil
}

func (p *parser) condition(t term, c *Condition) error {
	args := t.groups[0]
	switch t.keyword() {
	case "":
		return p.predicate(t, c)
	case "Not":
		if len(args) != 1 {
			return t.misused().WithHint("write Not(condition), or Not((condition, condition)) for their conjunction")
		}
		c.Op = Not
		return p.addPart(c, args)
	case "Or":
		c.Op = Or
		for i := range args {
			if err := p.addPart(c, args[i:i+1]); err != nil {
				return err
			}
		}
		return nil
	case "No":
		return p.count(t, c, args, 0, 0)
	case "AtLeast", "AtMost", "Exactly":
		n := args[0].amount
		if !n.Given || n.Unit != "" || n.Number < 0 || n.Number != math.Trunc(n.Number) {
			return t.misused()
		}
		if n.Number > MaxCount {
			return errorAt(args[0].at, fault.OverLimit, "a count is at most %d", MaxCount)
		}
		k := int(n.Number)
		bounds := map[string][2]int{"AtLeast": {k, Unbounded}, "AtMost": {0, k}, "Exactly": {k, k}}[t.keyword()]
		return p.count(t, c, args[1:], bounds[0], bounds[1])
	case "Nearest":
		return p.nearest(t, c)
	case "Union":
		return t.misused().WithHint("it goes around whole queries; within a step use Or(condition, condition)")
	case "Within", "Merge":
		return t.misused().WithHint("it goes around the whole query; between two steps use Gap(least, most)")
	case "Duration", "Tolerate":
		return t.misused().WithHint("it goes around a whole step, as in %s((Car(a), Stopped(a)), 3s)", t.keyword())
	}
	return t.misused()
}

func (p *parser) addPart(c *Condition, terms []term) error {
	part, err := p.conjunction(terms)
	c.Parts = append(c.Parts, part)
	return err
}

func (p *parser) count(t term, c *Condition, args []term, least, most int) error {
	if len(args) < 2 || args[0].kind != nameTerm || args[0].part != "" {
		return t.misused()
	}
	counted := p.variable(args[0])
	c.Op, c.Least, c.Most, c.Objects = Count, least, most, []string{counted}
	if err := p.addPart(c, args[1:]); err != nil {
		return err
	}
	if !slices.Contains(Variables(nil, c.Parts[0]), counted) {
		return errorAt(args[0].at, fault.Syntax, "the condition does not name the counted variable %q", counted).
			WithHint("say what is counted, as in AtLeast(3, p, Person(p))")
	}
	return nil
}

func (p *parser) nearest(t term, c *Condition) error {
	args := t.groups[0]
	if len(args) < 3 || args[0].kind != nameTerm || args[1].kind != nameTerm {
		return t.misused()
	}
	pair := t
	pair.groups = [][]term{args[:2]}
	if err := p.predicate(pair, c); err != nil {
		return err
	}
	if c.Objects[0] == Ego || c.Objects[0] == c.Objects[1] {
		return t.misused()
	}
	c.Op, c.Name = Nearest, "Nearest"
	return p.addPart(c, args[2:])
}

func (p *parser) predicate(t term, c *Condition) error {
	if p.predicates++; p.predicates > MaxPredicates {
		return errorAt(t.at, fault.OverLimit, "the query has more than %d predicates", MaxPredicates).
			WithHint("split it, or register a part of it as a predicate")
	}
	c.Name = t.text
	var keypoints []string
	named := func(arg term) bool {
		for i, name := range c.Objects {
			if name == p.variable(arg) && strings.EqualFold(keypoints[i], arg.part) {
				return true
			}
		}
		return false
	}
	for _, arg := range t.groups[0] {
		switch {
		case arg.kind == textTerm || arg.kind == numberTerm:
			c.Values = append(c.Values, Value{Text: arg.text, Amount: arg.amount, At: arg.at})
		case arg.kind != nameTerm:
			if slices.Contains(Folds, strings.ToLower(t.text)) || strings.EqualFold(t.text, CountName) {
				return errorAt(t.at, fault.Syntax, "%s is a measure, and needs something to be compared with", t.text).
					WithHint("write a comparison, as in Mean(Speed(a), 2s) > 5m/s or Count(p, Car(p)) > 3")
			}
			var keywords []string
			for _, k := range Keywords {
				keywords = append(keywords, k.Name)
			}
			err := fault.NotFound("keyword", t.text, keywords)
			err.Position = t.at
			return err
		case len(c.Values) > 0:
			return errorAt(arg.at, fault.Syntax, "the variable %q follows a value", arg.text).
				WithHint("objects come first, and text goes in quotes: '%s'", arg.text)
		case named(arg):
			return errorAt(arg.at, fault.Syntax, "%s names %q twice", t.text, arg.text).WithHint("use a variable for each object")
		default:
			c.Objects, keypoints = append(c.Objects, p.variable(arg)), append(keypoints, arg.part)
		}
	}
	if strings.Join(keypoints, "") != "" {
		c.Keypoints = keypoints
	}
	return nil
}

func (p *parser) variable(t term) string {
	folded := strings.ToLower(t.text)
	if _, seen := p.spellings[folded]; !seen {
		p.spellings[folded] = t.text
	}
	return p.spellings[folded]
}
