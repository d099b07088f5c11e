package formats

import (
	"context"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// maxSecondRows bounds a table of relationships or attributes, which is held in memory.
// Rows that continue the one before on the next frame count as one.
const maxSecondRows = 5_000_000

// secondTable is a table that speaks of the objects in the track files.
type secondTable struct {
	header []string
	used   []bool
	// Columns, or -1.
	video, frame, first, last, end int
}

// column finds the first of some names, given as ingest.PlainName has them, or returns -1.
func (t *secondTable) column(names string) int {
	for name := range strings.FieldsSeq(names) {
		if i := slices.IndexFunc(t.header, func(h string) bool { return ingest.PlainName(h) == name }); i >= 0 && !t.used[i] {
			t.used[i] = true
			return i
		}
	}
	return -1
}

func (t *secondTable) byRole(role ingest.Role) int {
	if name := ingest.ColumnFor(role, t.header); name != "" {
		return t.column(ingest.PlainName(name))
	}
	return -1
}

func (t *secondTable) setHeader(header []string) error {
	t.header, t.used = slices.Clone(header), make([]bool, len(header))
	t.video, t.frame = t.byRole(ingest.RoleVideo), t.byRole(ingest.RoleFrame)
	t.first = t.column("firstframe startframe beginframe framestart fromframe beginfid startfid first")
	t.last = t.column("lastframe endframe stopframe frameend toframe last")
	t.end = t.column("endfid") // as in VidOR, the frame after the last
	if vague := t.column("start end begin from to time starttime endtime"); vague >= 0 {
		return fault.New(fault.BadValue, "column %q may count frames or seconds", header[vague]).
			WithHint("give frames, in columns named first_frame and last_frame")
	}
	return nil
}

func cellAt(cells []string, column int) string {
	if column < 0 || column >= len(cells) {
		return ""
	}
	return cells[column]
}

// span returns the frames that a row is about: all, if it names none.
func (t *secondTable) span(cells []string) (span tracks.Span, err error) {
	span = allFrames
	for _, bound := range []struct {
		column int
		set    func(int32)
	}{
		{t.frame, func(frame int32) { span = tracks.Span{First: frame, Last: frame} }},
		{t.first, func(frame int32) { span.First = frame }},
		{t.last, func(frame int32) { span.Last = frame }},
		{t.end, func(frame int32) { span.Last = frame - 1 }},
	} {
		cell := cellAt(cells, bound.column)
		if cell == "" {
			continue
		}
		frame, err := ingest.Decimal(0).Frame(cell)
		if err == nil {
			err = ingest.CheckFrame(frame)
		}
		if err != nil {
			return span, err
		}
		bound.set(int32(frame))
	}
	if span.Last < span.First {
		err = fault.New(fault.BadValue, "the last frame, %d, is before the first, %d", span.Last, span.First)
	}
	return span, err
}

var allFrames = tracks.Span{Last: tracks.MaxFrame}

// readSecond reads a table in any of the kinds that boxes come in. Prepare is given its header, again if that grows.
func readSecond(ctx context.Context, collector *ingest.Collector, path string, options Options,
	prepare func(*secondTable) (rowFunc, error)) (source *ingest.Source, err error) {
	options.Table = ingest.TableOptions{}
	in := input{path: path}
	err = collector.Read(in.name(), func(s *ingest.Source) error {
		source = s
		f, err := open(ctx, in, s, &options, &progress{})
		if err != nil {
			return s.At(0, err)
		}
		defer f.close()
		records := eachDelimitedRecord
		if isParquet(f) {
			records = eachParquetRecord
		} else if f.jsonKeys() != nil {
			records = eachJSONRecord
		}
		t := &secondTable{}
		var handle rowFunc
		return f.placed(records(ctx, f, func(line int, header, cells []string) (err error) {
			if len(header) != len(t.header) {
				if err = t.setHeader(header); err == nil {
					handle, err = prepare(t)
				}
				if err != nil {
					return err
				}
			}
			if len(withoutEmptyEnd(cells)) > len(header) {
				err = fault.New(fault.Malformed, "the row has %d cells, but there are %d columns", len(cells), len(header))
			} else {
				err = handle(line, cells)
			}
			if err != nil {
				return s.At(line, err)
			}
			return nil
		}))
	})
	return source, err
}

// eachDelimitedRecord reads a second table in order, on one goroutine.
func eachDelimitedRecord(ctx context.Context, f *file, visit recordFunc) error {
	p, _ := f.findHeader(func(row []string) int {
		return len(slices.DeleteFunc(slices.Clone(row), func(name string) bool {
			return f.options.Table.Columns.RoleOf(name) == "" && !slices.Contains(strings.Fields(subjectNames+" "+objectNames), ingest.PlainName(name))
		}))
	})
	if p == nil {
		return fault.New(fault.Malformed, "the file has no header")
	}
	return f.eachRowOn(ctx, 1, p.dialect, p.lines[0]+1, func(*ingest.Writer) rowFunc {
		return func(line int, cells []string) error { return visit(line, p.rows[0], cells) }
	})
}
