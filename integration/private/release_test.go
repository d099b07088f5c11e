package private

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// released is a version whose install script and data are kept, as its own build wrote them.
const released = "0.1.0"

func releasedFile(name string) string {
	return filepath.Join(pgtest.Root(), "integration/testdata/versions", released, name)
}

// siteFile is a file of the released database that has every kind of stored thing. Its make.sh says what is in it.
func siteFile(name string) string { return releasedFile("site/" + name) }

// installWithReleased is an installation whose server can also create the released version.
func installWithReleased(t *testing.T) installation {
	t.Helper()
	in := install(t, pgtest.CurrentUser(t), "home")
	in.Env = append(in.Env, "PGTZ=UTC")
	script, err := os.ReadFile(releasedFile("install.sql"))
	must(t, err)
	must(t, os.WriteFile(filepath.Join(in.extension, "equivocal--"+released+".sql"), script, 0o644))
	return in
}

// database is one database of an installation's server.
type database struct {
	in  installation
	url string
}

// main is the database that the private server makes.
func (in installation) main() database { return database{in, in.cli("db", "url").OK()} }

// sibling makes an empty database on the same server.
func (d database) sibling(name string) database {
	d.sql("CREATE DATABASE " + name + " TEMPLATE template0").OK()
	return database{d.in, strings.Replace(d.url, "/equivocal?", "/"+name+"?", 1)}
}

// releasedSibling makes a database that has the released version.
func (d database) releasedSibling(name string) database {
	made := d.sibling(name)
	made.sql("CREATE EXTENSION equivocal VERSION '" + released + "'").OK()
	return made
}

func (d database) cli(args ...string) pgtest.Result {
	return d.in.cli(append([]string{"--db", d.url}, args...)...)
}

func (d database) psql(args ...string) pgtest.Result {
	return d.cli(append([]string{"psql", "-XqAt", "--set=ON_ERROR_STOP=1"}, args...)...)
}

func (d database) sql(sql string) pgtest.Result { return d.psql("-c", sql) }

func (d database) expect(sql, want string) {
	d.in.t.Helper()
	if got := d.sql(sql).OK(); got != want {
		d.in.t.Errorf("%s: %q, want %q", sql, got, want)
	}
}

func (d database) run(siteFiles ...string) {
	d.in.t.Helper()
	for _, name := range siteFiles {
		d.psql("-f", siteFile(name)).OK()
	}
}

// restoreSite restores the dumps of the site into the database and its shard, and points one at the other.
// The released dump has no policies, so they come from a script.
func (d database) restoreSite(shard database) {
	d.in.t.Helper()
	d.run("roles.sql")
	for dump, into := range map[string]database{"coordinator.sql": d, "shard.sql": shard} {
		text, err := os.ReadFile(siteFile(dump))
		must(d.in.t, err)
		// A database that has the extension has its schema.
		script := strings.Replace(string(text), "CREATE SCHEMA equivocal;", "CREATE SCHEMA IF NOT EXISTS equivocal;", 1)
		into.psql("-f", pgtest.WriteFile(d.in.t, dump, script)).OK()
	}
	d.run("policies.sql")
	d.sql(`SELECT add_shard('north', jsonb_build_object(
		'host', current_setting('unix_socket_directories'), 'dbname', 'north'), replace => true)`).OK()
}

// A dump has no watch. This makes the released one's stored rows those of a watch that stopped here:
// only what names this cluster changes.
const resumeWatch = `
	SELECT regexp_replace(slot, '\d+', (SELECT oid::text FROM pg_database WHERE datname = current_database())) AS slot,
		slot AS old_slot, CASE WHEN current_setting('server_version_num')::integer >= 180000
			THEN 'WITH (publish_generated_columns = stored)' ELSE '' END AS this_servers_options FROM watches \gset
	DROP PUBLICATION :old_slot;
	CREATE PUBLICATION :slot FOR TABLE boxes :this_servers_options;
	SELECT lsn FROM pg_create_logical_replication_slot(:'slot', 'pgoutput') \gset
	UPDATE watches SET slot = :'slot', position = :'lsn', copied = replace(copied::text,
		(copied #> '{definition,oid}')::text, to_jsonb('boxes'::regclass::oid::text)::text)::jsonb;`

// buildSite makes two databases of the released version into the site, as if they had always been it.
func (d database) buildSite(shard database) {
	d.in.t.Helper()
	d.restoreSite(shard)
	shard.sql("UPDATE parts SET coordinator = '" + d.sql("SELECT this_database()").OK() + "'").OK()
	d.run("watch.sql")
	d.psql("-f", pgtest.WriteFile(d.in.t, "resume.sql", resumeWatch)).OK()
}

// wantAnswers runs one of the site's files of questions, and compares with what the release answered.
func (d database) wantAnswers(questions string) {
	d.in.t.Helper()
	want, err := os.ReadFile(siteFile(questions + ".out"))
	must(d.in.t, err)
	got := d.psql("--echo-queries", "-f", siteFile(questions+".sql")).OK()
	wantSameLines(d.in.t, questions+".sql", got, strings.TrimSpace(string(want)))
}

func wantSameLines(t *testing.T, what, got, want string) {
	t.Helper()
	if got != want {
		// diff exits with 1 when it has something to say.
		differences, _ := pgtest.CurrentUser(t).
			Command("diff", "-U1", pgtest.WriteFile(t, "want", want+"\n"), pgtest.WriteFile(t, "got", got+"\n")).Output()
		t.Errorf("%s:\n%s", what, differences)
	}
}
