package localpg

import (
	"context"
	"errors"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/gofrs/flock"
)

// postmaster is what the cluster's postmaster.pid says. A killed server leaves that file behind.
type postmaster struct {
	pid    int
	status string
}

func (s *Server) pidFile() string { return filepath.Join(s.DataFolder(), "postmaster.pid") }

func (s *Server) postmaster() postmaster {
	content, _ := os.ReadFile(s.pidFile()) // no file, no server
	lines := append(strings.Split(string(content), "\n"), make([]string, 8)...)
	pid, _ := strconv.Atoi(lines[0])
	return postmaster{pid, strings.TrimSpace(lines[7])}
}

func socketIn(folder string) string { return filepath.Join(folder, ".s.PGSQL."+Port) }

func (s *Server) accepting() bool {
	if s.postmaster().status != "ready" {
		return false
	}
	connection, err := net.DialUnix("unix", nil, &net.UnixAddr{Name: socketIn(s.SocketFolder())})
	if err == nil {
		connection.Close()
	}
	return err == nil
}

// gone reports that no process of the server is left. A process id could not
// tell: ids are used again, and backends outlive a killed postmaster.
func (s *Server) gone() (bool, error) {
	lock := flock.New(s.serverLock())
	defer lock.Close()
	return lock.TryLock()
}

func (s *Server) serverLock() string { return s.path("server.lock") }

// Stop shuts the server down, ending its sessions, and reports whether it was running.
func (s *Server) Stop(ctx context.Context) (wasRunning bool, err error) {
	return s.lockAndEnd(ctx, syscall.SIGINT)
}

// Kill ends the server as a crash would. The next Start recovers it.
func (s *Server) Kill(ctx context.Context) error {
	_, err := s.lockAndEnd(ctx, syscall.SIGKILL)
	return err
}

func (s *Server) lockAndEnd(ctx context.Context, signal syscall.Signal) (wasRunning bool, err error) {
	if _, err := os.Stat(s.DataFolder()); os.IsNotExist(err) {
		return false, nil
	}
	lock, err := s.lockCommands(ctx)
	if err != nil {
		return false, err
	}
	defer lock.Close()
	return s.end(ctx, signal)
}

func (s *Server) end(ctx context.Context, signal syscall.Signal) (wasRunning bool, err error) {
	signalled := false
	err = s.await(ctx, "the server to stop", func() (bool, error) {
		if gone, err := s.gone(); gone || err != nil {
			return gone, err
		}
		wasRunning = true
		// A server that has only just been launched has yet to write its id.
		if pid := s.postmaster().pid; pid > 0 && !signalled {
			signalled = true
			if err := sendSignal(pid, signal); err != nil && !errors.Is(err, os.ErrProcessDone) {
				return false, err
			}
		}
		return false, nil
	})
	if err == nil {
		_ = os.Remove(s.SocketFolder()) // after a kill it is not empty, and stays
	}
	return wasRunning, err
}

func sendSignal(pid int, signal syscall.Signal) error {
	process, err := os.FindProcess(pid)
	if err != nil {
		return err
	}
	return errors.Join(process.Signal(signal), process.Release())
}
