package server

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
	previousDatabase = Database + "_previous"
)

// prepareDatabase makes Database hold the extension as its scripts now define
// it. The database's comment records which scripts those were.
func (s startup) prepareDatabase(ctx context.Context) error {
	scripts, err := digest(s.Extension.scriptFiles())
	if err != nil {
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
	outdated, err := s.sql(ctx, Database, "SELECT installed_version <> default_version FROM pg_available_extensions WHERE name = 'equivocal'")
	if err != nil {
		return err
	}
	if outdated == "t" {
		s.note("updating the extension")
		_, err := s.sql(ctx, Database, "ALTER EXTENSION equivocal UPDATE; "+record)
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
	if _, err := s.sql(ctx, draftDatabase, "CREATE EXTENSION equivocal CASCADE"); err != nil {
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
	if err := s.copyData(ctx); err != nil {
		failure := fault.New(fault.NotReady, "the data does not fit this build of the extension, and was left as it is").
			WithHint("go back to the earlier build, or set EQUIVOCAL_HOME to a new folder; the data is at %s", s.URL(Database))
		if cause, ok := errors.AsType[*fault.Error](err); ok && ctx.Err() == nil {
			failure.Detail = cause.Detail
			return failure
		}
		return err
	}
	_, err := s.sql(ctx, "postgres",
		"DROP DATABASE IF EXISTS "+previousDatabase+" (FORCE)",
		"SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE datname = '"+Database+"'",
		// A slot cannot follow the data, and left behind it would only hold back the log.
		"SELECT pg_drop_replication_slot(slot_name) FROM pg_replication_slots WHERE database = '"+Database+"'",
		rename(Database, previousDatabase)+rename(draftDatabase, Database)+record)
	return err
}

func (s startup) copyData(ctx context.Context) error {
	folder := s.path(".dump")
	defer os.RemoveAll(folder)
	if err := errors.Join(os.RemoveAll(folder), s.owner.makePrivateFolder(folder)); err != nil {
		return err
	}
	_, err := output(s.owner.command(ctx, s.postgres.Program("pg_dump"),
		"--format=directory", "--compress=0", "--no-sync", "--file", folder, s.URL(Database)))
	if err != nil {
		return err
	}
	_, err = output(s.owner.command(ctx, s.postgres.Program("pg_restore"), "--single-transaction", "--dbname", s.URL(draftDatabase), folder))
	if err != nil {
		return err
	}
	_, err = s.sql(ctx, draftDatabase, "CREATE EXTENSION IF NOT EXISTS equivocal CASCADE", "ANALYZE")
	return err
}

func rename(from, to string) string { return "ALTER DATABASE " + from + " RENAME TO " + to + "; " }

// sql runs each command in a transaction of its own, and returns what they print.
func (s startup) sql(ctx context.Context, database string, commands ...string) (string, error) {
	args := []string{"-XqAt", "--set=ON_ERROR_STOP=1", "--dbname", s.URL(database)}
	for _, command := range commands {
		args = append(args, "--command", command)
	}
	return output(s.owner.command(ctx, s.postgres.Program("psql"), args...))
}
