package localpg

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"equivocal/internal/atomicfile"
)

// replaceFile writes a file so that readers see the old content or the new, whatever the umask.
func replaceFile(path string, content []byte, mode os.FileMode) error {
	return atomicfile.Write(path, func(draft *os.File) error {
		if err := draft.Chmod(mode); err != nil {
			return err
		}
		_, err := draft.Write(content)
		return err
	})
}

// makeReadableFolder is os.MkdirAll for folders that the server's account must read, whatever the umask.
func makeReadableFolder(path string) error {
	if exists(path) {
		return nil
	}
	if err := makeReadableFolder(filepath.Dir(path)); err != nil {
		return err
	}
	if err := os.MkdirAll(path, 0o755); err != nil {
		return err
	}
	return os.Chmod(path, 0o755)
}

// await polls until done says so. If that takes long, it says once what it is waiting for.
func (s *Server) await(ctx context.Context, what string, done func() (bool, error)) error {
	slow := time.After(5 * time.Second)
	for {
		if finished, err := done(); finished || err != nil {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-slow:
			s.note("waiting for %s; its log is %s", what, s.LogFile())
		case <-time.After(5 * time.Millisecond):
		}
	}
}

// lockCommands waits until no other command is starting or stopping the server.
func (s *Server) lockCommands(ctx context.Context) (*flock.Flock, error) {
	lock := flock.New(s.path("command.lock"))
	return lock, s.await(ctx, "another command that is starting or stopping the server", lock.TryLock)
}
