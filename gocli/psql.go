package main

import (
	neturl "net/url"
	"os"
	"os/exec"
	"regexp"
	"strings"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"equivocal/fault"
	"equivocal/internal/localpg"
)

func psqlCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:                "psql [PSQL OPTION...]",
		Short:              "Open psql on the database, with equivocal on its search path",
		Long:               "Opens psql on the database, with equivocal on its search path. Every option but --db goes to psql.",
		Example:            "  equivocal psql\n  equivocal psql -c \"SELECT * FROM find('roads', 'Near(a, b)')\"",
		DisableFlagParsing: true,
		RunE: func(command *cobra.Command, args []string) error {
			args = a.takeDatabaseFlag(args)
			if len(args) == 1 && args[0] == "--help" {
				return command.Help()
			}
			url, err := a.readyURL(command.Context())
			if err != nil {
				return err
			}
			psql, err := exec.LookPath("psql")
			if postgres, missing := localpg.FindPostgres(command.Context(), ""); missing == nil {
				psql, err = exec.LookPath(postgres.Program("psql"))
			}
			if err != nil {
				return fault.New(fault.NotReady, "psql is not installed").WithHint("on Debian it is in the package postgresql-client")
			}
			// The extension's schema comes last, so that new tables do not go into it.
			if err := os.Setenv("PGOPTIONS", `-c search_path="$user",public,equivocal `+os.Getenv("PGOPTIONS")); err != nil {
				return err
			}
			if url, err = hidePassword(url); err != nil {
				return err
			}
			return become(psql, append([]string{"--dbname", url}, args...))
		},
	}
}

// Where a password may be, other than after a URL's user.
var (
	passwordInQuery   = regexp.MustCompile(`([?&])password=[^&]*(?:&|$)`)
	passwordByKeyword = regexp.MustCompile(`(^|\s)password\s*=\s*(?:'(?:\\.|[^'\\])*'|(?:\\.|\S)*)`)
)

// hidePassword moves a database's password to the environment, because other users can read psql's arguments.
func hidePassword(database string) (string, error) {
	bare := passwordByKeyword.ReplaceAllString(database, "$1")
	if parsed, err := neturl.Parse(database); err == nil && parsed.Scheme != "" {
		bare = database
		if _, ok := parsed.User.Password(); ok {
			parsed.User = neturl.User(parsed.User.Username())
			bare = parsed.String()
		}
		bare = strings.TrimRight(passwordInQuery.ReplaceAllString(bare, "$1"), "?&")
	}
	if bare == database {
		return database, nil
	}
	config, err := pgconn.ParseConfig(database)
	if err != nil {
		return "", err
	}
	return bare, os.Setenv("PGPASSWORD", config.Password)
}

// takeDatabaseFlag reads --db and returns the other arguments, which are psql's.
func (a *app) takeDatabaseFlag(args []string) (rest []string) {
	for i := 0; i < len(args); i++ {
		if url, ok := strings.CutPrefix(args[i], "--db="); ok {
			a.db = url
		} else if args[i] == "--db" && i+1 < len(args) {
			i++
			a.db = args[i]
		} else if args[i] != "--" {
			rest = append(rest, args[i])
		}
	}
	return rest
}
