package ingest

import (
	"context"
	"errors"

	"equivocal/fault"
)

// placedError already names the file that is at fault.
type placedError struct{ error }

func (e placedError) Unwrap() error { return e.error }

// At puts a place before an error's message, unless it has one:
// a fault of a manifest is not that of the track file that was being read when it showed.
func At(place string, err error) error {
	_, placed := errors.AsType[placedError](err)
	if placed || errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return err
	}
	known, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return placedError{fault.New(fault.Malformed, "%s: %v", place, err)}
	}
	prefixed := *known
	prefixed.Message = place + ": " + known.Message
	return placedError{&prefixed}
}
