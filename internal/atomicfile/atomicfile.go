// Package atomicfile writes files that get their name only once they are whole and on the disk.
package atomicfile

import (
	"errors"
	"os"
)

// Write has write fill a draft, which then replaces path. If anything fails, path stays as it was.
// Another program may fill the draft, by its name.
func Write(path string, write func(draft *os.File) error) error {
	draft, err := newDraft(path)
	if err != nil {
		return &os.PathError{Op: "cannot write", Path: path, Err: cause(err)}
	}
	defer func() { _ = draft.Cleanup() }() // the first error is the one to report
	if err := write(draft.File); err != nil {
		return err
	}
	return draft.CloseAtomicallyReplace()
}

// cause leaves out the draft's name, which means nothing to the user.
func cause(err error) error {
	if failure, ok := errors.AsType[*os.PathError](err); ok {
		return failure.Err
	}
	return err
}
