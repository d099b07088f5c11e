// Package output prints the command's results as a table, CSV or JSON, and keeps users' text from steering a terminal
// or a spreadsheet.
package output

import (
	"bytes"
	"context"
	"encoding/csv"
	"fmt"
	"io"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"

	"equivocal/fault"
	"equivocal/internal/parallel"
)

// Format is the value of --output.
type Format string

const (
	FormatTable Format = "table"
	FormatCSV   Format = "csv"
	FormatJSON  Format = "json"
	FormatVTT   Format = "vtt" // for events only
)

// ErrNotEvents refuses WebVTT for anything but events.
var ErrNotEvents = fault.New(fault.BadValue, "only the events of find can be written as WebVTT")

var Formats = []string{string(FormatTable), string(FormatCSV), string(FormatJSON), string(FormatVTT)}

func (f *Format) String() string { return string(*f) }
func (f *Format) Type() string   { return "FORMAT" }

func (f *Format) Set(name string) error {
	if !slices.Contains(Formats, name) {
		return fmt.Errorf("choose one of %s", strings.Join(Formats, ", "))
	}
	*f = Format(name)
	return nil
}

// Table is what a command prints on standard output. A cell is made only when it is written.
type Table struct {
	names   []string
	columns []func(row int) Cell
	rows    int
	added   [][]Cell
}

// NewTable starts one whose rows are to be added.
func NewTable(columns ...string) *Table {
	t := &Table{}
	for column, name := range columns {
		t.Insert(column, name, func(row int) Cell { return t.added[row][column] })
	}
	return t
}

// Add appends a row, which has a cell for each column of NewTable. Any more are left out.
func (t *Table) Add(row ...Cell) { t.added, t.rows = append(t.added, row), t.rows+1 }

// Insert adds a column at a place. Several threads may ask for its cells.
func (t *Table) Insert(at int, name string, cell func(row int) Cell) {
	t.names, t.columns = slices.Insert(t.names, at, name), slices.Insert(t.columns, at, cell)
}

// Len is the number of rows.
func (t *Table) Len() int { return t.rows }

// Write prints the table in a format.
func (t *Table) Write(to io.Writer, format Format) error {
	var pages []bytes.Buffer
	var err error
	switch format {
	case FormatCSV:
		pages, err = t.asCSV(IsTerminal(to))
	case FormatVTT:
		return ErrNotEvents
	case FormatJSON:
		pages, err = t.asJSON()
	default:
		pages, err = t.aligned()
	}
	for i := 0; i < len(pages) && err == nil; i++ {
		_, err = pages[i].WriteTo(to)
	}
	return err
}

const (
	pageRows = 1000
	header   = -1 // its number, as a row
)

func (t *Table) pages() int { return t.rows/pageRows + 1 }

func (t *Table) cell(row, column int) Cell {
	if row == header {
		return Text(t.names[column])
	}
	return t.columns[column](row)
}

// spell shares the header and the rows among the cores, a page at a time: that takes longer than finding them did.
func (t *Table) spell(rows func(page int, to *bytes.Buffer, from, end int)) ([]bytes.Buffer, error) {
	pages, sizes := make([]bytes.Buffer, t.pages()), make([]int, runtime.GOMAXPROCS(0)) // of each thread's last
	return pages, parallel.Each(context.Background(), len(sizes), len(pages), func(thread, page int) error {
		pages[page].Grow(sizes[thread] + sizes[thread]/8)
		rows(page, &pages[page], header+page*pageRows, min(header+(page+1)*pageRows, t.rows))
		sizes[thread] = pages[page].Len()
		return nil
	})
}

func (t *Table) asCSV(toTerminal bool) ([]bytes.Buffer, error) {
	return t.spell(func(_ int, to *bytes.Buffer, from, end int) {
		out, record := csv.NewWriter(to), make([]string, len(t.names))
		defer out.Flush()
		for row := from; row < end; row++ {
			for column := range record {
				if record[column] = t.cell(row, column).csv(); toTerminal {
					record[column] = Printable(record[column])
				}
			}
			_ = out.Write(record) // a buffer takes all
		}
	})
}

// asJSON is an array with one object on each line.
func (t *Table) asJSON() ([]bytes.Buffer, error) {
	keys := make([]string, len(t.names))
	for column, before := 0, "\n  {"; column < len(keys); column, before = column+1, ", " {
		keys[column] = before + t.cell(header, column).json() + ": "
	}
	return t.spell(func(_ int, to *bytes.Buffer, from, end int) {
		if from == header {
			to.WriteString("[")
		}
		for row := max(from, 0); row < end; row++ {
			for column, key := range keys {
				to.WriteString(key)
				to.WriteString(t.cell(row, column).json())
			}
			if row+1 < t.rows {
				to.WriteString("},")
			} else {
				to.WriteString("}\n")
			}
		}
		if end == t.rows {
			to.WriteString("]\n")
		}
	})
}

// layout is how a column is aligned: numbers to the right, and all else to the left.
type layout struct {
	width   int
	numeric bool
}

func (t *Table) aligned() ([]bytes.Buffer, error) {
	layouts := make([][]layout, t.pages())
	cells, err := t.spell(func(page int, to *bytes.Buffer, from, end int) {
		own := make([]layout, len(t.names))
		for row := from; row < end; row++ {
			for column, l := range own {
				c := t.cell(row, column)
				text := Printable(c.Shown())
				own[column] = layout{max(l.width, width(text)), l.numeric || c.kind == kindNumber}
				to.WriteString(text)
				to.WriteByte('\t') // which no printable text has
			}
		}
		layouts[page] = own
	})
	if err != nil {
		return nil, err
	}
	all, widest := layouts[0], 0
	for _, own := range layouts {
		for column, l := range own {
			all[column] = layout{max(all[column].width, l.width), all[column].numeric || l.numeric}
			widest = max(widest, l.width)
		}
	}
	blanks := strings.Repeat(" ", widest)
	return t.spell(func(page int, to *bytes.Buffer, from, end int) {
		var text string
		rest := cells[page].String()
		for range end - from {
			line := to.AvailableBuffer()
			for _, l := range all {
				text, rest, _ = strings.Cut(rest, "\t")
				before, after := "", blanks[:l.width-width(text)]
				if l.numeric {
					before, after = after, before
				}
				line = append(append(append(append(line, before...), text...), after...), gutter...)
			}
			to.Write(append(bytes.TrimRight(line, " "), '\n'))
		}
	})
}

const gutter = "  "

// width is that of printable text on a terminal.
func width(text string) int {
	if utf8.RuneCountInString(text) == len(text) { // ASCII, for which the library is slow
		return len(text)
	}
	return uniseg.StringWidth(text)
}

// Counted writes "1 video" or "2 videos".
func Counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
