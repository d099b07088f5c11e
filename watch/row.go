package watch

import (
	"iter"
	"strings"
)

// row is a table's row as text, each cell ended by a zero byte, which PostgreSQL's text never holds.
// NULL is empty, as it is to package ingest. Rows laid end to end are a part of a chunk.
type row string

func rowOf(cells [][]byte) row {
	size := len(cells)
	for _, cell := range cells {
		size += len(cell)
	}
	var text strings.Builder
	text.Grow(size)
	for _, cell := range cells {
		text.Write(cell)
		text.WriteByte(0)
	}
	return row(text.String())
}

// cells splits the row into the memory of a slice.
func (r row) cells(into []string) []string {
	into = into[:0]
	for start, i := 0, 0; i < len(r); i++ {
		if r[i] == 0 {
			into, start = append(into, string(r[start:i])), i+1
		}
	}
	return into
}

// trimmedCells are those that package ingest takes.
func (r row) trimmedCells(into []string) []string {
	into = r.cells(into)
	for i, cell := range into {
		into[i] = strings.TrimSpace(cell)
	}
	return into
}

// rowsIn yields the rows of a chunk's parts.
func rowsIn(parts []string, columns int) iter.Seq[row] {
	return func(yield func(row) bool) {
		for _, part := range parts {
			for start, left, i := 0, columns, 0; i < len(part); i++ {
				if part[i] != 0 {
					continue
				}
				if left--; left == 0 {
					if !yield(row(part[start : i+1])) {
						return
					}
					start, left = i+1, columns
				}
			}
		}
	}
}

// edit adds a row, or removes one.
type edit struct {
	row row
	// identity is nil for a row that is added. Else it marks the cells by which to find the one that is removed.
	identity []bool
}
