package watch

import (
	"fmt"
	"slices"
	"testing"

	"equivocal/internal/match"
)

func TestAnEventKeepsItsNumberWhileItOverlaps(t *testing.T) {
	seen := func(first, last, settles int, a, b string) match.Sighting {
		var s match.Sighting
		s.Span, s.Objects, s.Settles = frames(first, last), []string{a, b}, settles
		return s
	}
	const reached = 50
	for name, c := range map[string]struct {
		found   []match.Sighting
		want    []string // the rows that are written: number, frames and withdrawal
		waiting bool
	}{
		"unchanged":     {found: []match.Sighting{seen(10, 20, 0, "x", "y")}},
		"grown":         {found: []match.Sighting{seen(10, 60, 99, "x", "y")}, want: []string{"1 {10 60} 0"}},
		"roles swapped": {found: []match.Sighting{seen(10, 20, 0, "y", "x")}, want: []string{"1 {10 20} 0"}},
		"gone":          {want: []string{"1 {10 20} 2"}},
		"moved": {
			found: []match.Sighting{seen(21, 30, 0, "x", "y")},
			want:  []string{"2 {21 30} 0", "1 {10 20} 3"},
		},
		"other objects": {
			found: []match.Sighting{seen(10, 20, 0, "x", "z")},
			want:  []string{"2 {10 20} 0", "1 {10 20} 3"},
		},
		"split": {
			found: []match.Sighting{seen(10, 12, 0, "x", "y"), seen(15, 20, reached, "x", "y")},
			want:  []string{"1 {10 12} 0", "2 {15 20} 0"},
		},
		"too new": {
			found:   []match.Sighting{seen(10, 20, 0, "x", "y"), seen(45, 50, reached+1, "x", "y")},
			waiting: true,
		},
	} {
		r := revision{last: new(int64(1))}
		stored := []event{{Event: 1, First: 10, Last: 20, Objects: map[string]string{"a": "x", "b": "y"}}}
		settled := r.compare(finding{video: &video{}, events: c.found}, []string{"a", "b"}, stored, reached)
		var got []string
		for _, e := range r.events {
			got = append(got, fmt.Sprint(e.Event, e.span(), e.Withdrawal))
		}
		if !slices.Equal(got, c.want) || settled == c.waiting {
			t.Errorf("%s: got %q, settled %v", name, got, settled)
		}
	}
}
