package localpg

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"equivocal/fault"
)

// prepareDatabase makes Database hold this build's version of the extension.
func (s startup) prepareDatabase(ctx context.Context) error {
	state, err := s.sql(ctx, "postgres", "SELECT pg_is_in_recovery()",
		"SELECT '>' || coalesce(shobj_description(oid, 'pg_database'), '') "+
			"FROM pg_database WHERE datname = '"+Database+"'")
	if err != nil {
		return err
	}
	isStandby, comment, found := strings.Cut(state, "\n>")
	if isStandby == "t" {
		return nil
	}
	if !found {
		if _, err := s.sql(ctx, "postgres", "CREATE DATABASE "+Database+" TEMPLATE template0"); err != nil {
			return err
		}
	}
	const installedVersion = "SELECT extversion FROM pg_extension WHERE extname = 'equivocal'"
	before, err := s.sql(ctx, Database, "CREATE EXTENSION IF NOT EXISTS equivocal CASCADE", installedVersion)
	if err != nil {
		return err
	}
	version, err := s.sql(ctx, Database, "ALTER EXTENSION equivocal UPDATE", installedVersion)
	if err != nil {
		return s.failedToUpdate(before, err)
	}
	if before != version {
		s.note("updated the extension from %s to %s", before, version)
	}
	return s.checkScript(ctx, version, comment)
}

// failedToUpdate gives the URL, since the commands that would print or open it fail in the same way.
func (s startup) failedToUpdate(from string, cause error) error {
	psql, ok := errors.AsType[*fault.Error](cause)
	if !ok {
		return cause
	}
	failure := fault.New(fault.NotReady, "the private PostgreSQL could not update the extension from %s", from).
		WithHint("the data is untouched; drop any view or function of your own that is in the way, "+
			"and run this command again. To connect meanwhile:\n%s '%s'", s.postgres.Program("psql"), s.URL(Database))
	failure.Detail = psql.Detail
	return failure
}

// checkScript refuses a database that another install script of the same version made, since no
// upgrade script leads from one to the other. The database's comment records the script.
func (s startup) checkScript(ctx context.Context, version, comment string) error {
	script, err := digest([]string{filepath.Join(s.Extension.Scripts, "equivocal--"+version+".sql")})
	if err != nil {
		return err
	}
	recorded, sameVersion := strings.CutPrefix(comment, version+" ")
	if !sameVersion {
		_, err := s.sql(ctx, "postgres", fmt.Sprintf("COMMENT ON DATABASE %s IS '%s %s'", Database, version, script))
		return err
	}
	if recorded != script {
		return fault.New(fault.NotReady,
			"the data in %s is of an unreleased build of %s with other SQL", s.Home, version).
			WithHint("go back to that build, or set EQUIVOCAL_HOME to a new folder; the data is untouched, "+
				"and pg_dump can read it at %s", s.URL(Database))
	}
	return nil
}

// sql runs each command in a transaction of its own, and returns what they print.
func (s startup) sql(ctx context.Context, database string, commands ...string) (string, error) {
	args := []string{"-XqAt", "--set=ON_ERROR_STOP=1", "--dbname", s.URL(database)}
	for _, command := range commands {
		args = append(args, "--command", command)
	}
	return output(s.clientCommand(ctx, "psql", args...))
}
