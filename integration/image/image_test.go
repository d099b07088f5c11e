//go:build container

// Package image tests what the container image promises beyond the extension.
package image

import (
	"context"
	"crypto/rand"
	"io"
	"path/filepath"
	"strings"
	"testing"

	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/exec"
	"github.com/testcontainers/testcontainers-go/wait"

	"equivocal/integration/pgtest"
)

func TestMain(m *testing.M) { pgtest.Main(m) }

type container struct {
	testcontainers.Container
	t *testing.T
}

var whenReady = testcontainers.WithWaitStrategy(wait.ForExec([]string{"pg_isready", "--host", "localhost"}))

func run(t *testing.T, options ...testcontainers.ContainerCustomizer) container {
	t.Helper()
	started, err := testcontainers.Run(context.Background(), pgtest.Image(), options...)
	testcontainers.CleanupContainer(t, started, testcontainers.StopTimeout(0))
	if err != nil {
		t.Fatal(err)
	}
	return container{started, t}
}

func file(path, content string) testcontainers.ContainerCustomizer {
	return testcontainers.WithFiles(testcontainers.ContainerFile{Reader: strings.NewReader(content), ContainerFilePath: path, FileMode: 0o644})
}

// expect runs a script in the container, and requires an exit code and a text in what it prints.
func (c container) expect(user, script string, wantCode int, want string) {
	c.t.Helper()
	code, stream, err := c.Exec(c.t.Context(), []string{"sh", "-ec", script}, exec.WithUser(user), exec.Multiplexed())
	if err != nil {
		c.t.Fatal(err)
	}
	if said, _ := io.ReadAll(stream); code != wantCode || !strings.Contains(string(said), want) {
		c.t.Errorf("%s: exit code %d and\n%s\nwant %d and %q", script, code, said, wantCode, want)
	}
}

func TestThereIsNoDefaultPassword(t *testing.T) {
	t.Parallel()
	c := run(t, testcontainers.WithWaitStrategy(wait.ForExit()))
	state, err := c.State(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	log, err := c.Logs(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	defer log.Close()
	if said, _ := io.ReadAll(log); state.ExitCode == 0 || !strings.Contains(string(said), "POSTGRES_PASSWORD") {
		t.Errorf("exit code %d and\n%s", state.ExitCode, said)
	}
}

func TestVariablesScriptsAndVolume(t *testing.T) {
	t.Parallel()
	const password = `it's "$ecret" \`
	volume := "equivocal-test-" + rand.Text()
	settings := []testcontainers.ContainerCustomizer{
		testcontainers.WithEnv(map[string]string{"POSTGRES_USER": "Analyst", "POSTGRES_DB": "road works", "POSTGRES_PASSWORD_FILE": "/secret"}),
		testcontainers.WithMounts(testcontainers.VolumeMount(volume, "/var/lib/postgresql/data")),
		file("/secret", password+"\n"),
		file("/docker-entrypoint-initdb.d/1.sql", "CREATE TABLE starts AS SELECT count(*) AS datasets FROM equivocal.datasets"),
		whenReady,
	}
	first := run(t, settings...)
	first.expect("root", `psql -Atc 'SELECT current_user, current_database(), datasets FROM starts'`, 0, "Analyst|road works|0")
	first.expect("root", `psql -Atc "SELECT 'trusted: ' || count(*) FROM pg_hba_file_rules WHERE auth_method = 'trust'"`, 0, "trusted: 0")
	first.expect("root", `psql -w -h localhost -c SELECT`, 2, "no password supplied")
	first.expect("root", `PGPASSWORD=$(cat /secret) psql -h localhost -c SELECT`, 0, "1 row")
	first.expect("nobody", `psql -w -c SELECT`, 2, "authentication failed")
	first.expect("root", `psql -c 'INSERT INTO starts VALUES (42)'`, 0, "INSERT")
	if err := first.Terminate(t.Context()); err != nil {
		t.Fatal(err)
	}

	second := run(t, settings...)
	testcontainers.CleanupContainer(t, second.Container, testcontainers.StopTimeout(0), testcontainers.RemoveVolumes(volume))
	second.expect("root", `equivocal psql -Atc 'TABLE starts'`, 0, "0\n42")
}

// The image holds the Debian package as dpkg installed it, so this tests that too.
func TestMainJob(t *testing.T) {
	t.Parallel()
	c := run(t, whenReady,
		testcontainers.WithEnv(map[string]string{"POSTGRES_PASSWORD": rand.Text()}),
		testcontainers.WithFiles(testcontainers.ContainerFile{
			HostFilePath: filepath.Join(pgtest.Root(), "integration/install/testdata/main-job.sh"), ContainerFilePath: "/main-job.sh", FileMode: 0o755,
		}))
	c.expect("root", "cd; /main-job.sh", 0, "")
	const private = "cd; env -i HOME=$HOME PATH=/usr/bin:/bin /main-job.sh"
	c.expect("root", "useradd --create-home ordinary; "+private, 0, "creating a private PostgreSQL in /var/lib/equivocal")
	c.expect("ordinary", private, 0, "creating a private PostgreSQL in /home/ordinary/.local/share/equivocal")
}
