package query

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"equivocal/fault"
)

// term is a piece of a query as written, before it is known what it stands for.
type term struct {
	kind   termKind
	at     int
	text   string   // of a comparison, its operator
	part   string   // the body part that follows a name
	amount Amount   // of a call, the factor by which it is multiplied
	groups [][]term // between parentheses: split at semicolons, then at commas
}

type termKind uint8

const (
	nameTerm termKind = iota
	textTerm
	numberTerm
	callTerm
	groupTerm
	comparisonTerm // with its two sides as its one group
)

const end = -1

type scanner struct {
	text []rune
	at   int
}

func errorAt(at int, code fault.Code, format string, args ...any) *fault.Error {
	err := fault.New(code, format, args...)
	err.Position = at
	return err
}

func (s *scanner) peek() rune {
	s.takeWhile(unicode.IsSpace)
	return s.current()
}

func (s *scanner) current() rune {
	if s.at >= len(s.text) {
		return end
	}
	return s.text[s.at]
}

func (s *scanner) takeWhile(belongs func(rune) bool) string {
	start := s.at
	for s.at < len(s.text) && belongs(s.text[s.at]) {
		s.at++
	}
	return string(s.text[start:s.at])
}

func (s *scanner) unexpected(wanted string) *fault.Error {
	found := "the end of the query"
	if s.peek() != end {
		found = strconv.Quote(string(s.peek()))
	}
	return errorAt(s.at+1, fault.Syntax, "expected %s but found %s", wanted, found)
}

// nesting counts the two kinds of parentheses apart. Printing adds groups around conjunctions,
// but no more than there are calls, so a query that is within the limit stays within it.
type nesting struct{ calls, groups int }

// groups reads terms up to the closer, which is a parenthesis or the end.
func (s *scanner) groups(closer rune, depth nesting) ([][]term, error) {
	if max(depth.calls, depth.groups) > MaxDepth {
		return nil, errorAt(s.at, fault.OverLimit, "parentheses nest more than %d deep", MaxDepth).
			WithHint("flatten the query, or register a part of it as a predicate")
	}
	groups := [][]term{nil}
	for {
		next, err := s.comparison(depth)
		if err != nil {
			return nil, err
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], next)
		switch s.peek() {
		case closer:
			s.at++
			return groups, nil
		case ';':
			if s.at++; closer == end && s.peek() == end {
				return groups, nil
			}
			groups = append(groups, nil)
		case ',':
			s.at++
		default:
			if closer == end {
				return nil, s.unexpected(`"," or ";"`)
			}
			return nil, s.unexpected(`"," or ")"`)
		}
	}
}

func (s *scanner) term(depth nesting) (t term, err error) {
	first := s.peek()
	t.at = s.at + 1
	switch {
	case first == '(':
		s.at++
		t.kind = groupTerm
		t.groups, err = s.groups(')', nesting{depth.calls, depth.groups + 1})
	case first == '\'' || first == '"':
		t.kind = textTerm
		t.text, err = s.quoted(first)
	case inNumber(first):
		t.kind = numberTerm
		t.text, t.amount, err = s.number()
	case startsName(first):
		if t.text = s.takeWhile(inName); s.peek() == '(' {
			s.at++
			t.kind = callTerm
			t.groups, err = s.groups(')', nesting{depth.calls + 1, depth.groups})
		} else if s.current() == '.' {
			s.at++
			t.part, err = s.part()
		}
	case strings.ContainsRune("‘’“”", first):
		err = s.unexpected("a predicate or a value").WithHint("use straight quotes, as in 'red'")
	default:
		err = s.unexpected("a predicate or a value")
	}
	return t, err
}

func (s *scanner) part() (part string, err error) {
	if quote := s.current(); quote == '\'' || quote == '"' {
		part, err = s.quoted(quote)
	} else {
		part = s.takeWhile(inName)
	}
	if part == "" && err == nil {
		return "", s.unexpected("the name of a body part")
	}
	return part, err
}

func startsName(r rune) bool { return unicode.IsLetter(r) || r == '_' }
func inName(r rune) bool     { return startsName(r) || unicode.IsDigit(r) || unicode.IsMark(r) }
func inNumber(r rune) bool   { return r >= '0' && r <= '9' || r == '.' || r == '-' }

// IsName reports whether text can be written as the name of a predicate.
func IsName(text string) bool {
	runes := []rune(text)
	return len(runes) > 0 && startsName(runes[0]) && !slices.ContainsFunc(runes, func(r rune) bool { return !inName(r) })
}

func (s *scanner) quoted(quote rune) (string, error) {
	start, pieces := s.at+1, []string(nil)
	for s.current() == quote { // a doubled quote stands for one
		s.at++
		pieces = append(pieces, s.takeWhile(func(r rune) bool { return r != quote }))
		if s.current() == end {
			return "", errorAt(start, fault.Syntax, "the quote is never closed")
		}
		s.at++
	}
	return strings.Join(pieces, string(quote)), nil
}

var unitSpellings = strings.NewReplacer("²", "2", "^", "", "°", "deg")

func (s *scanner) number() (string, Amount, error) {
	start, digits := s.at+1, s.takeWhile(inNumber)
	number, err := strconv.ParseFloat(digits, 64)
	if err != nil {
		return "", Amount{}, errorAt(start, fault.Syntax, "invalid number %q", digits)
	}
	written, name, err := s.unit()
	return digits + written, Amount{number, name, true}, err
}

// unit reads the name of a unit, which may be empty.
func (s *scanner) unit() (written, name string, err error) {
	s.peek()
	start := s.at + 1
	written = s.takeWhile(func(r rune) bool { return inName(r) || strings.ContainsRune("/%^²°", r) })
	name = unitSpellings.Replace(strings.ToLower(written))
	name = cmp.Or(map[string]string{"width": string(Widths), "kmh": "km/h", "kph": "km/h"}[name], name)
	if _, known := units[name]; !known {
		failure := fault.NotFound("unit", written, UnitNames())
		failure.Position = start
		return "", "", failure
	}
	return written, name, nil
}
