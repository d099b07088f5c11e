package formats

import (
	"context"
	"fmt"
	"maps"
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
	records recordSource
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
	return number != "" && filepath.Ext(in.path) != ".parquet"
}

// isSeries looks for rows with positions and no frame of their own, and puts the files in order.
func (r *run) isSeries(ctx context.Context, g *group) bool {
	if r.chosen != nil && !slices.Contains(tableFormats, r.chosen.name) {
		return false
	}
	slices.SortStableFunc(g.inputs, func(a, b input) int { return frameOf(a) - frameOf(b) })
	first := slices.IndexFunc(g.inputs, func(in input) bool { return in.size > int64(len("[]\r\n")) })
	if first < 0 {
		return false
	}
	g.name = filepath.Join(filepath.Dir(g.inputs[first].path), prefixOf(g.inputs[first])+"*"+filepath.Ext(g.inputs[first].path))
	r.peek(ctx, g.inputs[first], func(f *file) { g.series = r.seriesOf(ctx, f, g.inputs[first:]) })
	return g.series != nil
}

func prefixOf(in input) string {
	prefix, _ := splitNumber(in.path)
	return prefix
}

// frameOf is the largest int for a number that is larger still, which is then refused as a frame.
func frameOf(in input) int {
	_, number := splitNumber(in.path)
	frame, _ := strconv.Atoi(number)
	return frame
}

func (r *run) seriesOf(ctx context.Context, f *file, inputs []input) *seriesKind {
	columns := r.options.Table.Columns
	lacksFrames := func(names []string) bool {
		has := func(wanted func(ingest.Role) bool) bool {
			return slices.ContainsFunc(names, func(name string) bool { return wanted(columns.RoleOf(name)) })
		}
		isID := func(role ingest.Role) bool { return role == ingest.RoleID }
		return len(inputs) > 1 && has(ingest.Role.IsPosition) && has(isID) && !has(ingest.Role.IsMoment) &&
			!slices.ContainsFunc(names, ingest.IsPictureColumn)
	}
	rows := f.preview(' ').withoutComments().rows
	header, _ := f.findHeader(columns.Known)
	switch {
	case f.jsonKeys() != nil:
		if format := f.recognize(); format != nil && format.name == "json" && !f.hasListPerLine() &&
			lacksFrames(slices.Collect(maps.Keys(f.jsonKeys()))) {
			return &seriesKind{records: eachJSONRecord}
		}
	case len(columns.Names) > 0:
		if lacksFrames(columns.Names) {
			return &seriesKind{records: eachTableRecord}
		}
	case len(rows) > 0 && isDeepStream(rows[0]):
		return &seriesKind{records: eachDeepStreamRecord}
	case len(rows) > 0 && isUltralytics(rows[0]):
		return r.ultralyticsSeries(ctx, inputs)
	case header != nil && lacksFrames(header.rows[0]):
		return &seriesKind{records: eachTableRecord}
	}
	return nil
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
			return f.At(line, fault.New(fault.Malformed, "the row has %d cells, but there are %d columns", len(cells), len(t.header)))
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
		if line < linesPerFile {
			return ""
		}
		return fmt.Sprintf("%s, line %d", g.inputs[line/linesPerFile-1].path, line%linesPerFile)
	}
	whole := &file{Source: source, input: g.inputs[0], options: r.options}
	whole.setOrigin()
	source.Video = whole.video()
	source.Describe(source.Video, tracks.Info{StartFrame: int32(min(frameOf(g.inputs[0]), 1))})
	source.Report().Recognize("a file for each frame, such as %s", g.inputs[0].path)
	if g.series.prepare != nil {
		g.series.prepare(whole)
	}
	records := func(ctx context.Context, _ *file, visit recordFunc) error {
		return r.eachSeriesRecord(ctx, g, source, visit)
	}
	return whole.placed(recordSource(records).readBoxes(ctx, whole))
}

// eachSeriesRecord gives each row its file's frame, under a header with the columns of all files so far.
func (r *run) eachSeriesRecord(ctx context.Context, g group, source *ingest.Source, visit recordFunc) error {
	defer func() { source.Name = g.name }()
	header, places := []string{string(ingest.RoleFrame)}, map[string]int{}
	var own, cells []string // own is the header of the rows that come
	var columns []int
	for i, in := range g.inputs {
		if source.Name = in.path; i > 0 && frameOf(in) == frameOf(g.inputs[i-1]) {
			return source.At(0, fault.New(fault.Duplicate, "it has the same frame number as %s", g.inputs[i-1].path))
		}
		_, frame := splitNumber(in.path)
		err := r.eachFrameRecord(ctx, in, source, g.series.records, func(line int, names, values []string) error {
			if !slices.Equal(names, own) {
				own, columns = slices.Clone(names), columns[:0]
				for at, name := range names {
					if ingest.IsUnnamed(name) {
						name = "unnamed: " + strconv.Itoa(at)
					}
					if places[name] == 0 {
						places[name], header = len(header), append(header, name)
					}
					columns = append(columns, places[name])
				}
			}
			cells = append(append(cells[:0], frame), make([]string, len(header)-1)...)
			for at, column := range columns {
				cells[column] = values[at]
			}
			return visit((i+1)*linesPerFile+line, header, cells)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *run) eachFrameRecord(ctx context.Context, in input, source *ingest.Source, records recordSource, visit recordFunc) error {
	f, err := open(ctx, in, source, r.options, r.progress)
	if err != nil {
		return source.At(0, err)
	}
	defer f.close()
	if f.isEmpty() {
		return nil
	}
	return f.placed(records(ctx, f, visit))
}
