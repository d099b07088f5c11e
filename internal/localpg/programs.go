package localpg

import (
	"context"
	"os"
	"os/exec"
	"strings"

	"equivocal/fault"
)

// handlePath is the home for a program that was given the handle as its first extra file.
const handlePath = "/proc/self/fd/3"

// handleIfNeeded opens the home if it lies below a folder, such as /root, that the
// server's account cannot enter. Handing that over opens up nothing but the home.
func (s startup) handleIfNeeded(ctx context.Context) (handle *os.File, err error) {
	if !s.owner.borrowed || s.owner.command(ctx, "test", "-x", s.Home).Run() == nil {
		return nil, nil
	}
	if handle, err = os.Open(s.Home); err != nil {
		return nil, err
	}
	probe := s.owner.command(ctx, "test", "-x", handlePath)
	probe.ExtraFiles = []*os.File{handle}
	if probe.Run() != nil {
		handle.Close()
		return nil, fault.New(fault.Denied, `for root the server runs as "postgres", who cannot enter %s`, s.Home).
			WithHint("set EQUIVOCAL_HOME to a new folder")
	}
	return handle, nil
}

// inside is a path as the server's own programs must be given it.
func (s startup) inside(path string) string {
	if below, ok := strings.CutPrefix(path, s.Home+"/"); ok && s.handle != nil {
		return handlePath + "/" + below
	}
	return path
}

// serverCommand prepares one of PostgreSQL's programs that work on the cluster's files.
func (s startup) serverCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := s.owner.command(ctx, s.postgres.Program(program), args...)
	if s.handle != nil {
		command.ExtraFiles = []*os.File{s.handle}
	}
	return command
}

// clientCommand prepares one that connects to the server, as the user does.
func (s startup) clientCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	return account{}.command(ctx, s.postgres.Program(program), args...)
}
