package query

import (
	"errors"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
)

// Keyword is a name of the language that is not a predicate.
type Keyword struct{ Name, Usage, Doc string }

// Keywords lists them, for help and completion.
var Keywords = []Keyword{
	{"Duration", "Duration(step, least[, most])", "the step lasts at least, and at most, so long"},
	{"Tolerate", "Tolerate(step, time)", "drop-outs of the step up to this long are bridged"},
	{"Gap", "step; Gap(least[, most]); step", "so much time lies between two steps"},
	{"Within", "Within(query, time)", "the whole event takes no longer"},
	{"Merge", "Merge(query, time)", "events of the same objects that lie this close become one"},
	{"Not", "Not(condition)", "its objects are visible and it is known not to hold"},
	{"Or", "Or(condition, condition, ...)", "at least one holds"},
	{"AtLeast", "AtLeast(n, variable, condition)", "n or more objects satisfy it"},
	{"AtMost", "AtMost(n, variable, condition)", "n or fewer objects satisfy it"},
	{"Exactly", "Exactly(n, variable, condition)", "just n objects satisfy it"},
	{"No", "No(variable, condition)", "no object satisfies it"},
	{"Nearest", "Nearest(a, b, condition)", "a satisfies it, and no other object that does is nearer to b"},
	{"Union", "Union(query, query, ...)", "the event comes in any of these forms"},
}

// Reserves reports whether the keyword is one wherever it stands. The others are so only with a condition among their
// arguments, which leaves their names free for classes and users' predicates.
func (k Keyword) Reserves() bool { return k.Name != "Nearest" && k.Name != "Union" }

// LookupKeyword finds a keyword, whatever its letter case.
func LookupKeyword(name string) (Keyword, bool) {
	if i := slices.IndexFunc(Keywords, func(k Keyword) bool { return strings.EqualFold(k.Name, name) }); i >= 0 {
		return Keywords[i], true
	}
	return Keyword{}, false
}

// keyword returns the keyword that a term calls, or "".
func (t term) keyword() string {
	if t.kind != callTerm {
		return ""
	}
	k, _ := LookupKeyword(t.text)
	if !k.Reserves() && !slices.ContainsFunc(t.groups[0], func(arg term) bool { return arg.groups != nil }) {
		return ""
	}
	return k.Name
}

func (t term) misused() *fault.Error {
	k, _ := LookupKeyword(t.text)
	return errorAt(t.at, fault.Syntax, "%s cannot be used like this", k.Name).WithHint("write %s", k.Usage)
}

// Parse reads a query. Its errors are *fault.Error, with a position.
func Parse(text string) (*Query, error) {
	return parse(text, func(p *parser, s *scanner) error {
		groups, err := s.groups(end, nesting{})
		if err != nil {
			return err
		}
		return p.sequence(groups)
	})
}

func parse(text string, read func(*parser, *scanner) error) (*Query, error) {
	if len(text) > MaxLength {
		return nil, fault.New(fault.OverLimit, "the query is longer than %d bytes", MaxLength).
			WithHint("split it, or register a part of it as a predicate")
	}
	if strings.TrimSpace(text) == "" {
		return nil, fault.New(fault.Syntax, "the query is empty").WithHint("try one such as Near(a, b)")
	}
	p := parser{query: &Query{Source: text}, spellings: map[string]string{Ego: Ego}}
	if err := read(&p, &scanner{text: []rune(text)}); err != nil {
		return nil, p.query.Blame(err)
	}
	if n := len(p.query.Variables()); n > MaxVariables {
		return nil, fault.New(fault.OverLimit, "the query has %d variables, more than %d", n, MaxVariables).
			WithHint("for a group of objects use a count, such as AtLeast(9, p, Person(p))")
	}
	return p.query, nil
}

// Blame attaches the query's text to an error that has a position in it.
func (q *Query) Blame(err error) error {
	if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Position > 0 {
		failure.Source = q.Source
	}
	return err
}

type parser struct {
	query      *Query
	spellings  map[string]string // of variables, by their lower case
	predicates int
}

// sequence reads the whole query, inside any Within and Merge.
func (p *parser) sequence(groups [][]term) error {
	if len(groups) > 1 || len(groups[0]) > 1 {
		return p.steps(groups)
	}
	only := groups[0][0]
	if only.kind == groupTerm {
		return p.sequence(only.groups)
	}
	if only.keyword() == "Union" {
		return p.union(only)
	}
	limit := map[string]*Amount{"Within": &p.query.Within, "Merge": &p.query.Merge}[only.keyword()]
	if limit == nil {
		return p.steps(groups)
	}
	last := len(only.groups) - 1
	rest, err := times(only, only.groups[last], limit)
	if err != nil {
		return err
	}
	if len(rest) == 0 {
		return only.misused()
	}
	return p.sequence(append(only.groups[:last], rest))
}

