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
	toPage := -int(uintptr(unsafe.Pointer(&spare[0]))) & (os.Getpagesize() - 1)
	_ = syscall.Madvise(spare[min(toPage, len(spare)):], populateWrite) // without it, the copy faults them in
	c.spare <- spare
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
