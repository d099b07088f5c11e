package private

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"equivocal/integration/pgtest"
)

// The image's entry point runs here without a container, on the settings and extension of a private server.
func TestTheEntryPointTakesTheOfficialImagesVariables(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.OrdinaryUser(t), "home")
	socket := in.sql("SHOW unix_socket_directories").OK()
	in.cli("db", "stop").OK()
	if _, err := os.Stat(in.home + "/data/equivocal.control"); err == nil {
		t.Skip("this build has no setting that finds the extension for another cluster")
	}
	script := filepath.Join(filepath.Dir(in.program), "entrypoint.sh")
	pgtest.Run(t, exec.Command("install", pgtest.Root()+"/packaging/entrypoint.sh", script)).OK()
	in.Run("sh", "-ec", `mkdir -p -m 700 "$0" scripts
		echo "CREATE TABLE ran AS SELECT 'xz' AS kind FROM equivocal.datasets UNION SELECT 'xz'" | xz > scripts/1.sql.xz
		echo "INSERT INTO ran VALUES ('zst')" | zstd > scripts/2.sql.zst`, socket).OK()
	in.Env = append(in.Env,
		"PATH="+filepath.Dir(pgtest.Program(t, "initdb"))+":/usr/bin:/bin", "PGHOST="+socket,
		"PGDATA="+in.Folder+"/data", "PGSERVICEFILE="+in.Folder+"/services", "PGSERVICE=equivocal",
		"EQUIVOCAL_INIT_SCRIPTS="+in.Folder+"/scripts", "POSTGRES_DB=road works",
		`POSTGRES_INITDB_ARGS=--no-sync --locale "C" --text-search-config='german'`,
		"POSTGRES_INITDB_WALDIR="+in.Folder+"/the log")
	arguments := []string{"postgres", "--config-file=" + in.home + "/postgresql.conf"}
	in.Run(script, arguments...).Fails("needs a password")

	in.Env = append(in.Env, "POSTGRES_HOST_AUTH_METHOD=trust")
	var said bytes.Buffer
	server := in.Command(script, arguments...)
	server.Stderr = &said
	must(t, server.Start())
	ended := make(chan error, 1)
	go func() { ended <- server.Wait() }()
	const started = "SELECT 1 / (pg_stat_file('set-up-unfinished', true) IS NULL)::integer"
	for in.Run("psql", "-Xc", started).ExitCode != 0 {
		select {
		case err := <-ended:
			t.Fatalf("%v\n%s", err, &said)
		case <-time.After(20 * time.Millisecond):
		}
	}
	got := in.Run("psql", "-XAt", "-c", "SELECT current_database(), string_agg(kind, ' ') FROM ran",
		"-c", "SELECT DISTINCT auth_method FROM pg_hba_file_rules WHERE type = 'host'").Stdout
	must(t, server.Process.Signal(syscall.SIGINT))
	must(t, <-ended)
	if want := "road works|xz zst\ntrust\n"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if log, _ := os.Readlink(in.Folder + "/data/pg_wal"); log != in.Folder+"/the log" {
		t.Errorf("the write-ahead log is in %q", log)
	}
	if settings := in.Run("cat", "data/postgresql.conf").OK(); !strings.Contains(settings, "= 'pg_catalog.german'") {
		t.Error("initdb was not given its quoted option")
	}
}
