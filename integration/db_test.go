package integration

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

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

func TestDBInstallCopiesTheFiles(t *testing.T) {
	target := t.TempDir()
	install := func(version string) pgtest.Result {
		script := fmt.Sprintf("#!/bin/sh\nprintf '%%s\\n' %[1]s/bin %[1]s/lib %[1]s/share %q\n", target, version)
		pgConfig := pgtest.WriteFile(t, "pg_config", script)
		pgtest.Run(t, exec.Command("chmod", "+x", pgConfig)).OK()
		return pgtest.Run(t, exec.Command(pgtest.Binary(t), "db", "install", "--pg-config", pgConfig))
	}
	install("PostgreSQL 11.2").Fails("was built for PostgreSQL")
	install(pgtest.Run(t, exec.Command(pgtest.Program(t, "pg_config"), "--version")).OK()).OK()
	for _, file := range []string{"lib/equivocal.so", "lib/equivocal_go.so", "share/extension/equivocal.control"} {
		built := filepath.Join(pgtest.Root(), "build/extension", filepath.Base(file))
		pgtest.Run(t, exec.Command("cmp", built, filepath.Join(target, file))).OK()
	}
}

func TestInterruptStopsTheCommandAndItsStatement(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.For(t).Exec("BEGIN; LOCK equivocal.datasets")
	awaitBlocked := func(want bool) {
		const blocked = "SELECT count(*) > 0 FROM pg_stat_activity WHERE datname = current_database() AND wait_event_type = 'Lock'"
		for deadline := time.Now().Add(time.Minute); pgtest.Value[bool](db, blocked) != want; time.Sleep(5 * time.Millisecond) {
			if time.Now().After(deadline) {
				t.Fatalf("a statement is blocked: %v", !want)
			}
		}
	}
	command := db.Command("datasets")
	if err := command.Start(); err != nil {
		t.Fatal(err)
	}
	awaitBlocked(true)
	if err := command.Process.Signal(os.Interrupt); err != nil {
		t.Fatal(err)
	}
	if err := command.Wait(); command.ProcessState.ExitCode() != 130 {
		t.Errorf("the command ended with %v", err)
	}
	awaitBlocked(false)
}

func TestShellsCompleteDatasets(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec("INSERT INTO equivocal.datasets (dataset) VALUES ('roads')")
	if got := db.CLI("__complete", "find", "").OK(); !strings.HasPrefix(got, "roads\n") {
		t.Errorf("got %q", got)
	}
}
