package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"equivocal/client"
)

// eventResults has the columns for cameras, times and severity only if some event has them.
func eventResults(events []client.Event) *results {
	r := newResults("video", "first_frame", "last_frame", "objects", "steps")
	for _, e := range events {
		var steps []string
		for _, run := range e.Steps {
			steps = append(steps, fmt.Sprintf("%d-%d", run[0], run[1]))
		}
		r.add(textCell(e.Video), intCell(e.FirstFrame), intCell(e.LastFrame),
			objectsCell(e.Objects), jsonCell(e.Steps).shownAs(strings.Join(steps, "; ")))
	}
	addWorldColumns(r, events)
	return r
}

// objectsCell holds each variable's object id.
func objectsCell(ids map[string]string) cell {
	var objects []string
	for _, variable := range slices.Sorted(maps.Keys(ids)) {
		objects = append(objects, variable+"="+ids[variable])
	}
	return jsonCell(ids).shownAs(strings.Join(objects, " "))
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
