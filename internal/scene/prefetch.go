package scene

import "unsafe"

// Prefetch starts to bring what matching reads into the processor's cache.
// A scan of many segments otherwise spends most of its time waiting for memory.
func (s *Segment) Prefetch() {
	const mostFacts = 32 // more are searched by halves
	prefetch(unsafe.Pointer(unsafe.SliceData(s.facts)), min(len(s.facts), mostFacts)*int(unsafe.Sizeof(Fact{})))
	prefetch(unsafe.Pointer(unsafe.SliceData(s.tables)), len(s.tables)*8)
}

// prefetchColumns asks for an object's columns together. Each one's header
// says where the next is, so reading them would wait for memory once for each.
func prefetchColumns(columns []byte) {
	const most = 8 << 10
	prefetch(unsafe.Pointer(unsafe.SliceData(columns)), min(len(columns), most))
}
