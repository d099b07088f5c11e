// Package private tests the server that the CLI starts by itself.
package private

import (
	"fmt"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

// installation is a copy of the build, which a test may change, and a user who runs it.
type installation struct {
	*pgtest.User
	t                        *testing.T
	program, extension, home string
}

func install(t *testing.T, user *pgtest.User, home string) installation {
	t.Helper()
	tree := pgtest.OpenFolder(t)
	in := installation{user, t, tree + "/bin/equivocal", tree + "/lib/equivocal", filepath.Join(user.Folder, home)}
	pgtest.Run(t, exec.Command("install", "-D", pgtest.Binary(t), in.program)).OK()
	pgtest.Run(t, exec.Command("sh", "-c", `install -D -t "$0" "$1"/equivocal*`, in.extension, pgtest.Root()+"/build/extension")).OK()
	user.Env = append(user.Env, "EQUIVOCAL_HOME="+in.home)
	t.Cleanup(func() { in.cli("db", "stop").OK() })
	return in
}

func (in installation) cli(args ...string) pgtest.Result { return in.Run(in.program, args...) }

func (in installation) sql(sql string) pgtest.Result { return in.cli("psql", "-XqAt", "-c", sql) }

func (in installation) expect(sql, want string) {
	in.t.Helper()
	if got := in.sql(sql).OK(); got != want {
		in.t.Fatalf("%s: %q, want %q", sql, got, want)
	}
}

func (in installation) postmaster() int {
	in.t.Helper()
	pid, err := strconv.Atoi(in.sql(`SELECT split_part(pg_read_file('postmaster.pid'), E'\n', 1)`).OK())
	must(in.t, err)
	return pid
}

// kill returns once the postmaster has died, which is a moment after the signal.
func (in installation) kill() {
	in.t.Helper()
	socket := in.sql("SHOW unix_socket_directories").OK() + "/.s.PGSQL.5432"
	must(in.t, syscall.Kill(in.postmaster(), syscall.SIGKILL))
	for {
		connection, err := net.Dial("unix", socket)
		if err != nil {
			return
		}
		connection.Close()
		time.Sleep(time.Millisecond)
	}
}

// edit changes a file of the extension, as a rebuild would.
func (in installation) edit(pattern string, change func(string) string) {
	in.t.Helper()
	paths, err := filepath.Glob(filepath.Join(in.extension, pattern))
	must(in.t, err)
	content, err := os.ReadFile(paths[0])
	must(in.t, err)
	must(in.t, os.WriteFile(paths[0], []byte(change(string(content))), 0o644))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestCommandsStartOneServerBetweenThem(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "not/yet/there")
	answers := make(chan string)
	const commands = 4
	for range commands {
		go func() {
			answer, err := in.Command(in.program, "psql", "-XAtc", "SELECT pg_postmaster_start_time() FROM pg_extension WHERE extname = 'equivocal'").Output()
			answers <- fmt.Sprint(string(answer), err)
		}()
	}
	want := in.sql("SELECT pg_postmaster_start_time()").OK() + "\n<nil>"
	for range commands {
		if got := <-answers; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	if again := in.cli("db", "url"); again.Stderr != "" || strings.Count(again.Stdout, "\n") != 1 {
		t.Errorf("db url printed %q and %q", again.Stdout, again.Stderr)
	}
	in.expect("SHOW listen_addresses", "")
	if os.Geteuid() == 0 {
		pgtest.OrdinaryUser(t).Run(pgtest.Program(t, "psql"), in.cli("db", "url").OK(), "-c", "SELECT").Fails("Permission denied")
	}
}

func TestSurvivesKillsInAnAwkwardHome(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.OrdinaryUser(t), strings.Repeat("long ", 25)+`it's, "ü" 100%`)
	in.Env = append(in.Env, "PGPORT=1", "PGUSER=other", "PGDATA=/nowhere")
	url := in.cli("db", "url").OK()
	in.expect("CREATE TABLE kept AS SELECT 1 AS n", "")

	in.kill()
	in.expect("INSERT INTO kept VALUES (2); SELECT sum(n) FROM public.kept", "3")

	// As after a reboot: the old id now belongs to a live process, which must be left alone.
	socketFolder := in.sql("SHOW unix_socket_directories").OK()
	in.kill()
	bystander := in.Command("sleep", "60")
	must(t, bystander.Start())
	in.Run("sed", "-i", fmt.Sprintf("1s/.*/%d/", bystander.Process.Pid), in.home+"/data/postmaster.pid").OK()
	in.expect("SELECT sum(n) FROM kept", "3")
	must(t, bystander.Process.Kill())
	if err := bystander.Wait(); err == nil || err.Error() != "signal: killed" {
		t.Errorf("the bystander ended with %v", err)
	}

	must(t, os.RemoveAll(socketFolder))
	in.expect("SELECT sum(n) FROM kept", "3")
	if again := in.cli("db", "url").OK(); again != url {
		t.Errorf("the URL changed from %s to %s", url, again)
	}
}

func TestSurvivesAKillOfTheFirstCommand(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.OrdinaryUser(t), "home")
	for _, sign := range []string{".initdb-*/base", "data/postmaster.pid"} {
		first := in.Command(in.program, "db", "url")
		must(t, first.Start())
		for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(time.Millisecond) {
			if found, _ := filepath.Glob(filepath.Join(in.home, sign)); found != nil {
				break
			}
		}
		must(t, first.Process.Kill())
		_ = first.Wait()
	}
	in.expect("SELECT count(*) FROM pg_extension WHERE extname = 'equivocal'", "1")
}

