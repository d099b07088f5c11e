package pgcall

import (
	"bytes"
	"os"
	"syscall"
	"unsafe"
)

const (
	populateWrite = 23      // Linux's MADV_POPULATE_WRITE
	spareSlack    = 8 << 10 // by which a batch of rows may be longer than the last
	largestSpare  = 1 << 20
)

// prepareReply readies memory for a reply of about this size.
//
// A scan keeps its replies, and faulting in their pages was a third of the work of the
// backend's thread, for which everything waits. The handler has time to do it, and in one call.
func (c *Call) prepareReply(size int) {
	if size > largestSpare || len(c.spare) > 0 {
		return
	}
	spare := make([]byte, size+spareSlack)
	Populate(spare)
	c.spare <- spare
}

// Populate faults in the pages of a new slice in one call, which is several times faster than writing them does.
func Populate[T any](fresh []T) {
	start := unsafe.Pointer(unsafe.SliceData(fresh))
	memory := unsafe.Slice((*byte)(start), uintptr(len(fresh))*unsafe.Sizeof(fresh[0]))
	toPage := -int(uintptr(start)) & (os.Getpagesize() - 1)
	_ = syscall.Madvise(memory[min(toPage, len(memory)):], populateWrite) // an older kernel refuses
}

// PreferHugePages asks for them in and after a new slice, for a backend that is about to fill many such.
// Faulting in a small page costs about as much as writing ten.
func PreferHugePages[T any](fresh []T) {
	const hugePage = 2 << 20
	start := uintptr(unsafe.Pointer(unsafe.SliceData(fresh))) &^ (hugePage - 1)
	size := (uintptr(len(fresh))*unsafe.Sizeof(fresh[0]) + 3*hugePage) &^ (hugePage - 1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, start, size, syscall.MADV_HUGEPAGE) // it is only advice
}

// copyReply moves a reply out of C's memory.
func (c *Call) copyReply(reply []byte) []byte {
	select {
	case spare := <-c.spare:
		if unused := len(spare) - len(reply); unused >= 0 && unused <= 2*spareSlack {
			return spare[:copy(spare, reply)]
		}
	default:
	}
	return bytes.Clone(reply)
}
