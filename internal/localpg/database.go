package localpg

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"equivocal/fault"
)

const (
	draftDatabase    = Database + "_draft"
	asideDatabase    = Database + "_reloading"
	previousDatabase = Database + "_previous"

	createExtension  = "CREATE EXTENSION IF NOT EXISTS equivocal CASCADE"
	installedVersion = "SELECT extversion FROM pg_extension WHERE extname = 'equivocal'"
)

// prepareDatabase makes Database hold the extension as its scripts now define
// it. The database's comment records which scripts those were.
func (s startup) prepareDatabase(ctx context.Context) error {
	scripts, err := digest(s.Extension.scriptFiles())
	if err != nil {
		return err
	}
	if err := s.putBack(ctx); err != nil {
		return err
	}
	state, err := s.sql(ctx, "postgres", "SELECT pg_is_in_recovery()",
		"SELECT coalesce(shobj_description(oid, 'pg_database'), 'unknown') FROM pg_database WHERE datname = '"+Database+"'")
	if err != nil {
		return err
	}
	isStandby, madeBy, _ := strings.Cut(state, "\n")
	if isStandby == "t" || madeBy == scripts {
		return nil
	}
	record := fmt.Sprintf("COMMENT ON DATABASE %s IS '%s'", Database, scripts)
	if madeBy == "" {
		return s.createDatabase(ctx, record)
	}
	versions, err := s.sql(ctx, Database, createExtension, installedVersion, "ALTER EXTENSION equivocal UPDATE", installedVersion)
	if err != nil {
		return err
	}
	if before, after, _ := strings.Cut(versions, "\n"); before != after {
		s.note("updated the extension from %s to %s", before, after)
		_, err := s.sql(ctx, Database, record)
		return err
	}
	return s.reloadDatabase(ctx, record)
}

func (s startup) createDraft(ctx context.Context) error {
	_, err := s.sql(ctx, "postgres", "DROP DATABASE IF EXISTS "+draftDatabase+" (FORCE)", "CREATE DATABASE "+draftDatabase+" TEMPLATE template0")
	return err
}

func (s startup) createDatabase(ctx context.Context, record string) error {
	if err := s.createDraft(ctx); err != nil {
		return err
	}
	if _, err := s.sql(ctx, draftDatabase, createExtension); err != nil {
		return err
	}
	_, err := s.sql(ctx, "postgres", rename(draftDatabase, Database)+record)
	return err
}

// reloadDatabase is for scripts that changed under the same version, which no
// upgrade script covers. The data goes through pg_dump into a new database, and
// the old one is kept until the next time.
func (s startup) reloadDatabase(ctx context.Context, record string) error {
	s.note("the extension's SQL has changed: reloading the data, and keeping the old database as %s", previousDatabase)
	if err := s.createDraft(ctx); err != nil {
		return err
	}
	// Under another name it takes no writes that the dump would miss.
	if _, err := s.sql(ctx, "postgres", rename(Database, asideDatabase)); err != nil {
		return err
	}
	if err := s.copyData(ctx); err != nil {
		if failure := s.putBack(context.WithoutCancel(ctx)); failure != nil {
			return failure
		}
		failure := fault.New(fault.NotReady, "the data could not be moved to this build of the extension, and was left as it is").
			WithHint("go back to the earlier build, or set EQUIVOCAL_HOME to a new folder; the data is at %s", s.URL(Database))
		failure.Detail = err.Error()
		if cause, ok := errors.AsType[*fault.Error](err); ok {
			failure.Detail = cause.Detail
		}
		return failure
	}
	_, err := s.sql(ctx, "postgres",
		"DROP DATABASE IF EXISTS "+previousDatabase+" (FORCE)",
		// A slot cannot follow the data, and left behind it would only hold back the log.
		"SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = '"+asideDatabase+"'",
		rename(asideDatabase, previousDatabase)+rename(draftDatabase, Database)+record)
	return err
}

// putBack undoes a reload that failed or was killed.
func (s startup) putBack(ctx context.Context) error {
	found, err := s.sql(ctx, "postgres", "SELECT datname FROM pg_database WHERE datname = '"+asideDatabase+"'")
	if found != "" {
		_, err = s.sql(ctx, "postgres", rename(asideDatabase, Database))
	}
	return err
}

func (s startup) copyData(ctx context.Context) error {
	folder := s.path(".dump")
	defer os.RemoveAll(folder)
	if err := os.RemoveAll(folder); err != nil {
		return err
	}
	_, err := output(s.clientCommand(ctx, "pg_dump",
		"--format=directory", "--compress=0", "--no-sync", "--file", folder, s.URL(asideDatabase)))
	if err != nil {
		return err
	}
	_, err = output(s.clientCommand(ctx, "pg_restore", "--single-transaction", "--dbname", s.URL(draftDatabase), folder))
	if err != nil {
		return err
	}
	_, err = s.sql(ctx, draftDatabase, createExtension, "ANALYZE")
	return err
}

// rename is the SQL that ends a database's sessions and renames it.
func rename(from, to string) string {
	return fmt.Sprintf("SELECT pg_terminate_backend(pid) FROM pg_stat_activity WHERE datname = '%s'; ALTER DATABASE %[1]s RENAME TO %s; ", from, to)
}

// sql runs each command in a transaction of its own, and returns what they print.
func (s startup) sql(ctx context.Context, database string, commands ...string) (string, error) {
	args := []string{"-XqAt", "--set=ON_ERROR_STOP=1", "--dbname", s.URL(database)}
	for _, command := range commands {
		args = append(args, "--command", command)
	}
	return output(s.clientCommand(ctx, "psql", args...))
}
