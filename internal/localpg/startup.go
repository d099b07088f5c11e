package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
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
	handle   *os.File // on the home, if the owner cannot reach it by its path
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
		"--pgdata", s.inside(draft), "--username", Superuser, "--auth-local=trust", "--auth-host=reject",
		"--encoding=UTF8", "--locale=C", "--lc-ctype=C.UTF-8",
	}
	if s.Disposable {
		args = append(args, "--no-sync")
	}
	if _, err := output(s.serverCommand(ctx, "initdb", args...)); err != nil {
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
			WithHint("build with the PG_CONFIG of PostgreSQL %s, or move the data with pg_dump", major)
	}
	return nil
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
		lock, err := tryLock(s.path("server.lock"))
		if lock == nil {
			return false, errors.Join(err, s.endIfUnreachable(ctx))
		}
		defer lock.Close()
		exited, err = s.spawn(ctx, lock)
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
func (s startup) spawn(ctx context.Context, lock *os.File) (exited <-chan error, err error) {
	if err := errors.Join(s.owner.makePrivateFolder(s.SocketFolder()), s.writeSettings(ctx)); err != nil {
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
	command := s.serverCommand(context.WithoutCancel(ctx), "postgres",
		"-D", s.inside(s.DataFolder()), "--config-file="+s.inside(s.path("postgresql.conf")))
	command.SysProcAttr.Setsid = true
	command.Stdout, command.Stderr = log, log
	command.ExtraFiles = append(command.ExtraFiles, lock)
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
