package scene

import (
	"unsafe"

	"equivocal/internal/mask"
)

// These start to bring what matching reads into the processor's cache.

// Prefetch asks for the facts and all of the standard tables.
func (s *Segment) Prefetch() {
	s.PrefetchFacts()
	prefetchStart(s.tables, len(s.tables))
}

// PrefetchHeader asks for the view itself, which may be nil.
func (s *Segment) PrefetchHeader() {
	if s != nil {
		prefetch(unsafe.Pointer(s), int(unsafe.Offsetof(s.earlier)))
	}
}

// PrefetchFacts asks for the list of facts. A longer one is searched by halves.
func (s *Segment) PrefetchFacts() { prefetchStart(s.facts, 32) }

// PrefetchName asks for that of the video.
func (s *Segment) PrefetchName() { prefetchStart(s.text[s.videoName:], 1) }

// PrefetchIDs asks for those of the first objects.
func (s *Segment) PrefetchIDs() {
	prefetchStart(s.objects, 8)
	prefetchStart(s.text, 64)
}

// PrefetchTable asks for a standard table of a Masked segment.
func (s *Segment) PrefetchTable(t Standard) {
	prefetchStart(s.Table(t), ((t+1).firstMask(s.Objects)-t.firstMask(s.Objects))*mask.Width(s.Frames))
}

// PrefetchObjects asks for the first objects' masks and, if wanted, their boxes.
func (s *Segment) PrefetchObjects(boxes bool) {
	prefetchStart(s.objects, 16)
	prefetchStart(s.words, 32)
	if boxes {
		prefetchStart(s.boxes, 1<<10)
	}
}

// Prefetch asks for the start of its part of a sheet.
func Prefetch(part []byte) { prefetchStart(part, 2<<10) }

func prefetchStart[T record](records []T, most int) {
	var one T
	prefetch(unsafe.Pointer(unsafe.SliceData(records)), min(len(records), most)*int(unsafe.Sizeof(one)))
}

// prefetchColumns asks for an object's columns together. Each one's header
// says where the next is, so reading them would wait for memory once for each.
func prefetchColumns(columns []byte) { prefetchStart(columns, 8<<10) }
