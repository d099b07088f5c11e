package localpg

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"equivocal/fault"
)

// The PostgreSQL that the extension was compiled against: its folder of programs
// and its major version. The Makefile sets them.
var builtFor, builtForMajor string

// Postgres is an installation of PostgreSQL, as pg_config describes it.
type Postgres struct {
	Programs  string
	Libraries string
	Scripts   string // control files and scripts of extensions
	Major     string
}

// FindPostgres asks the given pg_config. With none given it asks $PG_CONFIG, or
// the one that this program was built for, or the one on the path.
func FindPostgres(ctx context.Context, pgConfig string) (Postgres, error) {
	pgConfig = cmp.Or(pgConfig, os.Getenv("PG_CONFIG"))
	if own := filepath.Join(builtFor, "pg_config"); pgConfig == "" && builtFor != "" && exists(own) {
		pgConfig = own
	}
	pgConfig = cmp.Or(pgConfig, "pg_config")
	notFound := fault.New(fault.NotReady, "cannot find PostgreSQL through %q", pgConfig).
		WithHint("install PostgreSQL, set PG_CONFIG to its pg_config, or name a server with --db")
	ask := exec.CommandContext(ctx, pgConfig, "--bindir", "--pkglibdir", "--sharedir", "--version")
	answer, err := output(ask)
	lines := strings.Split(answer, "\n")
	if err != nil || len(lines) != 4 {
		return Postgres{}, notFound
	}
	var major int
	if _, err := fmt.Sscanf(lines[3], "PostgreSQL %d", &major); err != nil {
		return Postgres{}, notFound
	}
	if builtForMajor != "" && builtForMajor != strconv.Itoa(major) {
		return Postgres{}, fault.New(fault.NotReady, "the extension was built for PostgreSQL %s, and %s is of %d",
			builtForMajor, pgConfig, major).
			WithHint("install PostgreSQL %s, or build again with this PG_CONFIG", builtForMajor)
	}
	return Postgres{lines[0], lines[1], filepath.Join(lines[2], "extension"), strconv.Itoa(major)}, nil
}

// Program is the path of one of PostgreSQL's programs, such as psql.
func (p Postgres) Program(name string) string { return filepath.Join(p.Programs, name) }

// output runs a program. If it fails, what it said is the error's detail.
func output(command *exec.Cmd) (string, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	answer, err := command.Output()
	if err != nil {
		failure := fault.New(fault.NotReady, "%s failed: %v", filepath.Base(command.Path), err)
		failure.Detail = strings.TrimSpace(complaints.String())
		return "", failure
	}
	return strings.TrimSpace(string(answer)), nil
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}
