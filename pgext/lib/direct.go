package main

// #include "bridge.h"
import "C"

import (
	"errors"
	"runtime/cgo"
	"sync/atomic"
	"unsafe"

	"equivocal/internal/match"
	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/find"
	"equivocal/pgext/internal/pgcall"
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
	case errors.Is(err, match.ErrStopped):
		return C.OutcomeInterrupted
	case errors.Is(err, scene.ErrBoxesNeeded):
		return C.OutcomeNeedsBoxes
	case err != nil:
		failure = pgcall.AppendError(nil, err)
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

// interrupts are those of the direct call in hand.
var interrupts C.Interrupts

func interrupted() bool {
	return atomic.LoadInt32((*int32)(interrupts.cancel)) != 0 || atomic.LoadInt32((*int32)(interrupts.terminate)) != 0
}

//export equivocalBind
func equivocalBind(text C.Bytes, matcher *C.uintptr_t) C.int {
	return direct(func() (bool, error) {
		bound, err := match.ParseBound(string(borrow(text)))
		if err == nil {
			*matcher = C.uintptr_t(cgo.NewHandle(find.NewRowMatcher(bound, interrupted)))
		}
		return true, err
	})
}

//export equivocalHolds
func equivocalHolds(matcher C.uintptr_t, packed, boxes C.Bytes, flags C.Interrupts) C.int {
	interrupts = flags
	return direct(func() (bool, error) {
		return cgo.Handle(matcher).Value().(*find.RowMatcher).Holds(borrow(packed), borrow(boxes))
	})
}

//export equivocalRelease
func equivocalRelease(matcher C.uintptr_t) { cgo.Handle(matcher).Delete() }

//export equivocalWindow
func equivocalWindow(frames *C.int64_t, count, minFrames C.int64_t, end *C.int64_t) C.int {
	return direct(func() (bool, error) {
		gathered := unsafe.Slice((*int64)(unsafe.Pointer(frames)), count)
		frame, found, err := find.DurationWindow(gathered, int64(minFrames))
		*end = C.int64_t(frame)
		return found, err
	})
}
