package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/gocli/internal/output"
	"equivocal/importer"
)

func (j *importJob) printReport(report importer.Report) error {
	switch {
	case report.Restored != nil:
		j.noteRestored(report.Restored)
	case j.options.DryRun:
		if err := j.print(checkedResults(report.Checked)); err != nil {
			return err
		}
		j.noteImport("would import", report)
	default:
		j.noteImport("imported", report)
	}
	return nil
}

func checkedResults(videos []importer.Video) *output.Table {
	r := output.NewTable("video", "fps", "size", "first_frame", "last_frame", "segments", "objects", "boxes")
	for _, video := range videos {
		var rate, size output.Cell
		if video.FPS != 0 {
			rate = output.Float(video.FPS, 2)
		}
		if video.Width != 0 {
			size = output.Text(fmt.Sprintf("%dx%d", video.Width, video.Height))
		} else if video.Map != nil {
			size = output.Text("map")
		}
		r.Add(output.Text(video.Name), rate, size, output.Int(video.Frames.First), output.Int(video.Frames.Last),
			output.Int(video.Segments), output.Int(video.Objects), output.Int(video.Boxes))
	}
	return r
}

func (j *importJob) noteTotals(verb string, summary client.ImportSummary, relationships int) {
	held := []string{
		output.Counted(summary.Segments, "segment"), output.Counted(summary.Objects, "object"),
		output.Counted(summary.Boxes, "box"),
	}
	if relationships > 0 {
		held = append(held, output.Counted(relationships, "relationship"))
	}
	j.note("%s %s into %s: %s",
		verb, output.Counted(summary.Videos, "video"), j.options.Dataset, strings.Join(held, ", "))
}

func (j *importJob) noteImport(verb string, report importer.Report) {
	j.noteTotals(verb, report.ImportSummary, report.Relationships)
	if report.Replaced > 0 {
		j.note("  replaced %s of the same name", output.Counted(report.Replaced, "video"))
	}
	if report.LabelsDropped > 0 {
		j.note("  dropped %s", output.Counted(report.LabelsDropped, "label"))
	}
	for _, note := range report.Notes {
		j.note("  %s", output.Printable(note))
	}
	if report.WithoutRate > 0 {
		j.note("  unknown: the frame rate of %s, so queries cannot use seconds; give --fps here or to set",
			output.Counted(report.WithoutRate, "video"))
	}
	if report.WithoutSize > 0 {
		j.note("  unknown: the frame size of %s, so queries cannot use halves of the frame; give --size here or to set",
			output.Counted(report.WithoutSize, "video"))
	}
}

func (j *importJob) noteRestored(restored *client.Restored) {
	verb := "restored"
	if j.options.DryRun {
		verb = "would restore"
	}
	j.noteTotals(verb, restored.ImportSummary, 0)
	for _, table := range slices.Sorted(maps.Keys(restored.Rows)) {
		if table != "questions" && table != "populations" { // parts of tasks
			j.note("  %s: %d", strings.ReplaceAll(table, "_", " "), restored.Rows[table])
		}
	}
	for _, definition := range restored.LeftOut {
		j.note("  left out, unless you trust its SQL and give --run-sql: predicate %s", output.Printable(definition))
	}
}
