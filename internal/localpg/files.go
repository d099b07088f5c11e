package localpg

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"syscall"
	"time"
)

// replaceFile writes a file so that readers see the old content or the new, whatever the umask.
func replaceFile(path string, content []byte, mode os.FileMode) error {
	draft, err := os.CreateTemp(filepath.Dir(path), ".draft-")
	if err != nil {
		return err
	}
	defer os.Remove(draft.Name())
	_, err = draft.Write(content)
	if err := errors.Join(err, draft.Chmod(mode), draft.Close()); err != nil {
		return err
	}
	return os.Rename(draft.Name(), path)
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

// tryLock returns the locked file, or nil if another holds it. The lock lasts
// until every process that has the file open has closed it or died.
func tryLock(path string) (*os.File, error) {
	file, err := os.OpenFile(path, os.O_CREATE|os.O_RDONLY, 0o600)
	if err != nil {
		return nil, err
	}
	if err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); err != nil {
		file.Close()
		if errors.Is(err, syscall.EWOULDBLOCK) {
			err = nil
		}
		return nil, err
	}
	return file, nil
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

// takeTurn waits until no other command is starting or stopping the server.
func (s *Server) takeTurn(ctx context.Context) (turn *os.File, err error) {
	err = s.await(ctx, "another command that is starting or stopping the server", func() (bool, error) {
		turn, err = tryLock(s.path("command.lock"))
		return turn != nil, err
	})
	return turn, err
}
