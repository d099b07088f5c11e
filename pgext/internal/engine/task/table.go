package task

import (
	"encoding/json"
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/label"
	"equivocal/internal/labeltable"
	"equivocal/pgext/internal/engine/argument"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
	"equivocal/tracks"
)

// AddLabels is add_labels.
func AddLabels(c *pgcall.Call) error {
	var (
		source   string
		behavior *string
		restIsNo bool
	)
	d, name, err := taskArgs(c, &source, &behavior, &restIsNo)
	if err != nil {
		return err
	}
	rows, err := readLabelRows(c, source, behavior != nil)
	if err != nil {
		return err
	}
	return addRows(d, name, rows, pgcall.OrZero(behavior), restIsNo)
}

// AddLabelRows is add_label_rows.
func AddLabelRows(c *pgcall.Call) error {
	var (
		document []byte
		behavior string
		restIsNo bool
		rows     []labeltable.Row
	)
	d, name, err := taskArgs(c, &document, &behavior, &restIsNo)
	if err != nil {
		return err
	}
	if int64(len(document)) > c.Memory/8 {
		return c.OverMemory("the labels")
	}
	if err := json.Unmarshal(document, &rows); err != nil {
		return fault.New(fault.Malformed, "cannot read the labels: %v", err)
	}
	return addRows(d, name, rows, behavior, restIsNo)
}

// readLabelRows reads the user's table, view or query as text, so that it means what it would in a file.
func readLabelRows(c *pgcall.Call, text string, picking bool) ([]labeltable.Row, error) {
	source, err := argument.ParseRows(c, text)
	if err != nil {
		return nil, err
	}
	reader := labeltable.Reader{Picking: picking, Decimal: func(...int) ingest.Decimal { return ingest.DecimalPoint }}
	var number, bytes int64
	for row := range c.Run(pgcall.AsCaller|pgcall.AsText, source.SQL) {
		if err := row.Err(); err != nil {
			return nil, err
		}
		if number++; number == 1 {
			var header []string
			for _, column := range row.Columns {
				header = append(header, column.Name)
			}
			if err := reader.SetHeader(header); err != nil {
				return nil, err
			}
		}
		const bytesEach = 500
		bytes += bytesEach
		place := fmt.Sprintf("%s, row %d", source.Name(), number)
		err := reader.Add(place, func(column int) string {
			if column < 0 {
				return ""
			}
			bytes += int64(len(row.Values[column]))
			return strings.TrimSpace(string(row.Values[column]))
		})
		if err != nil {
			return nil, ingest.At(place, err)
		}
		if bytes > c.Memory {
			return nil, c.OverMemory("the rows of %s", source.Name())
		}
	}
	return reader.Rows(), nil
}

// addRows stores a table's labels in order, and makes the task if need be.
func addRows(d *dataset.Dataset, name string, rows []labeltable.Row, behavior string, restIsNo bool) error {
	others, err := labeltable.Pick(rows, behavior)
	if err != nil {
		return err
	}
	if len(others) > 0 {
		if err := d.Call.Notice("left out: the behaviors %s", fault.List(others)); err != nil {
			return err
		}
	}
	t, exists, err := lockTask(d, name)
	if err != nil {
		return err
	}
	table, err := t.resolve(rows)
	if err != nil {
		return err
	}
	if restIsNo && len(table.scored) == 0 {
		return fault.New(fault.BadValue, "the labels name no video of which the rest could be a no").
			WithHint("give bouts, each with its video and its first and last frame or time")
	}
	if !exists {
		if err := t.store(); err != nil {
			return err
		}
	}
	for _, l := range table.labels {
		if err := t.revise(l); err != nil {
			return err
		}
	}
	if restIsNo {
		if err := t.denyRest(table); err != nil {
			return err
		}
	}
	if err := table.notify(); err != nil {
		return err
	}
	return d.Call.Return(len(table.labels))
}

func (t *task) denyRest(table *labelTable) error {
	bouts := map[string][]tracks.Span{}
	for _, l := range table.labels {
		if l.Verdict != synth.No {
			bouts[l.Video.Name] = append(bouts[l.Video.Name], l.Extent()...)
		}
	}
	for _, v := range table.scored {
		err := t.changeLabels(v, v.Frames, func(stored []label.Label) []label.Label {
			return label.DenyRest(stored, v, tracks.Union(bouts[v.Name]))
		})
		if err != nil {
			return err
		}
	}
	return nil
}
