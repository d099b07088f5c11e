//go:build unix

package atomicfile

import (
	"path/filepath"

	"github.com/google/renameio/v2"
)

func newDraft(path string) (*renameio.PendingFile, error) {
	return renameio.NewPendingFile(path, renameio.WithTempDir(filepath.Dir(path)), renameio.WithPermissions(0o666))
}
