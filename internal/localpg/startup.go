package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"

	"equivocal/fault"
	"equivocal/internal/parallel"
)

// startup is the slow way to a running server. Each step does nothing if its
// work is done, and leaves nothing half done if it is killed.
type startup struct {
	*Server
	postgres Postgres
	owner    account
}

// clientCommand prepares a program that connects to the server, as the user does.
func (s startup) clientCommand(ctx context.Context, program string, args ...string) *exec.Cmd {
	return account{}.command(ctx, s.postgres.Program(program), args...)
}

func (s startup) createCluster(ctx context.Context) error {
	if !exists(s.postgres.Program("postgres")) {
		return fault.New(fault.NotReady, "the PostgreSQL server is not installed in %s", s.postgres.Programs).
			WithHint("install it (on Debian, the package postgresql-%s), or name a server with --db", s.postgres.Major)
	}
	if exists(s.DataFolder()) {
		return s.checkCluster()
	}
	s.note("creating a private PostgreSQL in %s", s.Home)
	// The initdb of a killed command may still be at work, so each has a folder of its own.
	abandoned, _ := os.ReadDir(s.Home)
	for _, entry := range abandoned {
		if strings.HasPrefix(entry.Name(), ".initdb-") {
			_ = os.RemoveAll(s.path(entry.Name()))
		}
	}
	draft := s.path(fmt.Sprint(".initdb-", os.Getpid()))
	defer os.RemoveAll(draft)
	if err := s.owner.makePrivateFolder(draft); err != nil {
		return err
	}
	args := []string{
		"--pgdata", draft, "--username", Superuser, "--auth-local=trust", "--auth-host=reject",
		"--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8",
	}
	if s.Disposable {
		args = append(args, "--no-sync")
	}
	if _, err := output(s.owner.command(ctx, s.postgres.Program("initdb"), args...)); err != nil {
		return err
	}
	return os.Rename(draft, s.DataFolder())
}

func (s startup) checkCluster() error {
	content, err := os.ReadFile(filepath.Join(s.DataFolder(), "PG_VERSION"))
	if err != nil {
		return fault.New(fault.NotReady, "%s is not a PostgreSQL cluster", s.DataFolder()).
			WithHint("set EQUIVOCAL_HOME to a folder of its own")
	}
	if major := strings.TrimSpace(string(content)); major != s.postgres.Major {
		return fault.New(fault.NotReady, "%s was made by PostgreSQL %s, and this is %s", s.DataFolder(), major, s.postgres.Major).
			WithHint("to keep using it, build again after: export PG_CONFIG=%s\n"+
				`to move the data instead, see "Changing PostgreSQL's version" in docs/install.md`,
				s.lastPGConfig(major))
	}
	return nil
}

// lastPGConfig is the pg_config of the PostgreSQL that last ran the cluster, which records its command line.
func (s startup) lastPGConfig(major string) string {
	commandLine, _ := os.ReadFile(filepath.Join(s.DataFolder(), "postmaster.opts")) // none if it never ran
	programs, _, _ := strings.Cut(string(commandLine), `/postgres "`)
	if pgConfig := programs + "/pg_config"; exists(pgConfig) {
		return pgConfig
	}
	return fmt.Sprintf("FILE, where FILE is the pg_config of PostgreSQL %s (install that version first)", major)
}

// ownCopy is laid out as extension_destdir expects: the installation's path below a prefix.
func (s startup) ownCopy() Extension {
	return Extension{s.path("extension"), filepath.Join(s.path("extension"), s.postgres.Scripts)}
}

// copyExtension stops the server first, so that no session mixes two builds.
func (s startup) copyExtension(ctx context.Context) error {
	if s.Extension.sameAs(s.ownCopy()) {
		return nil
	}
	if err := os.RemoveAll(s.path("stamp")); err != nil {
		return err
	}
	if wasRunning, err := s.end(ctx, syscall.SIGINT); err != nil {
		return err
	} else if wasRunning {
		s.note("the extension has changed: restarting the private PostgreSQL")
	}
	for _, old := range s.ownCopy().files() {
		if err := os.RemoveAll(old); err != nil {
			return err
		}
	}
	return s.Extension.CopyTo(s.ownCopy())
}

func (s startup) launch(ctx context.Context) error {
	var exited <-chan error
	return s.await(ctx, "the server to start", func() (bool, error) {
		select {
		case exit := <-exited:
			return false, s.failedToStart(exit)
		default:
		}
		if s.accepting() {
			return true, s.owner.checkPrivate(s.SocketFolder())
		}
		if exited != nil {
			return false, nil
		}
		gone, err := s.gone()
		if err != nil {
			return false, err
		}
		if !gone {
			return false, s.endIfUnreachable(ctx)
		}
		exited, err = s.spawn(ctx)
		return false, err
	})
}

// endIfUnreachable stops a server whose socket has been removed, as a cleaner of /tmp may do.
func (s startup) endIfUnreachable(ctx context.Context) error {
	if s.postmaster().status != "ready" || exists(socketIn(s.SocketFolder())) {
		return nil
	}
	_, err := s.end(ctx, syscall.SIGINT)
	return err
}

// spawn starts the postmaster in a session of its own, and hands it the lock.
func (s startup) spawn(ctx context.Context) (exited <-chan error, err error) {
	lock, err := inheritableLock(s.serverLock())
	if err != nil {
		return nil, err
	}
	defer lock.Close()
	if err := s.owner.makePrivateFolder(s.SocketFolder()); err != nil {
		return nil, err
	}
	if err := s.writeSettings(ctx); err != nil {
		return nil, err
	}
	// PostgreSQL would believe these if their process id now belonged to another process, or to a zombie.
	if err := errors.Join(os.RemoveAll(s.pidFile()), os.RemoveAll(socketIn(s.SocketFolder())+".lock")); err != nil {
		return nil, err
	}
	_ = os.Rename(s.LogFile(), s.LogFile()+".previous") // there is none the first time
	log, err := os.OpenFile(s.LogFile(), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	if err != nil {
		return nil, err
	}
	defer log.Close()
	command := s.owner.command(context.WithoutCancel(ctx), s.postgres.Program("postgres"),
		"-D", s.DataFolder(), "--config-file="+s.path("postgresql.conf"))
	command.SysProcAttr = s.owner.attributes(true)
	command.Stdout, command.Stderr = log, log
	command.ExtraFiles = []*os.File{lock}
	if err := command.Start(); err != nil {
		return nil, err
	}
	return parallel.Go(command.Wait), nil
}

func (s startup) failedToStart(exit error) error {
	log, _ := os.ReadFile(s.LogFile()) // the hint names it in any case
	lines := strings.Split(strings.TrimSpace(string(log)), "\n")
	failure := fault.New(fault.NotReady, "the private PostgreSQL did not start: %v", exit).WithHint("see %s", s.LogFile())
	failure.Detail = strings.Join(lines[max(0, len(lines)-5):], "\n")
	return failure
}
