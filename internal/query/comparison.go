package query

import (
	"slices"
	"strings"

	"equivocal/fault"
)

// CountName is the measure that counts the objects which satisfy a condition.
const CountName = "Count"

// Folds are the names, in lower case, of the measures that are made from another.
var Folds = []string{"mean", "least", "min", "greatest", "max", "spread", "change", "abs"}

// mirrors gives each operator's meaning with its sides swapped.
var mirrors = map[string]string{"<": ">", "<=": ">=", ">": "<", ">=": "<=", "=": "=", "!=": "!="}

var operatorSpellings = strings.NewReplacer("≤", "<=", "≥", ">=", "≠", "!=", "==", "=", "<>", "!=")

func inOperator(r rune) bool { return strings.ContainsRune("<>=!≤≥≠", r) }

// Comparison makes a condition that holds a measure against an amount, or against another measure.
func Comparison(left Condition, operator string, amount Amount, right ...Condition) Condition {
	c := Condition{Op: Compare, Name: operator, Parts: [][]Condition{{left}}, At: left.At}
	if amount.Given {
		c.Values = []Value{{Amount: amount, At: left.At}}
	}
	if right != nil {
		c.Parts = append(c.Parts, right)
	}
	return c
}

// comparison reads a term, and any operator and second term that follow it.
func (s *scanner) comparison(depth nesting) (term, error) {
	left, err := s.product(depth)
	if err != nil {
		return left, err
	}
	if !inOperator(s.peek()) {
		if left.kind == callTerm && left.amount.Given {
			return left, s.unexpected(`"<" or ">"`)
		}
		return left, nil
	}
	at, written := s.at+1, s.takeWhile(inOperator)
	operator := operatorSpellings.Replace(written)
	if mirrors[operator] == "" {
		return left, errorAt(at, fault.Syntax, "unknown operator %q", written).WithHint("there are <, <=, >, >=, = and !=")
	}
	right, err := s.product(depth)
	if err != nil {
		return left, err
	}
	if inOperator(s.peek()) {
		return left, errorAt(s.at+1, fault.Syntax, "a comparison has only two sides").
			WithHint("write a range as two, as in Speed(a) > 10km/h, Speed(a) < 30km/h")
	}
	return term{kind: comparisonTerm, at: left.at, text: operator, groups: [][]term{{left, right}}}, nil
}

// product reads a term, or a call that is multiplied by a number.
func (s *scanner) product(depth nesting) (term, error) {
	call, err := s.term(depth)
	if err != nil || s.peek() != '*' {
		return call, err
	}
	s.at++
	at := s.at
	factor, err := s.term(depth)
	if err != nil {
		return call, err
	}
	if call.kind == numberTerm {
		call, factor = factor, call
	}
	if call.kind != callTerm || factor.kind != numberTerm || factor.amount.Dimension() != Plain {
		return call, errorAt(at, fault.Syntax, "only a measure can be multiplied, by a number without a unit").
			WithHint("write it as in Speed(a) > 1.5 * Speed(b)")
	}
	call.amount = factor.amount
	return call, nil
}

func (p *parser) comparison(t term, c *Condition) error {
	left, right := t.groups[0][0], t.groups[0][1]
	c.Op, c.Name = Compare, t.text
	if left.amount.Given { // the amount or the factor goes on the right
		left, right, c.Name = right, left, mirrors[t.text]
	}
	if left.amount.Given {
		return errorAt(t.at, fault.Syntax, "one side of a comparison must be a measure by itself").
			WithHint("write it as in Speed(a) > 35km/h or Speed(a) > 1.5 * Speed(b)")
	}
	if right.amount.Given {
		c.Values = []Value{{Text: right.amount.String(), Amount: right.amount, At: right.at}}
	}
	for _, side := range []term{left, right} {
		if side.kind == numberTerm {
			continue
		}
		if err := p.addMeasure(c, side); err != nil {
			return err
		}
	}
	return nil
}

// addMeasure reads a measure into a new part of a condition.
func (p *parser) addMeasure(into *Condition, t term) error {
	if t.kind != callTerm || len(t.groups) > 1 {
		return errorAt(t.at, fault.Syntax, "expected a measure").
			WithHint("compare one with an amount, as in Speed(a) > 35km/h; for text write Color(a, 'red')")
	}
	into.Parts = append(into.Parts, []Condition{{Op: Measure, Name: t.text, At: t.at}})
	m, args := &into.Parts[len(into.Parts)-1][0], t.groups[0]
	nested := slices.ContainsFunc(args, func(arg term) bool { return arg.groups != nil })
	switch {
	case !nested:
		return p.predicate(t, m)
	case strings.EqualFold(t.text, CountName):
		return p.countMeasure(t, m)
	}
	for _, arg := range args[1:] {
		if arg.kind != numberTerm {
			return errorAt(arg.at, fault.Syntax, "expected a length of time").WithHint("write it as in Mean(Speed(a), 2s)")
		}
		m.Values = append(m.Values, Value{Text: arg.text, Amount: arg.amount, At: arg.at})
	}
	return p.addMeasure(m, args[0])
}

func (p *parser) countMeasure(t term, m *Condition) error {
	args, count := t.groups[0], Condition{At: t.at}
	if len(args) < 2 || args[0].kind != nameTerm || args[0].part != "" {
		return errorAt(t.at, fault.Syntax, "wrong arguments for Count").WithHint("write Count(variable, condition)")
	}
	if err := p.count(t, &count, args, 1, Unbounded); err != nil {
		return err
	}
	m.Name, m.Parts = CountName, [][]Condition{{count}}
	m.Objects = slices.DeleteFunc(Variables(nil, count.Parts[0]), func(name string) bool { return name == count.Objects[0] })
	return nil
}

// Counts reports whether a measure is the count of some objects.
func (c Condition) Counts() bool {
	return c.Op == Measure && c.Parts != nil && c.Parts[0][0].Op == Count
}

// ParseMeasure reads a measure by itself, such as Speed(a) or Speed(a) in km/h. It gives the query
// that compares the measure with 0 in that unit, or in none.
func ParseMeasure(text string) (*Query, error) {
	return parse(text, func(p *parser, s *scanner) error {
		t, err := s.term(nesting{})
		if err != nil {
			return err
		}
		zero := Value{Amount: Of(0, Plain), At: t.at}
		s.peek()
		if after := s.at; strings.EqualFold(s.takeWhile(inName), "in") {
			s.peek()
			zero.At = s.at + 1
			_, zero.Amount.Unit, err = s.unit()
			if err != nil {
				return err
			}
		} else {
			s.at = after
		}
		if s.peek() != end {
			return s.unexpected("the end of the measure").WithHint("write one such as Speed(a), or Speed(a) in km/h")
		}
		c := []Condition{{Op: Compare, Name: ">=", Values: []Value{zero}, At: t.at}}
		p.query.Steps = []Step{{Conditions: c}}
		return p.addMeasure(&c[0], t)
	})
}
