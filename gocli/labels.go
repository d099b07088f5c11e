package main

import (
	"context"
	"fmt"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/formats"
	"equivocal/synth"
)

// labelRows gathers the labels that the files and flags give.
func (j *synthesisJob) labelRows(ctx context.Context) ([]formats.LabelRow, error) {
	if j.objects != "" && len(j.positives) != 1 {
		return nil, fault.New(fault.BadValue, "--objects goes with exactly one --positive")
	}
	var rows []formats.LabelRow
	for _, path := range j.files {
		read, err := formats.ReadLabels(ctx, path, j.stdin)
		if err != nil {
			return nil, err
		}
		rows = append(rows, read...)
	}
	for _, segment := range j.positives {
		rows = append(rows, formats.LabelRow{Place: "--positive", Segment: segment, Verdict: formats.Yes, Objects: formats.ParseIDs(j.objects)})
	}
	for _, segment := range j.negatives {
		rows = append(rows, formats.LabelRow{Place: "--negative", Segment: segment, Verdict: formats.No})
	}
	return rows, nil
}

func (j *synthesisJob) giveLabels(ctx context.Context, rows []formats.LabelRow) error {
	if j.labelsFrom != "" {
		if err := j.db.CopyLabels(ctx, j.dataset, j.task, j.labelsFrom); err != nil {
			return err
		}
	}
	labels, places, err := j.labelsOf(ctx, rows)
	if err != nil {
		return err
	}
	if refused, err := j.db.StoreLabels(ctx, j.dataset, j.task, labels); refused >= 0 {
		return fmt.Errorf("%s: %w", places[refused], err)
	} else if err != nil {
		return err
	}
	for _, segment := range j.removals {
		if err := j.db.Unlabel(ctx, j.dataset, j.task, segment); err != nil {
			return err
		}
	}
	return nil
}

// labelsOf finds each row's segment, and refuses rows that contradict each other.
func (j *synthesisJob) labelsOf(ctx context.Context, rows []formats.LabelRow) (labels []client.StoredLabel, places []string, err error) {
	earlier, undecided := map[string]formats.LabelRow{}, 0
	for _, row := range rows {
		if row.Verdict == formats.Undecided {
			undecided++
			continue
		}
		if row.Frame != nil {
			if row.Segment, err = j.db.SegmentAt(ctx, j.dataset, row.Segment, *row.Frame); err != nil {
				return nil, nil, fmt.Errorf("%s: %w", row.Place, err)
			}
		}
		if other, seen := earlier[row.Segment]; seen && other.Verdict != row.Verdict {
			return nil, nil, fault.New(fault.BadValue, "%s and %s disagree about segment %q", other.Place, row.Place, row.Segment).
				WithHint("a segment is positive if it shows the event anywhere")
		}
		if earlier[row.Segment] = row; len(earlier) > synth.MaxLabels {
			return nil, nil, fault.New(fault.OverLimit, "%s: a task learns from at most %d labels", row.Place, synth.MaxLabels).
				WithHint("give it a few dozen, and let it ask for those that it needs")
		}
		label := client.Label{Segment: row.Segment, Positive: row.Verdict == formats.Yes, Source: client.Source(row.Source), Objects: row.Objects}
		labels, places = append(labels, client.StoredLabel{Label: label, Skipped: row.Verdict == formats.Skip}), append(places, row.Place)
	}
	if undecided > 0 {
		j.note("left out: %s without a label", output.Counted(undecided, "row"))
	}
	return labels, places, nil
}

// labelResults can be read again by --labels.
func labelResults(labels []client.StoredLabel) *output.Table {
	r := output.NewTable("segment", "positive", "source", "objects")
	for _, l := range labels {
		if l.Skipped {
			r.Add(output.Text(l.Segment), output.Text("skip"), output.Cell{}, output.Cell{})
		} else {
			r.Add(output.Text(l.Segment), output.Bool(l.Positive), output.Text(string(l.Source)), output.JSON(l.Objects))
		}
	}
	return r
}
