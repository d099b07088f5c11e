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
	lock, err := tryLock(s.path("server.lock"))
	if lock != nil {
		lock.Close()
	}
	return lock != nil, err
}

// Stop shuts the server down, ending its sessions, and reports whether it was running.
func (s *Server) Stop(ctx context.Context) (wasRunning bool, err error) {
	return s.endInTurn(ctx, syscall.SIGINT)
}

// Kill ends the server as a crash would. The next Start recovers it.
func (s *Server) Kill(ctx context.Context) error {
	_, err := s.endInTurn(ctx, syscall.SIGKILL)
	return err
}

func (s *Server) endInTurn(ctx context.Context, signal syscall.Signal) (wasRunning bool, err error) {
	if _, err := os.Stat(s.DataFolder()); os.IsNotExist(err) {
		return false, nil
	}
	turn, err := s.takeTurn(ctx)
	if err != nil {
		return false, err
	}
	defer turn.Close()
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
			if err := syscall.Kill(pid, signal); err != nil && !errors.Is(err, syscall.ESRCH) {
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
