package main

import (
	"time"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

// eventResults has the columns for cameras, times and severity only if some event has them.
func eventResults(events []client.Event, measures ...string) *output.Table {
	t := output.TableOf(events)
	t.Column("video", func(e *client.Event) output.Cell { return output.Text(e.Video) })
	t.Column("first_frame", func(e *client.Event) output.Cell { return output.Int(e.FirstFrame) })
	t.Column("last_frame", func(e *client.Event) output.Cell { return output.Int(e.LastFrame) })
	t.Column("objects", objectsCell)
	t.Column("steps", func(e *client.Event) output.Cell { return output.Spans(e.Steps) })
	t.IfAny("camera", func(e *client.Event) output.Cell { return output.Optional(e.Camera) })
	t.IfAny("start_time", func(e *client.Event) output.Cell { return output.Time(e.Start, time.DateTime) })
	t.IfAny("end_time", func(e *client.Event) output.Cell { return output.Time(e.End, time.TimeOnly) })
	if len(events) > 0 && events[0].Severity != nil {
		for i, name := range client.Measures {
			t.Number(name, 3, func(e *client.Event) *float64 { return e.Severity.Values()[i] })
		}
		t.Number("ground_x", 3, func(e *client.Event) *float64 { return e.Severity.GroundX })
		t.Number("ground_y", 3, func(e *client.Event) *float64 { return e.Severity.GroundY })
		t.Column("kind", func(e *client.Event) output.Cell { return output.Optional(e.Severity.Kind) })
	}
	t.IfAny("start_seconds", func(e *client.Event) output.Cell { return output.OptionalFloat(e.StartSeconds, 2) })
	t.IfAny("seconds", func(e *client.Event) output.Cell { return output.OptionalFloat(e.Seconds, 2) })
	addMeasureColumns(t, measures, func(e *client.Event) []*float64 { return e.Measured })
	if len(events) > 0 && events[0].Review != nil {
		t.Column("verdict", verdictCell)
		t.Column("note", func(e *client.Event) output.Cell { return output.Optional(e.Review.Note) })
	}
	return t.Table
}

func objectsCell(e *client.Event) output.Cell {
	if e.Objects == nil {
		return output.PairList(e.ObjectList)
	}
	return output.Pairs(e.Objects)
}

// verdictCell is empty for none, as a file of labels has it.
func verdictCell(e *client.Event) output.Cell {
	if e.Review.Verdict == "none" {
		return output.Cell{}
	}
	return output.Text(e.Review.Verdict)
}
