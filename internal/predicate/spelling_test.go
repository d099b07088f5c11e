package predicate

import (
	"testing"

	"equivocal/internal/query"
)

func TestSpellingsOfOneQueryAreOneAndOthersStayApart(t *testing.T) {
	spell := func(text string) string {
		t.Helper()
		q, err := query.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		before := q.String()
		spelled, err := Spell(q)
		if err != nil || q.String() != before {
			t.Fatalf("%s became %s: %v", before, q, err)
		}
		return spelled
	}
	seen := map[string]bool{}
	for _, same := range [][2]string{
		{"Car(a)", "cAR(a)"},
		{"Car(A)", "car(A)"},
		{"Inside(a, 'west')", "inside(a, 'WEST')"},
		{"Inside(a, 'east')", `INSIDE(a, "East")`},
		{"TTC(a, b, 2s)", "TimeToCollision(a, b, 2.0s)"},
		{"TTC(a, b, 3s)", "ttc(a, b, 3 S)"},
		{"Least(TTC(a, b), 1s) < 2s", "min(timetocollision(a, b), 1.0s) < 2.00s"},
		{"Count(p, Car(p), Stopped(p, 1m/s)) > 2", "count(p, CAR(p), SpeedBelow(p, 1m/s)) > 2"},
		{"Nearest(b.nose, a, Not(Van(b)))", "nearest(b.Nose, a, not(van(b)))"},
		{"Union(Car(a), Van(a))", "union(car(a), VAN(a))"},
	} {
		want := spell(same[0])
		if got := spell(same[1]); got != want || spell(want) != want || seen[want] {
			t.Errorf("%q are spelled %s and %s, after %v", same, want, got, seen)
		}
		seen[want] = true
	}
}
