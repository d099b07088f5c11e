package scene

import (
	"unsafe"

	"equivocal/internal/mask"
)

// Standard names one of the tables of masks that small segments store, so that
// the paper's predicates are answered without reading a box.
type Standard int

// The standard tables: first those with a mask per object, then those with one per ordered pair.
const (
	VisibleTable Standard = iota
	LeftTable
	RightTable
	TopTable
	BottomTable
	NearTable
	FarTable
	LeftOfTable
	BehindTable
	Standards // how many there are
)

// tableBytes keeps a scene within a heap page.
const tableBytes = 5600

// Paired reports whether the table has a mask per ordered pair of objects.
func (t Standard) Paired() bool { return t >= NearTable }

func (t Standard) firstMask(objects int) int {
	return int(min(t, NearTable))*objects + int(max(t-NearTable, 0))*objects*objects
}

func tableWords(objects, frames int) int { return Standards.firstMask(objects) * mask.Width(frames) }

// Ever returns the pairs, among the first few objects of a Masked segment, whose masks
// in a table are not empty. In a table of single objects, the second may be any.
func (s *Segment) Ever(t Standard) mask.Pairs { return mask.Pairs(s.ever[t]) }

// Maskable reports whether a segment is small enough to store the standard tables.
func Maskable(objects, frames int) bool {
	return objects <= 64 && tableWords(objects, frames)*8 <= tableBytes
}

// Table returns the words from the start of a standard table of a Masked segment.
// Every mask is mask.Width(Frames) words; that of the pair (a, b) is number a*Objects+b.
func (s *Segment) Table(t Standard) []uint64 {
	return s.tables[t.firstMask(s.Objects)*mask.Width(s.Frames):]
}

// TableMask returns that of a pair of objects or, in a table of single ones, of the first.
func (s *Segment) TableMask(t Standard, a, b int) mask.Mask {
	if t.Paired() {
		a = a*s.Objects + b
	}
	width := mask.Width(s.Frames)
	return mask.Mask{Words: s.Table(t)[a*width:][:width]}
}

// AppendTables adds the standard tables, in order, to the value of a Maskable scene, of which s is the view.
func (s *Segment) AppendTables(scene []byte, words []uint64) []byte {
	width := mask.Width(s.Frames)
	for t := range Standards {
		var ever mask.Pairs
		for i := range (t + 1).firstMask(s.Objects) - t.firstMask(s.Objects) {
			switch frames := (mask.Mask{Words: words[(t.firstMask(s.Objects)+i)*width:][:width]}); {
			case frames.Empty():
			case t.Paired():
				ever |= mask.Pair(i/s.Objects, i%s.Objects)
			default:
				ever |= mask.WithFirst(1 << i)
			}
		}
		scene = put(scene, uint64(ever))
	}
	scene = put(scene, words...)
	(*header)(unsafe.Pointer(&scene[0])).Flags |= Masked
	return scene
}
