package integration

import (
	"testing"

	"equivocal/integration/pgtest"
)

func TestDBInstallCreatesTheExtension(t *testing.T) {
	db := pgtest.SharedServer(t).NewEmptyDatabase(t)
	db.CLI("db", "install").OK()
	db.CLI("db", "install").OK()
	version := pgtest.Value[string](db, "SELECT extversion FROM pg_extension WHERE extname = 'equivocal'")
	if got := db.CLI("--version").OK(); got != "equivocal "+version {
		t.Errorf("the CLI says %q, and the extension is %s", got, version)
	}
	if got := db.CLI("db", "url").OK(); got != db.URL {
		t.Errorf("db url: %s, want %s", got, db.URL)
	}
}

func TestPsqlSeesTheExtensionAndCreatesElsewhere(t *testing.T) {
	db, other := pgtest.NewDatabase(t), pgtest.NewDatabase(t)
	got := db.CLI("--db", other.URL, "psql", "-XAt", "-c", "SELECT current_database(), current_schemas(false)").OK()
	if want := other.Name + "|{public,equivocal}"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	db.Psql("SELECT 1/0").Fails("division by zero")
}
