package main

import (
	"slices"
	"strings"

	"equivocal/client"
)

// countResults has a column for each thing that events were counted by.
func countResults(counts []client.Count, by []string) *results {
	asked := func(name string) bool {
		return slices.ContainsFunc(by, func(given string) bool { return strings.EqualFold(strings.TrimSpace(given), name) })
	}
	names := []string{"hour", "day", "camera", "class"}
	r := newResults(append(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !asked(name) }), "events", "hours_observed", "per_hour")...)
	for _, c := range counts {
		day, _, _ := strings.Cut(c.LocalTime, " ")
		var row []cell
		for i, text := range []string{c.LocalTime, day, c.Camera, c.Class} {
			if asked(names[i]) {
				row = append(row, optionalCell(text))
			}
		}
		r.add(append(row, intCell(c.Events), measureCell(c.HoursObserved, 2), measureCell(c.PerHour, 1))...)
	}
	return r
}
