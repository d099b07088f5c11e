package atomicfile

import (
	"errors"
	"os"
	"path/filepath"
)

// pendingFile stands in for renameio's, which has no Windows build.
type pendingFile struct {
	*os.File
	path string
}

func newDraft(path string) (*pendingFile, error) {
	file, err := os.CreateTemp(filepath.Dir(path), ".equivocal-")
	return &pendingFile{file, path}, err
}

func (p *pendingFile) Cleanup() error { return errors.Join(p.Close(), os.Remove(p.Name())) }

func (p *pendingFile) CloseAtomicallyReplace() error {
	if err := errors.Join(p.Sync(), p.Close()); err != nil {
		return err
	}
	return os.Rename(p.Name(), p.path)
}
