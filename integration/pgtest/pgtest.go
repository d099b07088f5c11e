// Package pgtest gives tests a real PostgreSQL with the extension, and the built CLI.
//
//	func TestMain(m *testing.M) { pgtest.Main(m) }
//
//	func TestFind(t *testing.T) {
//		db := pgtest.NewDatabase(t)
//		db.CLI("import", "roads", "testdata/roads.csv").OK()
//		segments := pgtest.Column[string](db, "SELECT * FROM equivocal.find_segments($1, $2)", "roads", "Near(a, b)")
//	}
//
// The server is a local cluster. With the build tag "container", it is a
// container of the image that EQUIVOCAL_TEST_IMAGE names.
package pgtest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"

	"github.com/gofrs/flock"

	"equivocal/internal/localpg"
)

// shared is the server of this test run. It starts when a test first needs it.
var shared struct {
	once   sync.Once
	server *Server
	err    error
}

var insideMain bool

// afterTests removes what the servers had in common.
var afterTests = func() error { return nil }

// Main runs a package's tests and then removes their server. Call it from TestMain.
func Main(m *testing.M) {
	insideMain = true
	if err := prepareHosts(); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		os.Exit(1)
	}
	code := m.Run()
	var err error
	if shared.server != nil {
		err = shared.server.remove()
	}
	if err := errors.Join(err, afterTests()); err != nil {
		fmt.Fprintln(os.Stderr, "pgtest:", err)
		code = 1
	}
	os.Exit(code)
}

func sharedServer() (*Server, error) {
	shared.once.Do(func() {
		if !insideMain {
			shared.err = errors.New("pgtest: call pgtest.Main from TestMain")
			return
		}
		if shared.server, shared.err = startServer(nil); shared.err == nil {
			fmt.Fprintln(os.Stderr, "pgtest: running against", shared.server.host)
		}
	})
	return shared.server, shared.err
}

// Root is the repository's top folder.
var Root = sync.OnceValue(func() string {
	folder, _ := os.Getwd()
	for ; folder != filepath.Dir(folder); folder = filepath.Dir(folder) {
		if _, err := os.Stat(filepath.Join(folder, "go.mod")); err == nil {
			break
		}
	}
	return folder
})

// build brings the extension and the CLI up to date, one test process at a time.
var build = sync.OnceValue(func() error {
	if os.Getenv("EQUIVOCAL_TEST_BUILT") != "" {
		return nil
	}
	lock := flock.New(filepath.Join(Root(), "Makefile"))
	if err := lock.Lock(); err != nil {
		return err
	}
	defer lock.Close()
	if said, err := exec.CommandContext(context.Background(), "make", "-s", "-C", Root(), "build").CombinedOutput(); err != nil {
		return fmt.Errorf("make build: %w\n%s", err, said)
	}
	return nil
})

var postgres = sync.OnceValues(func() (localpg.Postgres, error) { return localpg.FindPostgres(context.Background(), "") })

// Binary is the path of the freshly built CLI.
func Binary(t testing.TB) string {
	t.Helper()
	check(t, build())
	return filepath.Join(Root(), "bin", "equivocal")
}

// Program is the path of one of PostgreSQL's programs, such as pg_dump.
func Program(t testing.TB, name string) string {
	t.Helper()
	installation, err := postgres()
	check(t, err)
	return installation.Program(name)
}

// SharedFile is a path in the folder "shared" beside the repository, which holds
// data too large to commit. The test is skipped if the file is not there.
func SharedFile(t testing.TB, name string) string {
	t.Helper()
	path := filepath.Join(Root(), "..", "shared", name)
	if _, err := os.Stat(path); err != nil {
		t.Skipf("needs ../shared/%s", name)
	}
	return path
}

// WriteFile writes a file that lasts as long as the test, and returns its path.
func WriteFile(t testing.TB, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	check(t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
