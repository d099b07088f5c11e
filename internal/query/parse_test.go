package query

import (
	"errors"
	"strings"
	"testing"

	"equivocal/fault"
)

var spellings = map[string]string{
	"Duration((Color(o0, 'red'), Far(o0, o1, 3.0)), 25); (Near(o0, o1, 1.0), Top(o2))": "Duration((Color(o0, 'red'), Far(o0, o1, 3)), 25); (Near(o0, o1, 1), Top(o2))",
	"within((Car(a), LeftOf(A, b)); RightOf(a, b), 4s);":                               "Within((Car(a), LeftOf(a, b)); RightOf(a, b), 4s)",
	`Car(a), Name(a, "O'Neil"); gap(5f, 2 s); Near(a, EGO, 3M)`:                        "(Car(a), Name(a, 'O''Neil')); Gap(5, 2s); Near(a, ego, 3m)",
	"Tolerate(Duration(Car(a), Stopped(a), 1s, 3s), 4)":                                "Duration(Tolerate((Car(a), Stopped(a)), 4), 1s, 3s)",
	"Within(Merge(Or(Car(a), (Bus(a), Not(Top(a)))), 1min), 9)":                        "Merge(Within(Or(Car(a), (Bus(a), Not(Top(a)))), 9), 1min)",
	"AtLeast(3, p, Person(p), AtMost(0, c, Near(p, c))); Exactly(2, p, Top(p))":        "AtLeast(3, p, (Person(p), No(c, Near(p, c)))); Exactly(2, p, Top(p))",

	"35 km/h<Speed(a), Height(a)*2 ≥ Height(B)":                                        "(Speed(a) > 35km/h, Height(B) <= 2 * Height(a))",
	"Distance(a.head, a.'left ear')==-1mm":                                             "Distance(a.head, a.'left ear') = -1mm",
	"Abs(Change(Heading(a), 8s)) > 150°":                                               "Abs(Change(Heading(a), 8s)) > 150deg",
	"mean(count(p, Car(p), Near(p, a)), 9) <> 2":                                       "mean(Count(p, (Car(p), Near(p, a))), 9) != 2",
	"nearest(p.nose, b, Car(p), X(p) > 0), Union(a)":                                   "(Nearest(p.nose, b, (Car(p), X(p) > 0)), Union(a))",
	"Merge(Union((Car(a); Top(a)), Within(Top(a); Left(a), 3), (Car(a), Top(a))), 1s)": "Merge(Union((Car(a); Top(a)), Within(Top(a); Left(a), 3), (Car(a), Top(a))), 1s)",
}

func TestSpellings(t *testing.T) {
	for text, want := range spellings {
		if q, err := Parse(text); err != nil || q.String() != want {
			t.Errorf("%s: got %v, %v; want %s", text, q, err, want)
		}
	}
}

func TestErrorsSayWhereAndWhy(t *testing.T) {
	for text, want := range map[string]string{
		"Near(a, b":                      `expected "," or ")" but found the end of the query at character 10`,
		"Near(a, b) Far(a, b)":           `expected "," or ";" but found "F" at character 12`,
		"Color(é, 'red)":                 "the quote is never closed at character 10",
		"Near(a, b, 3km/hr)":             `unknown unit "km/hr" at character 13: did you mean "km/h"?`,
		"Duraton(Car(a), 5)":             `did you mean "Duration"?`,
		"Duration(Car(a), 1.5)":          "1.5 is not a length of time at character 18",
		"Duration(Car(a), 3m)":           "3m is not a length of time",
		"Duration(Car(a), 5, 4)":         "less than the least",
		"Car(a), Duration(Top(a), 5)":    "around a whole step",
		"Gap(3); Car(a)":                 "Gap cannot be used like this at character 1",
		"Car(a); Within(Top(a), 3)":      "around the whole query",
		"1m < X(a) < 2m":                 "only two sides at character 11",
		"Speed(a) => 3":                  `unknown operator "=>"`,
		"1m < 2m":                        "must be a measure",
		"Color(a) = 'red'":               "expected a measure at character 12",
		"Speed(a) > 2m * Speed(b)":       "a number without a unit",
		"Speed(a.) > 0":                  "the name of a body part",
		"Mean(Speed(a), 2s)":             "needs something to be compared with",
		"Union(Car(a), Car(b))":          "this form names the objects (b), and the first names (a) at character 15",
		"Union(Car(a); Top(a), Car(a))":  "each form in parentheses",
		"Car(a), Union(Top(a), Left(a))": "around whole queries",
		"Near(a, A)":                     "twice",
		"No(p, Car(a))":                  "does not name the counted variable",
		"Not(Car(a); Top(a))":            "a sequence cannot stand inside a step",
		"X(a, b, c, d, e, f, g, h, i)":   "9 variables",
		strings.Repeat("(", 40):          "nest more than",
		strings.Repeat("Car(a);", 17):    "more than 16 steps",
		strings.Repeat("Car(a), ", 9999): "longer than",
	} {
		_, err := Parse(text)
		if _, ours := errors.AsType[*fault.Error](err); !ours || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40s: got %v, want %s", text, err, want)
		}
	}
}

func TestAQueryAtTheNestingLimitParsesOncePrinted(t *testing.T) {
	const levels = MaxDepth - 2
	for _, level := range []string{"Not(", "No(p, Car(p), "} {
		text := "Duration(Left(a), " + strings.Repeat(level, levels) + "Car(a)" + strings.Repeat(")", levels) + ", 2)"
		q, err := Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		if again, err := Parse(q.String()); err != nil || again.String() != q.String() {
			t.Errorf("%s: %v", q, err)
		}
	}
}

func FuzzParse(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		q, err := Parse(text)
		if err != nil {
			return
		}
		again, err := Parse(q.String())
		if failure, ok := errors.AsType[*fault.Error](err); ok && failure.Code == fault.OverLimit {
			return // the regular spelling may be longer, or deeper
		}
		if err != nil || again.String() != q.String() {
			t.Fatalf("%q printed as %q, which gives %v, %v", text, q, again, err)
		}
	})
}
