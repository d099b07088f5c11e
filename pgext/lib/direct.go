package main

// #include "../bridge.h"
import "C"

import (
	"unsafe"

	"equivocal/backend"
	"equivocal/engine"
	"equivocal/parallel"
)

// failure describes the error of the last direct call that failed.
var failure []byte

// direct runs work on the backend's own thread, where a panic must not escape.
func direct(work func() (bool, error)) C.int {
	var yes bool
	err := parallel.Guard(func() (err error) {
		yes, err = work()
		return err
	})
	switch {
	case err != nil:
		failure = backend.AppendError(nil, err)
		return C.OutcomeFailed
	case yes:
		return C.OutcomeYes
	}
	return C.OutcomeNo
}

//export equivocalFailure
func equivocalFailure(into C.Bytes) C.int64_t {
	copy(borrow(into), failure)
	return C.int64_t(len(failure))
}

//export equivocalWindow
func equivocalWindow(frames *C.int64_t, count, minFrames C.int64_t, end *C.int64_t) C.int {
	return direct(func() (bool, error) {
		frame, found, err := engine.DurationWindow(unsafe.Slice((*int64)(unsafe.Pointer(frames)), count), int64(minFrames))
		*end = C.int64_t(frame)
		return found, err
	})
}
