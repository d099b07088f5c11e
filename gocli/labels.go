package main

import (
	"context"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/formats"
	"equivocal/internal/frameset"
	"equivocal/internal/labeltable"
)

// labelRows gathers the labels that the files and flags give.
func (j *synthesisJob) labelRows(ctx context.Context) ([]client.LabelRow, error) {
	if j.table != (client.LabelOptions{}) && len(j.files) == 0 {
		return nil, fault.New(fault.BadValue, "--behavior and --rest-is-no go with --labels")
	}
	flagged, err := j.flaggedRows()
	if err != nil {
		return nil, err
	}
	var rows []client.LabelRow
	for _, path := range j.files {
		read, err := formats.ReadLabels(ctx, path, j.stdin, j.table.Behavior != "")
		if err != nil {
			return nil, err
		}
		rows = append(rows, read...)
	}
	return append(rows, flagged...), nil
}

// flaggedRows gives --objects and --frames to the one --positive or, if there is none, to the one --negative.
func (j *synthesisJob) flaggedRows() (rows []client.LabelRow, err error) {
	for _, segment := range j.positives {
		rows = append(rows, client.LabelRow{Place: "--positive", Segment: segment, Verdict: client.VerdictYes})
	}
	for _, segment := range j.negatives {
		rows = append(rows, client.LabelRow{Place: "--negative", Segment: segment, Verdict: client.VerdictNo})
	}
	if j.objects == "" && j.frames == "" {
		return rows, nil
	}
	if len(j.positives) != 1 && len(rows) != 1 {
		return nil, fault.New(fault.BadValue, "--objects and --frames go with exactly one --positive, or one --negative")
	}
	rows[0].Objects = labeltable.ParseIDs(j.objects)
	rows[0].Frames, err = frameset.Parse(j.frames)
	return rows, err
}

func (j *synthesisJob) giveLabels(ctx context.Context, rows []client.LabelRow) error {
	if j.labelsFrom != "" {
		if err := j.db.CopyLabels(ctx, j.dataset, j.task, j.labelsFrom); err != nil {
			return err
		}
	}
	if j.verdicts != "" {
		added, err := j.db.AddVerdicts(ctx, j.dataset, j.task, j.verdicts)
		if err != nil {
			return err
		}
		j.note("took %s as labels", output.Counted(added, "verdict"))
	}
	if len(rows) > 0 || j.table != (client.LabelOptions{}) {
		if _, err := j.db.AddLabels(ctx, j.dataset, j.task, rows, j.table); err != nil {
			return err
		}
	}
	for _, segment := range j.removals {
		if err := j.db.Unlabel(ctx, j.dataset, j.task, segment); err != nil {
			return err
		}
	}
	return nil
}

// labelResults can be read again by --labels. Video and span are for the labels that their segments cannot stand for.
func labelResults(labels []client.StoredLabel) *output.Table {
	r := output.NewTable("segment", "positive", "source", "objects", "frames", "video", "span")
	for _, l := range labels {
		verdict, source := output.Bool(l.Positive), output.Text(string(l.Source))
		if l.Skipped {
			verdict, source = output.Text("skip"), output.Cell{}
		}
		var objects, video, span output.Cell
		if l.Objects != nil {
			objects = output.JSON(l.Objects)
		}
		if l.Elsewhere {
			video = output.Text(l.Video)
		}
		if l.Elsewhere && l.Span != nil {
			span = framesCell(frameset.Set{*l.Span})
		}
		r.Add(output.Text(l.Segment), verdict, source, objects, framesCell(l.Frames), video, span)
	}
	return r
}

// framesCell is JSON in a file, since a spreadsheet takes 3-12 for a date.
func framesCell(frames frameset.Set) output.Cell {
	if len(frames) == 0 {
		return output.Cell{}
	}
	pairs := make([][2]int32, len(frames))
	for i, span := range frames {
		pairs[i] = [2]int32{span.First, span.Last}
	}
	return output.JSON(pairs).ShownAs(frames.String())
}
