package main

import (
	"bufio"
	"encoding/csv"
	"fmt"
	"slices"
	"strings"

	"github.com/rivo/uniseg"
)

// outputFormat is the value of --output.
type outputFormat string

const (
	formatTable outputFormat = "table"
	formatCSV   outputFormat = "csv"
	formatJSON  outputFormat = "json"
	formatVTT   outputFormat = "vtt" // for events only
)

var outputFormats = []string{string(formatTable), string(formatCSV), string(formatJSON), string(formatVTT)}

func (f *outputFormat) String() string { return string(*f) }
func (f *outputFormat) Type() string   { return "FORMAT" }

func (f *outputFormat) Set(name string) error {
	if !slices.Contains(outputFormats, name) {
		return fmt.Errorf("choose one of %s", strings.Join(outputFormats, ", "))
	}
	*f = outputFormat(name)
	return nil
}

// results is what a command prints on standard output.
type results struct {
	columns []string
	rows    [][]cell
}

func newResults(columns ...string) *results { return &results{columns: columns} }

// add appends a row, which has a cell for each column.
func (r *results) add(row ...cell) { r.rows = append(r.rows, row) }

// print writes results in the format that the user chose.
func (a *app) print(r *results) error {
	out := bufio.NewWriter(a.stdout) // keeps the first error for Flush
	switch a.format {
	case formatCSV:
		if err := r.writeCSV(out, isTerminal(a.stdout)); err != nil {
			return err
		}
	case formatVTT:
		return errNotEvents
	case formatJSON:
		r.writeJSON(out)
	default:
		r.writeTable(out)
	}
	return out.Flush()
}

// texts is the header and then each row.
func (r *results) texts(of func(cell) string) [][]string {
	lines := make([][]string, 1+len(r.rows))
	for _, name := range r.columns {
		lines[0] = append(lines[0], of(textCell(name)))
	}
	for i, row := range r.rows {
		lines[1+i] = make([]string, len(row))
		for column, c := range row {
			lines[1+i][column] = of(c)
		}
	}
	return lines
}

func (r *results) writeCSV(out *bufio.Writer, toTerminal bool) error {
	return csv.NewWriter(out).WriteAll(r.texts(func(c cell) string {
		if toTerminal {
			return printable(c.csv())
		}
		return c.csv()
	}))
}

// writeJSON writes an array with one object on each line.
func (r *results) writeJSON(out *bufio.Writer) {
	lines := r.texts(cell.json)
	out.WriteString("[")
	for i, row := range lines[1:] {
		if i > 0 {
			out.WriteString(",")
		}
		for column, key := range lines[0] {
			row[column] = key + ": " + row[column]
		}
		out.WriteString("\n  {" + strings.Join(row, ", ") + "}")
	}
	if len(r.rows) > 0 {
		out.WriteString("\n")
	}
	out.WriteString("]\n")
}

// writeTable aligns numbers to the right and all else to the left.
func (r *results) writeTable(out *bufio.Writer) {
	lines := r.texts(func(c cell) string { return printable(c.shown) })
	widths := make([]int, len(r.columns))
	numeric := make([]bool, len(r.columns))
	for column := range r.columns {
		numeric[column] = slices.ContainsFunc(r.rows, func(row []cell) bool { return row[column].kind == kindNumber })
		for _, line := range lines {
			widths[column] = max(widths[column], uniseg.StringWidth(line[column]))
		}
	}
	for _, line := range lines {
		for column, text := range line {
			if padding := strings.Repeat(" ", widths[column]-uniseg.StringWidth(text)); numeric[column] {
				line[column] = padding + text
			} else {
				line[column] = text + padding
			}
		}
		out.WriteString(strings.TrimRight(strings.Join(line, "  "), " ") + "\n")
	}
}

// printCounted prints results and, after a table, says how many there are.
func (a *app) printCounted(r *results, noun string) error {
	err := a.print(r)
	if err == nil && a.showsTables() {
		a.note("%s", counted(len(r.rows), noun))
	}
	return err
}

func (a *app) showsTables() bool { return a.format != formatCSV && a.format != formatJSON }

// counted writes "1 video" or "2 videos".
func counted(n int, noun string) string {
	switch {
	case n == 1:
	case strings.HasSuffix(noun, "x"):
		noun += "es"
	default:
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}
