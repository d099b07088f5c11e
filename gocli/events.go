package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

// eventResults has the columns for cameras, times and severity only if some event has them.
func eventResults(events []client.Event) *output.Table {
	r := output.NewTable("video", "first_frame", "last_frame", "objects", "steps")
	for _, e := range events {
		var steps []string
		for _, run := range e.Steps {
			steps = append(steps, fmt.Sprintf("%d-%d", run[0], run[1]))
		}
		r.Add(output.Text(e.Video), output.Int(e.FirstFrame), output.Int(e.LastFrame),
			objectsCell(e.Objects), output.JSON(e.Steps).ShownAs(strings.Join(steps, "; ")))
	}
	addWorldColumns(r, events)
	return r
}

// objectsCell holds each variable's object id.
func objectsCell(ids map[string]string) output.Cell {
	var objects []string
	for _, variable := range slices.Sorted(maps.Keys(ids)) {
		objects = append(objects, variable+"="+ids[variable])
	}
	return output.JSON(ids).ShownAs(strings.Join(objects, " "))
}

// addWorldColumns extends a row for each event with its camera, times and severity.
func addWorldColumns(r *output.Table, events []client.Event) {
	add := func(name string, present func(client.Event) bool, of func(*client.Event) output.Cell) {
		if slices.ContainsFunc(events, present) {
			r.Columns = append(r.Columns, name)
			for i := range events {
				r.Rows[i] = append(r.Rows[i], of(&events[i]))
			}
		}
	}
	timed := func(e client.Event) bool { return !e.Start.IsZero() }
	add("camera", func(e client.Event) bool { return e.Camera != "" }, func(e *client.Event) output.Cell { return output.Optional(e.Camera) })
	add("start_time", timed, func(e *client.Event) output.Cell { return output.Time(e.Start, time.DateTime) })
	add("end_time", timed, func(e *client.Event) output.Cell { return output.Time(e.End, time.TimeOnly) })
	for i, name := range client.Measures {
		add(name, func(e client.Event) bool { return e.Severity != nil }, func(e *client.Event) output.Cell {
			s := e.Severity
			values := []*float64{s.Distance, s.Gap, s.ClosingSpeed, s.TimeToCollision, s.PostEncroachment, s.Angle}
			return output.OptionalFloat(values[i], 2)
		})
	}
}
