package formats

import (
	"bytes"
	"context"
	"errors"
	"io"
	"runtime"
	"slices"
	"strings"
	"sync"
	"unsafe"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/parallel"
)

const (
	chunkSize   = 1 << 20 // also the longest row
	mostWorkers = 4
)

var delimiters = []byte{',', ';', '\t', '|', ' '}

// preview is a file's first rows as one dialect splits them.
type preview struct {
	dialect
	rows  [][]string
	lines []int
}

func (f *file) preview(delimiter byte) *preview {
	if known := f.previews[delimiter]; known != nil {
		return known
	}
	p := &preview{dialect: dialect{delimiter, '\n'}}
	if !bytes.Contains(f.head, []byte("\n")) {
		p.newline = '\r'
	}
	text := string(f.head)
	if !f.complete {
		text = text[:p.wholeRows(text)]
	}
	rows := splitter{dialect: p.dialect, text: text, line: 1, inPreamble: true}
	for len(p.rows) < ingest.SampleRows && len(rows.text) > 0 {
		cells, line, err := rows.next()
		if cells == nil || err != nil {
			break // the error comes again when the file is read
		}
		p.rows, p.lines = append(p.rows, slices.Clone(cells)), append(p.lines, line)
	}
	if f.previews == nil {
		f.previews = map[byte]*preview{}
	}
	f.previews[delimiter] = p
	return p
}

// from drops the first rows.
func (p *preview) from(row int) *preview {
	return &preview{p.dialect, p.rows[row:], p.lines[row:]}
}

// bareRows finds the rows of a file without a header: those below any title, split by the delimiter
// under which most of them fit. It returns nil unless more than half do.
func (f *file) bareRows(fits func(cells []string) bool) *preview {
	var best *preview
	most := 0
	for _, delimiter := range delimiters {
		p := f.preview(delimiter)
		for len(p.rows) > 0 && (isComment(p.rows[0]) || isTitle(p.rows[0]) && !fits(p.rows[0])) {
			p = p.from(1)
		}
		fitting := 0
		for _, row := range p.rows {
			if fits(row) {
				fitting++
			}
		}
		if fitting > most && 2*fitting >= len(p.rows) {
			best, most = p, fitting
		}
	}
	return best
}

// isComment is true of a row that starts with "#", other than as in the id #12.
func isComment(cells []string) bool {
	rest, marked := strings.CutPrefix(cells[0], "#")
	return marked && (rest == "" || rest[0] == ' ' || rest[0] == '#' || len(withoutEmptyEnd(cells)) == 1)
}

// isTitle is true of a comment, and of a row of words too few to be a header.
func isTitle(cells []string) bool {
	cells = withoutEmptyEnd(cells)
	return len(cells[0]) > 0 && cells[0][0] == '#' || len(cells) < 6 && !ingest.IsNumber(cells[0])
}

func withoutEmptyEnd(cells []string) []string {
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	return cells
}

// rowFunc handles one row. It must keep nothing of the cells, whose memory is used again.
type rowFunc func(line int, cells []string) error

// eachRow hands the rows from firstLine on to several workers, each made by newWorker.
// Of their errors, which must name the line, it returns the one that comes first in the file.
func (f *file) eachRow(ctx context.Context, d dialect, firstLine int, newWorker func(*ingest.Writer) rowFunc) error {
	return f.eachRowOn(ctx, min(runtime.GOMAXPROCS(0), mostWorkers), d, firstLine, newWorker)
}

func (f *file) eachRowOn(ctx context.Context, workers int, d dialect, firstLine int, newWorker func(*ingest.Writer) rowFunc) error {
	size := chunkSize
	if f.complete {
		workers, size = 1, len(f.head)+1
	}
	chunks := &chunker{file: f, dialect: d, line: 1}
	err := parallel.Each(ctx, workers, workers, func(_, _ int) error {
		handle, buffer := newWorker(f.Writer()), make([]byte, size)
		rows := splitter{dialect: d}
		for chunks.next(buffer, &rows) {
			for {
				cells, line, err := rows.next()
				if err != nil {
					err = f.At(line, err)
				} else if cells != nil && line >= firstLine {
					err = handle(line, cells)
				}
				if err != nil {
					chunks.fail(line, err)
				}
				if err != nil || cells == nil {
					break
				}
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	return chunks.err
}

// chunker deals a file out in pieces that end with a row.
type chunker struct {
	file *file
	dialect

	mutex   sync.Mutex
	rest    []byte // read, but short of a row
	line    int
	ended   bool
	err     error
	errLine int
}

// next fills a buffer and points a splitter at it, or returns false if nothing is left to do.
func (c *chunker) next(buffer []byte, rows *splitter) bool {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.ended || c.err != nil {
		return false
	}
	length := copy(buffer, c.rest)
	var err error
	for length < len(buffer) && err == nil {
		var n int
		n, err = c.file.content.Read(buffer[length:])
		length += n
	}
	text := unsafe.String(&buffer[0], length)
	if c.ended = errors.Is(err, io.EOF); !c.ended {
		if text = text[:c.wholeRows(text)]; err == nil && text == "" {
			err = fault.New(fault.OverLimit, "the row is longer than %d bytes, or a quote in it is never closed", chunkSize)
		}
		if err != nil {
			c.err, c.errLine = c.file.At(c.line, err), c.line
			return false
		}
	}
	c.rest = append(c.rest[:0], buffer[len(text):length]...)
	rows.text, rows.line = text, c.line
	c.line += bytes.Count(buffer[:len(text)], []byte{c.newline})
	return true
}

func (c *chunker) fail(line int, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.err == nil || line < c.errLine {
		c.err, c.errLine = err, line
	}
}
