package backend

import (
	"bytes"
	"syscall"
	"unsafe"
)

const (
	hugePage   = 2 << 20
	largeReply = 256 << 10
)

// copyReply moves a reply out of C's memory.
//
// A scan keeps its replies, and faulting in their pages 4 kB at a time was a third of its cost.
// So a large one asks for the huge pages around it, which the replies after it will share.
func copyReply(reply []byte) []byte {
	if len(reply) < largeReply {
		return bytes.Clone(reply)
	}
	own := make([]byte, len(reply))
	start := uintptr(unsafe.Pointer(&own[0]))
	first := start &^ (hugePage - 1)
	end := (start + uintptr(len(own)) + hugePage - 1) &^ (hugePage - 1)
	_, _, _ = syscall.Syscall(syscall.SYS_MADVISE, first, end-first, syscall.MADV_HUGEPAGE) // it is only advice
	copy(own, reply)
	return own
}
