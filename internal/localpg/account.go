package localpg

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"

	"equivocal/fault"
)

// account is who the server runs as: the user, or "postgres" for root, whom PostgreSQL refuses.
type account struct {
	uid, gid int
	borrowed bool
}

func serverAccount() (account, error) {
	if os.Geteuid() != 0 {
		return account{uid: os.Geteuid(), gid: os.Getegid()}, nil
	}
	postgres, err := user.Lookup("postgres")
	if err != nil {
		return account{}, fault.New(fault.NotReady, `PostgreSQL does not run as root, and there is no user "postgres"`).
			WithHint("run this as an ordinary user, or add that user")
	}
	uid, err := strconv.Atoi(postgres.Uid)
	if err != nil {
		return account{}, err
	}
	gid, err := strconv.Atoi(postgres.Gid)
	return account{uid, gid, true}, err
}

// command prepares a program to run as the account. It sees none of the user's
// environment, where PGPORT or PGOPTIONS would be meant for another server.
func (a account) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(ctx, program, args...)
	command.Dir = "/"
	command.Env = []string{"PATH=/usr/bin:/bin"}
	command.SysProcAttr = a.attributes(false)
	return command
}

// makePrivateFolder makes a folder that only the account can enter, unless it is there.
func (a account) makePrivateFolder(path string) error {
	if err := os.Mkdir(path, 0o700); os.IsExist(err) {
		return a.checkPrivate(path)
	} else if err != nil {
		return err
	}
	return os.Chown(path, a.uid, a.gid)
}

func (a account) checkPrivate(path string) error {
	info, err := os.Lstat(path)
	if err != nil {
		return err
	}
	if !info.IsDir() || ownerOf(info) != a.uid || info.Mode().Perm()&0o077 != 0 {
		return fault.New(fault.Denied, "%s is not a folder that only the server's user can enter", path).
			WithHint("remove it, or set EQUIVOCAL_HOME to another folder")
	}
	return nil
}

// makeHome creates the home if it is missing.
func (a account) makeHome(ctx context.Context, home string) error {
	const otherHome = "set EQUIVOCAL_HOME to another folder"
	if strings.ContainsAny(home, ":\n\r") {
		return fault.
			New(fault.BadValue, "PostgreSQL cannot load libraries from %q: it has a colon or a line break", home).
			WithHint(otherHome)
	}
	if err := a.makeFolders(home); err != nil {
		return fault.New(fault.Denied, "cannot create the private server's folder: %v", err).WithHint(otherHome)
	}
	info, err := os.Stat(home)
	if err != nil {
		return err
	}
	if ownerOf(info) != os.Geteuid() {
		return fault.New(fault.Denied, "%s belongs to another user", home).WithHint("run this as that user, or " + otherHome)
	}
	if !a.borrowed {
		return nil
	}
	return a.admit(ctx, home)
}

func (a account) makeFolders(home string) error {
	if a.borrowed {
		if err := makeReadableFolder(filepath.Dir(home)); err != nil {
			return err
		}
	}
	return os.MkdirAll(home, 0o700)
}

// admit lets the borrowed account into root's home. A folder that already holds files is never opened up.
func (a account) admit(ctx context.Context, home string) error {
	entries, err := os.ReadDir(home)
	if err != nil {
		return err
	}
	if len(entries) == 0 {
		if err := os.Chmod(home, 0o711); err != nil {
			return err
		}
	}
	if err := a.command(ctx, "test", "-x", home).Run(); err == nil || ctx.Err() != nil {
		return ctx.Err()
	}
	refusal := fault.New(fault.Denied, `for root the server runs as "postgres", who cannot enter %s`, home)
	if exists(filepath.Join(home, "data", "PG_VERSION")) {
		return refusal.WithHint("run equivocal db stop, move the folder to where that user can reach it, " +
			"such as /var/lib, and set EQUIVOCAL_HOME to its new path")
	}
	return refusal.WithHint("set EQUIVOCAL_HOME to a new folder that it can reach, or unset it to use %s", rootHome)
}
