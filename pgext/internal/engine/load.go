package engine

import (
	"os"
	"regexp"
	"strings"
	"sync"

	"equivocal/internal/ingest"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
)

func init() { pgcall.Register("load", load) }

// tempFolder is PostgreSQL's own, under the data directory in which a backend runs.
const tempFolder = "base/pgsql_tmp"

// alwaysLoaded is the bytes that one video may take however low equivocal.memory is.
const alwaysLoaded = 32 << 20

func load(c *pgcall.Call) error {
	var (
		name, rows      string
		footage         footageArgs
		length, columns *string
		options         store.Options
		table           = ingest.TableOptions{Decimal: ingest.DecimalPoint}
	)
	err := c.Args(&name, &rows, &footage.width, &footage.height, &footage.fps, &length, &columns, &options.DropLabels, &options.Growing)
	if err != nil {
		return err
	}
	info, err := footage.info()
	if err != nil {
		return err
	}
	if table.Columns, err = ingest.ParseColumns(orZero(columns)); err != nil {
		return err
	}
	source, err := userRows(c, rows)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(tempFolder, 0o700); err != nil {
		return err
	}
	table.Video, options.Segment = source.video(name), orZero(length)
	admit := func(video string, bytes int64) error {
		if bytes > max(c.Memory, alwaysLoaded) {
			return overMemory(c, "video %q", video)
		}
		return nil
	}
	collector := ingest.New(ingest.Options{FPS: info.FPS, Width: info.Width, Height: info.Height, TempDir: tempFolder, Admit: admit})
	defer collector.Close()
	if err := collector.Read(source.name(), func(s *ingest.Source) error { return readRows(c, s, source.sql, table) }); err != nil {
		return err
	}
	summary, err := store.Import(c.Context(), transaction{c}, name, collector.Videos(c.Context()), options, c.Threads)
	if err != nil {
		return err
	}
	for _, note := range collector.Report.Notes() {
		if err := c.Notice("%s", note); err != nil {
			return err
		}
	}
	return c.Return(summary.Videos, summary.Segments, summary.Objects, summary.Boxes, summary.Replaced, summary.LabelsDropped)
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
		for i := 0; i < len(held) && err == nil; i++ {
			number++
			err = layout.Add(writer, number, held[i])
		}
		held = held[:0]
		return err
	}
	var cells []string
	for row, err := range c.Run(pgcall.AsCaller|pgcall.AsText, sql) {
		if err != nil {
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

// rowSource is the user's own table, view or query.
type rowSource struct {
	sql      string // a query
	relation string // its name, if it is a table or view
}

const identifier = `([\pL_][\pL\pN_$]*|"([^"]|"")+")`

var relationName = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^` + identifier + `(\.` + identifier + `){0,2}$`)
})

// userRows tells a name from a query. Either is read with the caller's search path.
func userRows(c *pgcall.Call, rows string) (rowSource, error) {
	rows = strings.TrimRight(strings.TrimSpace(rows), "; \t\r\n")
	if rows != "" && !relationName().MatchString(rows) {
		return rowSource{sql: rows}, nil
	}
	var name string
	err := c.RunRow(pgcall.AsCaller|pgcall.AsText, "select $1::pg_catalog.regclass", rows).Scan(&name)
	return rowSource{sql: "SELECT * FROM " + name, relation: name}, err
}

func (r rowSource) name() string {
	if r.relation == "" {
		return "the query"
	}
	return r.relation
}

// video names the one video of rows that have no column for it.
func (r rowSource) video(dataset string) string {
	if r.relation == "" {
		return dataset
	}
	return r.relation
}

// from is the rows as they would stand in a FROM clause. The line break ends any comment.
func (r rowSource) from() string {
	if r.relation == "" {
		return "(" + r.sql + "\n)"
	}
	return r.relation
}