func (p *parser) union(t term) error {
	whole := p.query
	defer func() { p.query = whole }()
	switch {
	case len(t.groups) > 1 || len(t.groups[0]) < 2:
		return t.misused().WithHint("put each form in parentheses, as in Union((Car(a), Top(a)), (Left(a); Right(a)))")
	case whole.Within.Given:
		return t.misused().WithHint("put Within around each of its forms")
	case len(t.groups[0]) > MaxForms:
		return errorAt(t.at, fault.OverLimit, "a union has at most %d forms", MaxForms)
	}
	for _, written := range t.groups[0] {
		p.query = &Query{}
		if err := p.sequence([][]term{{written}}); err != nil {
			return err
		}
		if p.query.Union != nil || p.query.Merge.Given {
			return errorAt(written.at, fault.Syntax, "a form of a union cannot be a union, or merge its events").
				WithHint("write Merge(Union(query, query, ...), time)")
		}
		whole.Union = append(whole.Union, p.query)
		first, own := whole.Union[0].Variables(), p.query.Variables()
		if !slices.Equal(slices.Sorted(slices.Values(first)), slices.Sorted(slices.Values(own))) {
			return errorAt(written.at, fault.Syntax, "this form names the objects (%s), and the first names (%s)",
				strings.Join(own, ", "), strings.Join(first, ", ")).
				WithHint("name the same ones in each form; for a bystander use a count, as in AtLeast(1, p, Near(p, a))")
		}
	}
	return nil
}

func (p *parser) steps(groups [][]term) error {
	var next Step
	for i, terms := range groups {
		if gap := terms[0]; gap.keyword() == "Gap" {
			rest, err := times(gap, gap.groups[0], &next.LeastGap, &next.MostGap)
			if err != nil {
				return err
			}
			if len(rest) > 0 || len(terms) > 1 || len(gap.groups) > 1 || i == 0 || i == len(groups)-1 {
				return gap.misused()
			}
			continue
		}
		if len(p.query.Steps) == MaxSteps {
			return errorAt(terms[0].at, fault.OverLimit, "the query has more than %d steps", MaxSteps).WithHint("split it")
		}
		if err := p.step(terms, &next); err != nil {
			return err
		}
		p.query.Steps, next = append(p.query.Steps, next), Step{}
	}
	return nil
}

func (p *parser) step(terms []term, step *Step) (err error) {
	only := terms[0]
	if len(terms) == 1 && len(only.groups) == 1 {
		if only.kind == groupTerm {
			return p.step(only.groups[0], step)
		}
		slots := map[string][]*Amount{"Duration": {&step.Least, &step.Most}, "Tolerate": {&step.Tolerance}}[only.keyword()]
		if slots != nil {
			if terms, err = times(only, only.groups[0], slots...); err != nil {
				return err
			}
			if len(terms) == 0 {
				return only.misused()
			}
			return p.step(terms, step)
		}
	}
	step.Conditions, err = p.conjunction(terms)
	return err
}

// times moves the times that end a keyword's arguments into the slots, and returns the other arguments.
func times(call term, args []term, slots ...*Amount) ([]term, error) {
	first := len(args)
	for first > 0 && args[first-1].kind == numberTerm {
		first--
	}
	if first == len(args) || len(args)-first > len(slots) || slots[0].Given {
		return nil, call.misused()
	}
	for i, arg := range args[first:] {
		time := arg.amount
		if time.Unit == string(Frames) {
			time.Unit = ""
		}
		frames := time.Unit == "" && time.Number == math.Trunc(time.Number)
		if time.Number < 0 || !frames && time.Dimension() != Seconds {
			return nil, errorAt(arg.at, fault.BadValue, "%s is not a length of time", arg.text).
				WithHint("give whole frames (25 or 25f) or seconds (1.5s)")
		}
		if i > 0 && time.Dimension() == slots[0].Dimension() && time.Base() < slots[0].Base() {
			return nil, errorAt(arg.at, fault.BadValue, "the most, %s, is less than the least, %s", time, slots[0])
		}
		*slots[i] = time
	}
	return args[:first], nil
}
