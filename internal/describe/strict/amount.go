package strict

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"equivocal/internal/query"
)

var (
	smallNumbers = strings.Fields("zero one two three four five six seven eight nine ten eleven twelve thirteen " +
		"fourteen fifteen sixteen seventeen eighteen nineteen")
	tens = strings.Fields("twenty thirty forty fifty sixty seventy eighty ninety")
)

// largestNumber keeps an amount within what a query can spell.
const largestNumber = 1e9

// numberAt reads a number in digits or words. It ends where it starts if there is none.
func (p *parser) numberAt(at int) (number float64, end int) {
	t := p.token(at)
	if n := slices.Index(smallNumbers, t.Text); n >= 0 {
		return float64(n), at + 1
	}
	if n := slices.Index(tens, t.Text); n >= 0 {
		if ones := slices.Index(smallNumbers[1:10], p.token(at+1).Text); ones >= 0 {
			return float64(21 + 10*n + ones), at + 2
		}
		return float64(20 + 10*n), at + 1
	}
	number, err := strconv.ParseFloat(t.Text, 64)
	if err != nil || t.Text[0] > '9' || number > largestNumber {
		return 0, at
	}
	if before := p.text[:t.From]; strings.HasSuffix(before, " -") && !isDigit(p.token(at-1).Text) {
		number = -number
	}
	return number, at + 1
}

func isDigit(text string) bool { return text != "" && text[0] >= '0' && text[0] <= '9' }

// units are the classes of the phrasebook that spell a unit of the language.
var units = strings.Fields("mm cm m km in ft yd px widths deg rad ms s min h f km/h mph kn g %")

func (p *parser) unitAt(at int) (unit string, end int) {
	end = at
	for _, name := range units {
		if past := p.past("unit-"+name, at); past > end {
			unit, end = name, past
		}
	}
	for _, rate := range []string{"/s2", "/s"} {
		if past := p.past("unit-"+rate, end); past > end && slices.Contains(query.UnitNames(), unit+rate) {
			return unit + rate, past
		}
	}
	return unit, end
}

// amountAt reads a number with its unit, if it has one.
func (p *parser) amountAt(at int) (query.Amount, int) {
	number, end := p.numberAt(at)
	spelled := end == at
	switch {
	case !spelled:
	case p.starts("half", at):
		number, end = 0.5, p.past("half", at)
	case p.starts("a", at):
		number, end = 1, p.past("whole", at+1)
	default:
		return query.Amount{}, at
	}
	unit, end := p.unitAt(end)
	if unit == "" && spelled {
		return query.Amount{}, at
	}
	return query.Amount{Number: number, Unit: unit, Given: true}, end
}

var operators = []struct{ class, operator string }{
	{"at-least", ">="}, {"at-most", "<="}, {"more", ">"}, {"less", "<"}, {"about", ""},
}

func (p *parser) operatorAt(prefix string, at int) (operator string, end int) {
	end = at
	for _, o := range operators {
		if book().classes[prefix+o.class] == nil {
			continue
		}
		if past := p.past(prefix+o.class, at); past > end {
			operator, end = o.operator, past
		}
	}
	return operator, end
}

// boundsAt reads "over 3 m", "3 m or more", "between 2 and 3 m" or "over 2 m but under 3 m".
func (p *parser) boundsAt(at int) ([]Bound, int) {
	m, ok := p.amounts[at]
	if !ok {
		m.bounds, m.at = p.findBounds(at)
		p.amounts[at] = m
	}
	return m.bounds, m.at
}

func (p *parser) findBounds(at int) ([]Bound, int) {
	if bounds, end := p.rangeAt(at); bounds != nil {
		return bounds, end
	}
	first, end := p.boundAt(at)
	if !first.Amount.Given {
		return nil, at
	}
	if first.Operator == "" && p.starts("about", at) {
		return Around(first.Amount), end
	}
	second, past := p.boundAt(p.past("and", end))
	if first.Operator != "" && second.Operator != "" && second.Amount.Given && p.starts("and", end) &&
		second.Amount.Dimension() == first.Amount.Dimension() {
		return []Bound{first, second}, past
	}
	return []Bound{first}, end
}

// Around is what "about" an amount covers: a tenth to either side.
func Around(amount query.Amount) []Bound {
	least, most := amount, amount
	margin := math.Abs(amount.Number) / 10
	least.Number, most.Number = math.Round((amount.Number-margin)*1e6)/1e6, math.Round((amount.Number+margin)*1e6)/1e6
	return []Bound{{">=", least}, {"<=", most}}
}

func (p *parser) boundAt(at int) (Bound, int) {
	operator, digits := p.operatorAt("", at)
	amount, end := p.amountAt(digits)
	if unit, past := p.unitAt(end + 1); digits == at && amount.Given && amount.Unit == "" && p.token(end).Text == "+" {
		amount.Unit = unit // "5+ seconds"
		return Bound{">=", amount}, past
	}
	if p.starts("comparing-motion", at) && !strings.Contains(string(amount.Dimension()), "/s") ||
		p.starts("comparing-distance", at) && !slices.Contains(quantities["distance"], amount.Dimension()) {
		return Bound{}, at
	}
	if operator == "" && amount.Given {
		operator, end = p.operatorAt("or-", end)
	}
	return Bound{operator, amount}, end
}

func (p *parser) rangeAt(at int) ([]Bound, int) {
	between := p.token(at).Text == "between"
	if between {
		at++
	}
	low, end := p.amountAt(at)
	if !low.Given {
		return nil, at
	}
	if link := p.token(end).Text; between && link == "and" || !between && link == "to" {
		end++
	} else if !isDigit(link) || low.Unit != "" { // "20-30 mph" has no word between
		return nil, at
	}
	high, end := p.amountAt(end)
	if low.Unit == "" {
		low.Unit = high.Unit
	}
	if !high.Given || low.Dimension() != high.Dimension() {
		return nil, at
	}
	return []Bound{{">=", low}, {"<=", high}}, end
}
