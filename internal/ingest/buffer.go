package ingest

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"slices"
	"strings"

	"equivocal/fault"
)

// buffer holds one writer's records as they come, so that adding one costs the same however many videos there are.
// When it is full it writes them to its temporary file as a run: one block for each video, in order of name.
type buffer struct {
	collector        *Collector
	log              []byte // for each piece, its video's name and then its records
	pieces, scratch  []piece
	tagStart, tagEnd int // of the last piece's last tag
	file             *os.File
	runEnds          []int64
}

func newBuffer(c *Collector) *buffer { return &buffer{collector: c} }

func (b *buffer) add(source *Source, box *Box, tag []byte, numbers []float64) error {
	if n := len(b.pieces); n == 0 || int(b.pieces[n-1].source) != source.index || string(b.pieces[n-1].video(b.log)) != box.Video {
		if err := b.startPiece(source, box.Video); err != nil {
			return err
		}
	}
	start := len(b.log)
	log := append(b.log, 0)
	if !bytes.Equal(tag, log[b.tagStart:b.tagEnd]) {
		if err := box.checkTexts(); err != nil {
			return err
		}
		log[start] = newTag
		log = append(binary.AppendUvarint(log, uint64(len(tag))), tag...)
		b.tagStart, b.tagEnd = len(log)-len(tag), len(log)
	}
	log, flags := appendBody(log, box, numbers)
	log[start] |= flags
	last := &b.pieces[len(b.pieces)-1]
	b.log, last.end = log, uint32(len(log))
	if last.count++; len(log)+len(b.pieces)*pieceSize > b.collector.budget {
		return b.spill()
	}
	if cap(log)-len(log) < len(log)/16 { // append alone grows by a quarter, and so copies five times as much
		b.log = slices.Grow(log, min(len(log), b.collector.budget-len(log)+len(log)/8))
	}
	return nil
}

func (b *buffer) startPiece(source *Source, video string) error {
	if err := checkVideoName(video); err != nil {
		return err
	}
	start := len(b.log)
	b.log = append(binary.BigEndian.AppendUint16(b.log, uint16(len(video))), video...)
	b.pieces = append(b.pieces, piece{start: uint32(start), end: uint32(len(b.log)), source: uint32(source.index)})
	b.tagStart, b.tagEnd = 0, 0
	return nil
}

func checkVideoName(video string) error {
	if video == "" {
		return fault.New(fault.BadValue, "the box names no video")
	}
	return CheckText(video)
}

func (b *buffer) spill() error {
	err := b.appendRun()
	if _, known := errors.AsType[*fault.Error](err); err != nil && !known {
		return fault.New(fault.OverLimit, "cannot write a temporary file: %v", err).WithHint("point TMPDIR at a folder with more room")
	}
	b.log, b.pieces = b.log[:0], b.pieces[:0]
	return err
}

func (b *buffer) appendRun() (err error) {
	if b.file == nil {
		if b.file, err = os.CreateTemp(b.collector.options.TempDir, "equivocal-import-"); err != nil {
			return err
		}
		// Without a name, the file goes however the process ends.
		if err := os.Remove(b.file.Name()); err != nil {
			return err
		}
	}
	if err := b.writeRun(b.file); err != nil {
		return err
	}
	end, err := b.file.Seek(0, io.SeekCurrent)
	b.runEnds = append(b.runEnds, end)
	return err
}

func (b *buffer) writeRun(destination io.Writer) error {
	b.scratch = slices.Grow(b.scratch[:0], len(b.pieces))[:len(b.pieces)]
	sortPieces(b.pieces, b.scratch, b.log, 0)
	out := bufio.NewWriterSize(destination, 1<<18) // keeps the first error for Flush
	var header []byte
	for rest := b.pieces; len(rest) > 0; {
		first, n, count, size := rest[0], 0, 0, 0
		video := first.video(b.log)
		records := func(p piece) []byte { return b.log[p.start+2+uint32(len(video)) : p.end] }
		for ; n < len(rest) && rest[n].key == first.key && bytes.Equal(rest[n].video(b.log), video); n++ {
			if sources := b.collector.sources; rest[n].source != first.source {
				return errOneVideo(string(video), sources[first.source], sources[rest[n].source])
			}
			count, size = count+int(rest[n].count), size+len(records(rest[n]))
		}
		header = header[:0]
		for _, field := range [...]int{len(video), int(first.source), count, size} {
			header = order.AppendUint32(header, uint32(field))
		}
		header = append(header, video...)
		out.Write(header)
		for _, p := range rest[:n] {
			out.Write(records(p))
		}
		rest = rest[n:]
	}
	return out.Flush()
}

// runs empties the buffer and returns all that it was given.
func (b *buffer) runs() ([]io.Reader, error) {
	defer func() { b.log, b.pieces, b.scratch = nil, nil, nil }()
	if b.file == nil {
		run := bytes.NewBuffer(make([]byte, 0, len(b.log)+blockHeader*len(b.pieces)))
		return []io.Reader{run}, b.writeRun(run)
	}
	if err := b.spill(); err != nil {
		return nil, err
	}
	var runs []io.Reader
	start := int64(0)
	for _, end := range b.runEnds {
		runs = append(runs, bufio.NewReaderSize(io.NewSectionReader(b.file, start, end-start), 1<<16))
		start = end
	}
	return runs, nil
}

func (b *buffer) close() {
	if b.file != nil {
		_ = b.file.Close() // nothing in it is wanted
	}
}

// compareNames puts shorter names first, so that "9" comes before "10".
func compareNames(a, b string) int {
	if len(a) != len(b) {
		return cmp.Compare(len(a), len(b))
	}
	return strings.Compare(a, b)
}