func TestRebuildsKeepTheData(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	const script = "equivocal--" + client.Version + ".sql"
	in.expect("CREATE TABLE own AS SELECT 8 AS n", "")
	first := in.postmaster()

	in.edit("equivocal.so", func(same string) string { return same })
	if in.postmaster() != first {
		t.Error("files that were only touched restarted the server")
	}
	in.edit("equivocal.so", func(library string) string { return library + "rebuilt" })
	if in.postmaster() == first {
		t.Error("a new library did not restart the server")
	}

	url := in.cli("db", "url").OK()
	in.edit(script, func(sql string) string { return sql + "-- changed" })
	in.sql("SELECT").Fails("unreleased build", "EQUIVOCAL_HOME", url)
	if dump := in.Run(pgtest.Program(t, "pg_dump"), url).OK(); !strings.Contains(dump, "COPY public.own (n)") {
		t.Errorf("the dump lacks the user's table:\n%s", dump)
	}
	in.edit(script, func(sql string) string { return strings.TrimSuffix(sql, "-- changed") })
	in.expect("SELECT n FROM own", "8")
}

func TestSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	with := func(variable string) pgtest.Result {
		command := in.Command(in.program, "db", "url")
		command.Env = append(command.Environ(), variable)
		return pgtest.Run(t, command)
	}
	with("PG_CONFIG=/nowhere").Fails("cannot find PostgreSQL", "--db")
	with("EQUIVOCAL_HOME="+in.program+"/home").Fails("cannot create", "EQUIVOCAL_HOME")
	with("EQUIVOCAL_HOME=" + in.Folder + "/a:b").Fails("colon")
	if os.Geteuid() == 0 {
		closed := filepath.Join(in.Folder, "closed")
		must(t, os.MkdirAll(closed+"/papers", 0o700))
		with("EQUIVOCAL_HOME="+closed).Fails("cannot enter", "new folder")
	}

	in.expect("ALTER SYSTEM SET shared_preload_libraries = absent", "")
	in.cli("db", "stop").OK()
	in.cli("db", "url").Fails("did not start", `"absent"`, "server.log")
}

func TestRootsDataInAClosedFolderOpensOnceMoved(t *testing.T) {
	if os.Geteuid() != 0 {
		t.Skip("only root's server runs as another user")
	}
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "closed/home")
	in.expect("CREATE TABLE kept AS SELECT 1 AS n", "")
	in.cli("db", "stop").OK()
	must(t, os.Chmod(filepath.Dir(in.home), 0o700)) // like /root
	in.sql("SELECT").Fails("cannot enter", "move the folder")

	moved := filepath.Join(in.Folder, "moved")
	must(t, os.Rename(in.home, moved))
	in.Env = append(in.Env, "EQUIVOCAL_HOME="+moved)
	in.expect("SELECT n FROM kept", "1")
}

func TestDataOfAnotherPostgreSQLIsLeftAsItIs(t *testing.T) {
	t.Parallel()
	in := install(t, pgtest.CurrentUser(t), "home")
	in.expect("CREATE TABLE kept AS SELECT 1 AS n", "")
	in.cli("db", "stop").OK()
	versionFile := filepath.Join(in.home, "data", "PG_VERSION")
	version, err := os.ReadFile(versionFile)
	must(t, err)

	must(t, os.WriteFile(versionFile, []byte("14\n"), 0o600))
	in.sql("SELECT").Fails("made by PostgreSQL 14", "export PG_CONFIG="+pgtest.Program(t, "pg_config"))
	must(t, os.WriteFile(versionFile, version, 0o600))
	in.expect("SELECT n FROM kept", "1")
}

func TestHomesOnOnePostgreSQLKeepTheirOwnBuilds(t *testing.T) {
	t.Parallel()
	builds := map[string]installation{}
	for _, name := range []string{"first", "second"} {
		in := install(t, pgtest.CurrentUser(t), "home")
		in.edit("equivocal.control", func(control string) string { return control + "comment = '" + name + "'\n" })
		in.cli("db", "url").OK()
		builds[name] = in
	}
	for name, in := range builds {
		in.expect("SELECT obj_description(oid) FROM pg_extension WHERE extname = 'equivocal'", name)
		const load = "LOAD 'equivocal'; SELECT pg_read_file('/proc/self/maps')"
		if library := in.home + "/extension/equivocal.so"; !strings.Contains(in.sql(load).OK(), library) {
			t.Errorf("the %s server did not load %s", name, library)
		}
	}
}
