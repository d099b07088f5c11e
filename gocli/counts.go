package main

import (
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

// countResults has a column for each thing that events were counted by.
func countResults(counts []client.Count, by []string) *output.Table {
	asked := func(name string) bool {
		return slices.ContainsFunc(by, func(given string) bool { return strings.EqualFold(strings.TrimSpace(given), name) })
	}
	names := []string{"hour", "day", "camera", "class"}
	r := output.NewTable(append(slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !asked(name) }), "events", "hours_observed", "per_hour")...)
	for _, c := range counts {
		day, _, _ := strings.Cut(c.LocalTime, " ")
		var row []output.Cell
		for i, text := range []string{c.LocalTime, day, c.Camera, c.Class} {
			if asked(names[i]) {
				row = append(row, output.Optional(text))
			}
		}
		r.Add(append(row, output.Int(c.Events), output.OptionalFloat(c.HoursObserved, 2), output.OptionalFloat(c.PerHour, 1))...)
	}
	return r
}
