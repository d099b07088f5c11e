package localpg

import (
	"context"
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
	versions, err := s.sql(ctx, Database,
		"CREATE EXTENSION IF NOT EXISTS equivocal CASCADE", installedVersion,
		"ALTER EXTENSION equivocal UPDATE", installedVersion)
	if err != nil {
		return err
	}
	before, version, _ := strings.Cut(versions, "\n")
	if before != version {
		s.note("updated the extension from %s to %s", before, version)
	}
	return s.checkScript(ctx, version, comment)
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
