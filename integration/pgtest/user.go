package pgtest

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"syscall"
	"testing"
)

const nobody = 65534

// User runs programs in a folder of their own, away from the checkout and from this process's environment.
type User struct {
	Folder string
	Env    []string
	t      testing.TB
	as     *syscall.Credential
}

// CurrentUser is whoever runs the tests, which may be root.
func CurrentUser(t testing.TB) *User {
	t.Helper()
	folder := OpenFolder(t)
	return &User{Folder: folder, t: t, Env: []string{"PATH=/usr/bin:/bin", "HOME=" + folder}}
}

// OrdinaryUser is "nobody" when root runs the tests, and otherwise the current user.
func OrdinaryUser(t testing.TB) *User {
	t.Helper()
	user := CurrentUser(t)
	if os.Geteuid() == 0 {
		user.as = &syscall.Credential{Uid: nobody, Gid: nobody}
		check(t, os.Chown(user.Folder, nobody, nobody))
		check(t, startedAsRoot())
	}
	return user
}

// startedAsRoot has a server add its line to the control file of a PostgreSQL that needs one.
// "nobody" may not write there.
var startedAsRoot = sync.OnceValue(func() error {
	first, err := newCluster(nil)
	if err != nil {
		return err
	}
	return errors.Join(first.start(context.Background()), first.remove(context.Background()))
})

// OpenFolder is a temporary folder that other users can read, unlike t.TempDir.
func OpenFolder(t testing.TB) string {
	t.Helper()
	folder, err := os.MkdirTemp("", "equivocal-test-")
	check(t, err)
	t.Cleanup(func() { check(t, os.RemoveAll(folder)) })
	check(t, os.Chmod(folder, 0o755))
	folder, err = filepath.EvalSymlinks(folder)
	check(t, err)
	return folder
}

// Command prepares a program. It may run during the test's clean-up.
func (u *User) Command(program string, args ...string) *exec.Cmd {
	command := exec.CommandContext(context.Background(), program, args...)
	command.Dir, command.Env = u.Folder, u.Env
	command.SysProcAttr = &syscall.SysProcAttr{Credential: u.as}
	return command
}

// Run runs a program to its end.
func (u *User) Run(program string, args ...string) Result {
	u.t.Helper()
	return Run(u.t, u.Command(program, args...))
}
