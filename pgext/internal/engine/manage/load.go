package manage

import (
	"cmp"
	"os"
	"strings"

	"equivocal/internal/ingest"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/argument"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

// tempFolder is PostgreSQL's own, under the data directory in which a backend runs.
const tempFolder = "base/pgsql_tmp"

// alwaysLoaded is the bytes that one video may take however low equivocal.memory is.
const alwaysLoaded = 32 << 20

// Load is load.
func Load(c *pgcall.Call) error {
	var (
		name, rows      string
		footage         argument.Footage
		length, columns *string
		options         store.Options
		keepIDs         bool
		table           = ingest.TableOptions{Decimal: ingest.DecimalPoint}
	)
	err := c.Args(&name, &rows, &footage.Width, &footage.Height, &footage.FPS,
		&length, &columns, &options.DropLabels, &options.Growing, &keepIDs)
	if err != nil {
		return err
	}
	info, err := footage.Info()
	if err != nil {
		return err
	}
	if table.Columns, err = ingest.ParseColumns(pgcall.OrZero(columns)); err != nil {
		return err
	}
	source, err := argument.ParseRows(c, rows)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(tempFolder, 0o700); err != nil {
		return err
	}
	table.Video, options.Segment = cmp.Or(source.Relation, name), pgcall.OrZero(length)
	admit := func(video string, bytes int64) error {
		if bytes > max(c.Memory, alwaysLoaded) {
			return c.OverMemory("video %q", video)
		}
		return nil
	}
	ids := ingest.RepairIDs
	if options.Growing { // as a watch, which sees a few frames at a time and records no source
		ids, source.Origin = ingest.CheckIDs, ""
	}
	collector := ingest.New(ingest.Options{
		FPS: info.FPS, Width: info.Width, Height: info.Height, TempDir: tempFolder, Admit: admit,
		Growing: options.Growing,
		IDs:     ids.Unless(keepIDs),
	})
	defer collector.Close()
	err = collector.Read(source.Name(), func(s *ingest.Source) error {
		s.Origin, s.Naming = source.Origin, func(video string) tracks.Naming {
			if video == source.Relation {
				return tracks.NameOfSource
			}
			return tracks.NameInSource
		}
		return readRows(c, s, source.SQL, table)
	})
	if err != nil {
		return err
	}
	summary, err := store.Import(c.Context(), transaction{c}, name, collector.Videos(c.Context()), options, c.Threads)
	if err != nil {
		return err
	}
	for _, note := range append(summary.Kept.Notes(), collector.Report.Notes()...) {
		if err := c.Notice("%s", note); err != nil {
			return err
		}
	}
	return c.Return(summary.Videos, summary.Segments, summary.Objects, summary.Boxes,
		summary.Replaced, summary.LabelsDropped)
}

// readRows reads the user's rows as text, so that they mean what they would in a CSV file.
func readRows(c *pgcall.Call, source *ingest.Source, sql string, options ingest.TableOptions) error {
	source.Counts = "row"
	var (
		writer = source.Writer()
		header []string
		layout *ingest.Layout
		held   [][]string // until there are enough to lay the table out
		number int
	)
	flush := func() (err error) {
		if layout == nil {
			if layout, err = ingest.NewLayout(source, header, held, options); err != nil {
				return source.At(0, err)
			}
		}
		for _, cells := range held {
			number++
			if err := layout.Add(writer, number, cells); err != nil {
				return err
			}
		}
		held = held[:0]
		return nil
	}
	var cells []string
	for row := range c.Run(pgcall.AsCaller|pgcall.AsText, sql) {
		if err := row.Err(); err != nil {
			return err
		}
		for _, column := range row.Columns[len(header):] {
			header = append(header, column.Name)
		}
		if layout == nil {
			cells = make([]string, len(header))
		}
		for i, value := range row.Values {
			cells[i] = strings.TrimSpace(string(value))
		}
		if held = append(held, cells); layout != nil || len(held) == ingest.SampleRows {
			if err := flush(); err != nil {
				return err
			}
		}
	}
	if len(held) == 0 {
		return nil
	}
	return flush()
}
