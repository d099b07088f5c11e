package formats

import (
	"context"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
)

const mostTitleRows = 30

func isDelimited(f *file) bool {
	_, known := f.findHeader(f.options.Table.Columns.Known)
	return known >= 3 || len(f.options.Table.Columns.Names)+len(f.options.Table.Columns.Roles) > 0
}

// findHeader returns the preview that starts at the row with the most known names, and their number.
// When no row has any, the one with the most cells wins.
func (f *file) findHeader(count func(row []string) int) (best *preview, known int) {
	for _, delimiter := range delimiters {
		p := f.preview(delimiter)
		for i, row := range p.rows[:min(len(p.rows), mostTitleRows)] {
			if delimiter == ' ' && (known >= 2 || i+1 < len(p.rows) && len(p.rows[i+1]) != len(row)) {
				continue // the words of a title, or of names such as "track id"
			}
			if n := count(row); best == nil || n > known || known == 0 && len(row) > len(best.rows[0]) {
				best, known = p.from(i), n
			}
		}
	}
	return best, known
}

func readDelimited(ctx context.Context, f *file) error {
	if err := f.checkIsTable(); err != nil {
		return err
	}
	header, body, firstLine, err := f.splitTable()
	if err != nil {
		return err
	}
	options := f.tableOptions()
	options.Semicolons = body.delimiter == ';'
	layout, err := ingest.NewLayout(f.Source, header, body.rows, options)
	if err != nil {
		return err
	}
	return f.eachRow(ctx, body.dialect, firstLine, func(w *ingest.Writer) rowFunc {
		return func(line int, cells []string) error { return layout.Add(w, line, cells) }
	})
}

func (f *file) tableOptions() ingest.TableOptions {
	options := f.options.Table
	options.Video = f.video()
	return options
}

func (f *file) splitTable() (header []string, body *preview, firstLine int, err error) {
	names := f.options.Table.Columns.Names
	if len(names) == 0 {
		p, _ := f.findHeader(f.options.Table.Columns.Known)
		if p == nil {
			return nil, nil, 0, fault.New(fault.Malformed, "the file has no header").
				WithHint("name its columns with %s", hint.Either("Columns", "--columns"))
		}
		return p.rows[0], p.from(1), p.lines[0] + 1, nil
	}
	body = f.bareRows(func(cells []string) bool {
		return len(cells) >= len(names) && len(withoutEmptyEnd(cells)) <= len(names)
	})
	if body == nil {
		widest, _ := f.findHeader(func([]string) int { return 0 })
		if widest == nil {
			return nil, nil, 0, f.errUnknown()
		}
		return nil, nil, 0, fault.New(fault.BadValue, "%s names %d columns, but the rows have %d",
			hint.Either("Columns", "--columns"), len(names), len(widest.rows[0])).
			WithHint("name every column in order, with - for one to skip")
	}
	if !slices.ContainsFunc(body.rows[0], ingest.IsNumber) { // the file's own header
		return names, body.from(1), body.lines[0] + 1, nil
	}
	return names, body, body.lines[0], nil
}
