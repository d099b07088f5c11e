package client

import (
	"context"

	"equivocal/internal/labeltable"
)

type (
	// LabelRow is a row of a table of labels: a verdict on a segment, or a bout that was scored elsewhere.
	LabelRow = labeltable.Row
	// Verdict is what a LabelRow says.
	Verdict = labeltable.Verdict
)

// The verdicts. A row without one only names its video as scored, for RestIsNo.
const (
	VerdictYes  = labeltable.Yes
	VerdictNo   = labeltable.No
	VerdictSkip = labeltable.Skip
)

// LabelOptions say how to take a table of labels.
type LabelOptions struct {
	// Behavior picks the bouts of one, where the rows have several.
	Behavior string
	// RestIsNo says that the event happens nowhere else in the videos that the bouts, of any behaviour, are from.
	RestIsNo bool
}

const addLabelRows = "select equivocal_internal.add_label_rows($1, $2, $3, $4, $5)"

// AddLabels stores labels and bouts, all or none, and counts them. It makes the task if need be.
// What it leaves out comes as notices.
func (c *Client) AddLabels(
	ctx context.Context, dataset, task string, rows []LabelRow, options LabelOptions,
) (int, error) {
	rows = append([]LabelRow{}, rows...) // nil would be NULL
	return value[int](ctx, c, addLabelRows, dataset, task, rows, options.Behavior, options.RestIsNo)
}
