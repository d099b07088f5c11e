package localpg

import (
	"context"
	"os"
	"os/exec"
	"os/user"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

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
	command.SysProcAttr = &syscall.SysProcAttr{}
	if a.borrowed {
		command.SysProcAttr.Credential = &syscall.Credential{Uid: uint32(a.uid), Gid: uint32(a.gid)}
	}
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

func ownerOf(info os.FileInfo) int {
	if stat, ok := info.Sys().(*syscall.Stat_t); ok {
		return int(stat.Uid)
	}
	return -1
}

// makeHome creates the home if it is missing.
func (a account) makeHome(home string) error {
	const otherHome = "set EQUIVOCAL_HOME to another folder"
	if strings.ContainsAny(home, ":\n\r") {
		return fault.New(fault.BadValue, "PostgreSQL cannot load libraries from %q: it has a colon or a line break", home).WithHint(otherHome)
	}
	var err error
	if a.borrowed {
		err = makeReadableFolder(filepath.Dir(home))
	}
	if err == nil {
		err = os.MkdirAll(home, 0o700)
	}
	if err != nil {
		return fault.New(fault.Denied, "cannot create the private server's folder: %v", err).WithHint(otherHome)
	}
	if info, err := os.Stat(home); err != nil {
		return err
	} else if ownerOf(info) != os.Geteuid() {
		return fault.New(fault.Denied, "%s belongs to another user", home).WithHint("run this as that user, or " + otherHome)
	}
	// A folder that already holds the user's files is never opened up.
	if entries, err := os.ReadDir(home); err == nil && len(entries) == 0 && a.borrowed {
		return os.Chmod(home, 0o711)
	}
	return nil
}
