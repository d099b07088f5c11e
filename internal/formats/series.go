package formats

import (
	"context"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// A series is a folder with a file for each frame, whose name ends in its number. It is read as one table.

// seriesKind says how the files of a series hold their rows.
type seriesKind struct {
	records   recordSource
	ownFrames bool // the rows have them
	// prepare, if set, is given the table before any row.
	prepare func(*file)
}

// splitNumber takes a file's name apart into what comes before its last digits, and those.
func splitNumber(path string) (prefix, number string) {
	name := stem(path)
	prefix = strings.TrimRight(name, "0123456789")
	return prefix, name[len(prefix):]
}

// asFrame names a series after what its files start with or, if that says nothing, after their folder.
func asFrame(in *input) bool {
	prefix, number := splitNumber(in.path)
	folder := filepath.Dir(absolute(in.path))
	prefix = strings.TrimRight(prefix, "_-. ")
	if slices.Contains([]string{"", "frame", "img", "image"}, strings.ToLower(prefix)) {
		if prefix = ""; filepath.Base(folder) == "labels" {
			folder = filepath.Dir(folder)
		}
	}
	in.whole = filepath.Join(folder, prefix)
	in.frame, _ = strconv.Atoi(number) // too large a number gives the largest, which is refused as a frame
	return number != "" && filepath.Ext(in.path) != ".parquet"
}

// isSeries looks for rows with positions and no frame of their own, and puts the files in order.
func (r *run) isSeries(ctx context.Context, g *group) bool {
	if r.chosen != nil && !slices.Contains(tableFormats, r.chosen.name) {
		return false
	}
	slices.SortStableFunc(g.inputs, func(a, b input) int { return a.frame - b.frame })
	filled := slices.DeleteFunc(slices.Clone(g.inputs), func(in input) bool { return in.size <= int64(len("[]\r\n")) })
	if len(filled) == 0 {
		return false
	}
	prefix, _ := splitNumber(filled[0].path)
	g.name = filepath.Join(filepath.Dir(filled[0].path), prefix+"*"+filepath.Ext(filled[0].path))
	r.peek(ctx, filled[0], func(f *file) { g.series = r.seriesOf(ctx, f, filled) })
	return g.series != nil
}

// seriesOf is given the first of some files that are not empty.
func (r *run) seriesOf(ctx context.Context, f *file, inputs []input) *seriesKind {
	rows := splitter{dialect: dialect{' ', '\n'}, text: string(f.head), line: 1}
	first, _, _ := rows.next() // a row that cannot be split is of neither kind
	bare := len(first) > 0 && !r.options.Table.Columns.Given()
	switch {
	case bare && isDeepStream(first):
		return &seriesKind{records: eachDeepStreamRecord}
	case bare && isUltralytics(first):
		return r.ultralyticsSeries(ctx, inputs)
	case len(inputs) < 2 || !f.complete:
		return nil
	case f.jsonKeys() == nil:
		return r.tableSeries(ctx, inputs, eachTableRecord)
	}
	if format := f.recognize(); format == nil || format.name != "json" {
		return nil
	}
	return r.tableSeries(ctx, inputs, eachJSONRecord)
}

// tableSeries recognizes tables of tracks that say nothing of their frames, or that each have one, and not the same.
func (r *run) tableSeries(ctx context.Context, inputs []input, records recordSource) *seriesKind {
	scratch := ingest.New(ingest.Options{}) // so that nothing is reported of files that are no series
	defer scratch.Close()
	columns, kind := r.options.Table.Columns, &seriesKind{records: records}
	var moments []string
	for _, in := range inputs[:2] {
		var frame frameRows
		_ = scratch.Read(in.path, func(source *ingest.Source) error { // it has no boxes, and so no faults
			frame = r.readFrame(ctx, in, source, records)
			return nil
		})
		has := func(wanted func(ingest.Role) bool) int {
			return slices.IndexFunc(frame.header, func(name string) bool { return wanted(columns.RoleOf(name)) })
		}
		if has(ingest.Role.IsPosition) < 0 || has(func(role ingest.Role) bool { return role == ingest.RoleID }) < 0 {
			return nil
		}
		kind.ownFrames = has(func(role ingest.Role) bool { return role == ingest.RoleFrame }) >= 0
		when := has(ingest.Role.IsMoment)
		if when < 0 {
			when = slices.IndexFunc(frame.header, ingest.IsPictureColumn)
		}
		if when < 0 {
			return kind
		}
		moments = append(moments, cellAt(frame.rows[0], when))
		if slices.ContainsFunc(frame.rows,
			func(row []string) bool { return cellAt(row, when) != cellAt(frame.rows[0], when) }) {
			return nil
		}
	}
	if moments[0] == moments[1] {
		return nil
	}
	return kind
}

// eachTableRecord reads a small delimited file.
func eachTableRecord(_ context.Context, f *file, visit recordFunc) error {
	t, err := f.splitTable()
	if err != nil {
		return err
	}
	return f.eachSmallRow(t.body.dialect, func(line int, cells []string) error {
		if line < t.firstLine {
			return nil
		}
		if len(withoutEmptyEnd(cells)) > len(t.header) || len(cells) < len(t.header) {
			return f.At(line, fault.New(fault.Malformed, "the row has %d cells, but there are %d columns",
				len(cells), len(t.header)))
		}
		return visit(line, t.header, cells[:len(t.header)])
	})
}

// eachSmallRow splits a file that is one frame. Its cells stay as they are.
func (f *file) eachSmallRow(d dialect, visit rowFunc) error {
	text, err := f.readAll()
	if err != nil {
		return err
	}
	rows := splitter{dialect: d, text: string(text), line: 1}
	for {
		cells, line, err := rows.next()
		if err != nil {
			return f.At(line, err)
		}
		if cells == nil {
			return nil
		}
		if err := visit(line, cells); err != nil {
			return err
		}
	}
}

// linesPerFile makes one number of a file's place in its series and a line.
const linesPerFile = 1 << 32

func (r *run) readSeries(ctx context.Context, g group, source *ingest.Source) error {
	source.Locate = func(line int) string {
		return fmt.Sprintf("%s, line %d", g.inputs[line/linesPerFile-1].path, line%linesPerFile)
	}
	whole := &file{Source: source, input: g.inputs[0], options: r.options}
	whole.setOrigin()
	source.Video = whole.video()
	source.Describe(source.Video, tracks.Info{StartFrame: int32(min(g.inputs[0].frame, 1))})
	source.Report().Recognize("a file for each frame, such as %s", g.inputs[0].path)
	if g.series.prepare != nil {
		g.series.prepare(whole)
	}
	records := func(ctx context.Context, _ *file, visit recordFunc) error {
		return r.eachSeriesRecord(ctx, g, source, visit)
	}
	return whole.placed(recordSource(records).readBoxes(ctx, whole))
}
