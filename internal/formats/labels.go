package formats

import (
	"context"
	"io"
	"slices"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

// LabelRow is a row of a table of labels.
type LabelRow struct {
	Place   string // its file and line
	Segment string // or, if Frame is given, the video that has that frame
	Frame   *int
	Verdict Verdict
	Source  string
	Objects []string
}

// labelColumns are the places of a table's columns, or -1.
type labelColumns struct{ segment, video, frame, verdict, source, objects int }

func findLabelColumns(header []string) labelColumns {
	named := func(names ...string) int {
		for _, name := range names {
			name = ingest.PlainName(name)
			if i := slices.IndexFunc(header, func(cell string) bool { return ingest.PlainName(cell) == name }); i >= 0 && name != "" {
				return i
			}
		}
		return -1
	}
	return labelColumns{
		segment: named("segment", "segment_id", "segment_name"),
		video:   named(ingest.ColumnFor(ingest.RoleVideo, header)),
		frame:   named(ingest.ColumnFor(ingest.RoleFrame, header), "first_frame"),
		verdict: named("positive", "label", "answer", "verdict"),
		source:  named("source"),
		objects: named("objects"),
	}
}

func (c labelColumns) complete() bool { return max(c.segment, c.video) >= 0 && c.verdict >= 0 }

// ReadLabels reads a table that has the columns positive and either segment, or video and frame.
// Without a header, it must have just a segment and a verdict in each row. The path "-" is stdin.
func ReadLabels(ctx context.Context, path string, stdin io.Reader) ([]LabelRow, error) {
	text, err := ReadText(ctx, path, stdin)
	if err != nil {
		return nil, err
	}
	f := &file{Source: &ingest.Source{Name: input{path: path}.name(), Counts: "line"}, head: text, complete: true}
	columns, body, err := f.splitLabels()
	if err != nil {
		return nil, f.At(0, err)
	}
	var labels []LabelRow
	for rows := (splitter{dialect: body.dialect, text: string(text), line: 1}); ; {
		cells, line, err := rows.next()
		switch {
		case err != nil:
			return nil, f.At(line, err)
		case cells == nil:
			return labels, nil
		case line < body.firstLine || cells[0] == "#" || strings.HasPrefix(cells[0], "# "):
			continue
		}
		label, err := columns.read(cells)
		if err != nil {
			return nil, f.At(line, err)
		}
		label.Place = f.Place(line)
		labels = append(labels, label)
	}
}

// labelBody is where a table's labels start, and how they are split.
type labelBody struct {
	dialect
	firstLine int
}

func (f *file) splitLabels() (labelColumns, labelBody, error) {
	const hint = "save it as CSV, with the columns segment and positive (yes or no), or video, frame and positive"
	for _, delimiter := range delimiters {
		p := f.preview(delimiter)
		for i, row := range p.rows[:min(len(p.rows), mostTitleRows)] {
			if columns := findLabelColumns(row); columns.complete() {
				return columns, labelBody{p.dialect, p.lines[i] + 1}, nil
			}
		}
	}
	bare := f.bareRows(func(cells []string) bool {
		if cells = withoutEmptyEnd(cells); len(cells) != 2 {
			return false
		}
		_, ok := ParseVerdict(cells[1])
		return ok
	})
	if bare == nil {
		line, _, _ := strings.Cut(strings.TrimSpace(string(f.head)), "\n")
		return labelColumns{}, labelBody{}, fault.New(fault.Malformed, "there are no labels in a file that starts %.60q", line).WithHint(hint)
	}
	// From the first line, since a row with a slip in it would pass for a title.
	return labelColumns{0, -1, -1, 1, -1, -1}, labelBody{bare.dialect, 1}, nil
}

func (c labelColumns) read(cells []string) (label LabelRow, err error) {
	cell := func(column int) string {
		if column < 0 || column >= len(cells) {
			return ""
		}
		if text := cells[column]; len(text) > 1 && text[0] == '\'' && strings.ContainsAny(text[1:2], "=+-@") {
			return text[1:] // it was kept from being a spreadsheet's formula
		}
		return cells[column]
	}
	verdict, ok := ParseVerdict(cell(c.verdict))
	if !ok {
		return label, fault.New(fault.BadValue, "%.40q is not a label", cell(c.verdict)).WithHint("write yes, no or skip")
	}
	label = LabelRow{Segment: cell(c.segment), Verdict: verdict, Source: cell(c.source)}
	if verdict == Yes {
		label.Objects = ParseIDs(cell(c.objects))
	}
	if label.Segment != "" || verdict == Undecided {
		return label, nil
	}
	if label.Segment = cell(c.video); label.Segment == "" {
		return label, fault.New(fault.BadValue, "the row names no segment")
	}
	if c.frame >= 0 {
		frame, err := strconv.ParseInt(strings.TrimSuffix(cell(c.frame), ".0"), 10, 32)
		if err != nil {
			return label, fault.New(fault.BadValue, "%.40q is not a frame number", cell(c.frame))
		}
		label.Frame = new(int(frame))
	}
	return label, nil
}
