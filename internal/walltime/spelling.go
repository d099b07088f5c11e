package walltime

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"

	"equivocal/fault"
)

// DateOrder says whether 01/02/2026 is in February or in January. The zero value is "not known".
type DateOrder int

// The orders.
const (
	DayFirst DateOrder = iota + 1
	MonthFirst
)

// spellings match a time in lower case, by the names of its parts. The first and second are a day and a month.
var spellings = sync.OnceValue(func() (all []*regexp.Regexp) {
	const (
		weekday = `^(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*[.,]* +)?`
		name    = `(?P<name>[a-z]{3,9})\.?`
		day     = `(?P<day>\d\d?)(?:st|nd|rd|th|\.)?`
		year    = `(?P<year>\d{4}|\d\d)`
		clock   = `(?:(?:,? +|[t_-])(?P<hour>\d\d?)[:._-](?P<minute>\d\d)` +
			`(?:[:._-](?P<seconds>\d\d)(?:[.,:](?P<fraction>\d+))?)?)?`
		packed = `(?:[ t_-]?(?P<hour>\d\d)(?P<minute>\d\d)(?P<seconds>\d\d)(?:[._]?(?P<fraction>\d{3,9}))?)`
		zone   = `\pZ*(?P<half>[ap]m)? *(?P<utc>z|utc|gmt)? *(?P<offset>[+-]\d\d(?::?\d\d)?)?$`
	)
	for _, spelling := range []string{
		`(?P<year>\d{4})[-/.:_] ?(?P<month>\d\d?)[-/.:_] ?(?P<day>\d\d?)` + clock,
		`(?P<year>\d{4})[-/._](?P<month>\d\d)[-/._](?P<day>\d\d)` + packed,
		`(?P<year>(?:19|20)\d\d)(?P<month>\d\d)(?P<day>\d\d)` + packed,
		`(?P<day>\d\d?)\. ?(?P<month>\d\d?)\. ?` + year + clock, // no country puts dots after a month and a day
		`(?P<first>\d\d?)[-/](?P<second>\d\d?)[-/]` + year + clock,
		day + `[-/ ]` + name + `[-/, ]+` + year + clock,
		name + `[-/ ]+` + day + `[-/, ]+` + year + clock,
	} {
		all = append(all, regexp.MustCompile(weekday+spelling+zone))
	}
	return all
})

// dateParts is nil for text that is not spelled as a date.
type dateParts map[string]string

func splitDate(text string) dateParts {
	text = strings.ToLower(strings.TrimSpace(text))
	for _, spelling := range spellings() {
		found := spelling.FindStringSubmatch(text)
		if found == nil {
			continue
		}
		parts := dateParts{}
		for i, name := range spelling.SubexpNames() {
			parts[name] = found[i]
		}
		return parts
	}
	return nil
}

func (p dateParts) number(name string) int {
	n, _ := strconv.Atoi(p[name]) // a part that is absent is 0
	return n
}

// order is that which the date itself shows.
func (p dateParts) order() DateOrder {
	switch {
	case p.number("first") > 12:
		return DayFirst
	case p.number("second") > 12:
		return MonthFirst
	}
	return 0
}

// IsDate reports whether text is spelled as a date, be it one that cannot be read.
func IsDate(text string) bool { return splitDate(text) != nil }

// FindDateOrder returns the order that some of a column's dates show, unless others contradict it.
func FindDateOrder(texts []string) DateOrder {
	var found DateOrder
	for _, text := range texts {
		order := splitDate(text).order()
		if found != 0 && order != 0 && order != found {
			return 0
		}
		found = cmp.Or(found, order)
	}
	return found
}

// ISO spells a date as ISO 8601 does, and leaves other text as it is.
func (o DateOrder) ISO(text string) (string, error) {
	p := splitDate(text)
	if p == nil {
		return text, nil
	}
	if len(p["year"]) < 4 {
		return "", fault.New(fault.BadValue, "cannot read the time %q, since any of its numbers may be the year", text).
			WithHint(spellingHint)
	}
	month, day := cmp.Or(p.number("month"), monthNamed(p["name"])), p.number("day")
	if p["first"] != "" {
		month, day = p.number("first"), p.number("second")
		order := cmp.Or(p.order(), o)
		if order == 0 && month != day {
			return "", fault.New(fault.BadValue, "cannot read the time %q, since its day or its month may come first", text).
				WithHint("write the date as %s-%02d-%02d or %[1]s-%02[3]d-%02[2]d", p["year"], day, month)
		}
		if order == DayFirst {
			month, day = day, month
		}
	}
	return fmt.Sprintf("%s-%02d-%02d %s", p["year"], month, day, p.clock()), nil
}

func (p dateParts) clock() string {
	hour := p.number("hour")
	if p["half"] == "am" && hour == 12 {
		hour = 0
	} else if p["half"] == "pm" && hour < 12 {
		hour += 12
	}
	clock := fmt.Sprintf("%02d:%02d:%02d", hour, p.number("minute"), p.number("seconds"))
	if p["fraction"] != "" {
		clock += "." + p["fraction"]
	}
	if p["utc"] != "" {
		return clock + cmp.Or(p["offset"], "Z")
	}
	return clock + p["offset"]
}

// monthNamed returns 0 for anything but the start of a month's English name.
func monthNamed(name string) int {
	for month := time.January; month <= time.December && name != ""; month++ {
		if strings.HasPrefix(strings.ToLower(month.String()), name) {
			return int(month)
		}
	}
	return 0
}
