package scene

import (
	"errors"
	"math"

	"equivocal/tracks"
)

// ErrBoxesNeeded is returned when a segment was opened without the boxes that are asked of it.
var ErrBoxesNeeded = errors.New("the segment's boxes are needed")

// Run is a stretch of consecutive frames, by the video's own numbers, and the row of its first box.
type Run struct{ First, Last, Row int }

// Boxes is a view of one object's columns, which reach into the neighbouring segments.
type Boxes struct {
	Runs    []Run
	Rows    int
	corners [4]column
	numbers []storedNumbers
}

type storedNumbers struct {
	name []byte
	column
}

// putBoxes writes the rows of an object from one up to another.
func putBoxes(out []byte, o *tracks.Object, from, to int, ego bool) []byte {
	var spans []tracks.Span
	for _, frame := range o.Frames[from:to] {
		spans = tracks.Extend(spans, tracks.Span{First: frame, Last: frame})
	}
	out = putCount(out, len(spans))
	previous := int32(-1)
	for _, span := range spans {
		out = putCount(putCount(out, int(span.First-previous-1)), int(span.Last-span.First))
		previous = span.Last
	}
	if !ego {
		for _, column := range [][]float64{o.X1, o.Y1, o.X2, o.Y2} {
			out = putColumn(out, column[from:to])
		}
	}
	out = putCount(out, len(o.Numbers))
	for _, numbers := range o.Numbers {
		out = putColumn(putText(out, numbers.Name), numbers.Values[from:to])
	}
	return out
}

// ReadBoxes checks an object's columns and points b at them, reusing b's memory.
func (s *Segment) ReadBoxes(object int, b *Boxes) error {
	if s.boxes == nil {
		return ErrBoxesNeeded
	}
	r := reader{rest: s.boxes}
	magic, offsets := take[byte](&r, len(boxesMagic)), take[uint32](&r, len(s.objects)+1)
	if r.failed || [4]byte(magic) != boxesMagic || int(offsets[len(s.objects)]) != len(r.rest) ||
		offsets[object] > offsets[object+1] || int(offsets[object+1]) > len(r.rest) {
		return malformed("boxes", "it does not belong to the scene")
	}
	r.rest = r.rest[offsets[object]:offsets[object+1]]
	size := len(r.rest)
	prefetchColumns(r.rest)
	*b = Boxes{Runs: b.Runs[:0], numbers: b.numbers[:0]}
	last := -1
	for runs := r.count(); runs > 0 && !r.failed; runs-- {
		first := last + 1 + r.count()
		last = first + r.count()
		b.Runs = append(b.Runs, Run{first, last, b.Rows})
		b.Rows += last - first + 1
	}
	if object < s.Objects {
		for i := range b.corners {
			r.column(&b.corners[i], b.Rows)
		}
	}
	for columns := r.count(); columns > 0 && !r.failed; columns-- {
		b.numbers = append(b.numbers, storedNumbers{name: r.text()})
		r.column(&b.numbers[len(b.numbers)-1].column, b.Rows)
	}
	if r.failed || len(r.rest) > 0 || last > math.MaxInt32 || b.Rows > min(size, tracks.MaxBoxes) {
		return malformed("boxes", "an object's columns do not fit its frames")
	}
	return nil
}

// Corner decodes x1, y1, x2 or y2, numbered from 0, into out, which has Rows values. Ego's are NaN.
func (b *Boxes) Corner(which int, out []float64) { b.corners[which].decode(out, b.Rows) }

// Numbers decodes a named column into out, which has Rows values. They are NaN if there is no such column.
func (b *Boxes) Numbers(name string, out []float64) {
	var found column
	for _, numbers := range b.numbers {
		if string(numbers.name) == name {
			found = numbers.column
		}
	}
	found.decode(out, b.Rows)
}

// Spelling returns the name under which a column is stored, given it in any letter case.
func (b *Boxes) Spelling(name string) string {
	for _, numbers := range b.numbers {
		if tracks.SameName(string(numbers.name), name) {
			return string(numbers.name)
		}
	}
	return name
}
