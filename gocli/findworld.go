package main

import (
	"slices"
	"strings"
	"time"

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

// addWorldColumns extends a row for each event with its camera, times and severity.
func addWorldColumns(r *results, events []client.Event) {
	add := func(name string, present func(client.Event) bool, of func(*client.Event) cell) {
		if slices.ContainsFunc(events, present) {
			r.columns = append(r.columns, name)
			for i := range events {
				r.rows[i] = append(r.rows[i], of(&events[i]))
			}
		}
	}
	timed := func(e client.Event) bool { return !e.Start.IsZero() }
	add("camera", func(e client.Event) bool { return e.Camera != "" }, func(e *client.Event) cell { return optionalCell(e.Camera) })
	add("start_time", timed, func(e *client.Event) cell { return timeCell(e.Start, time.DateTime) })
	add("end_time", timed, func(e *client.Event) cell { return timeCell(e.End, time.TimeOnly) })
	for i, name := range client.Measures {
		add(name, func(e client.Event) bool { return e.Severity != nil }, func(e *client.Event) cell {
			s := e.Severity
			return measureCell([]*float64{s.Distance, s.Gap, s.ClosingSpeed, s.TimeToCollision, s.PostEncroachment}[i], 2)
		})
	}
}

// timeCell is NULL for the zero time. A table shows it in a shorter layout.
func timeCell(t time.Time, layout string) cell {
	if t.IsZero() {
		return cell{}
	}
	return textCell(t.Format("2006-01-02T15:04:05.000Z07:00")).shownAs(t.Format(layout))
}
