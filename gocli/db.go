package main

import (
	"context"
	"errors"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/localpg"
)

func dbCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:   "db COMMAND",
		Short: "Manage the private PostgreSQL, or install the extension in another",
	}, dbURLCommand(a), dbStopCommand(a), dbInstallCommand(a))
}

func dbURLCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "url",
		Short:   "Print the database's URL, starting the private server if need be",
		Example: `  pg_dump "$(equivocal db url)" > backup.sql`,
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			url, err := a.readyURL(command.Context())
			if err == nil {
				_, err = fmt.Fprintln(a.stdout, url)
			}
			return err
		},
	}
}

func dbStopCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "stop",
		Short: "Stop the private server; its data stays",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if a.db != "" {
				return fault.New(fault.BadValue, "only the private server can be stopped").WithHint("leave out --db")
			}
			private, err := a.privateServer()
			if err != nil {
				return err
			}
			switch wasRunning, err := private.Stop(command.Context()); {
			case err != nil:
				return err
			case wasRunning:
				a.note("stopped the private PostgreSQL in %s", private.Home)
			default:
				a.note("no private PostgreSQL is running in %s", private.Home)
			}
			return nil
		},
	}
}

func dbInstallCommand(a *app) *cobra.Command {
	var pgConfig string
	command := &cobra.Command{
		Use:   "install",
		Short: "Install the extension in another PostgreSQL",
		Long: `Without --db, copies the extension's files into the PostgreSQL on this machine.
With --db, creates or updates the extension in that database, whose server must have the files.`,
		Example: "  sudo equivocal db install\n  equivocal db install --db postgresql://postgres@localhost/tracks",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			if url := a.namedDatabase(); url != "" && pgConfig == "" {
				return a.createExtension(command.Context(), url)
			}
			return a.installFiles(command.Context(), pgConfig)
		},
	}
	command.Flags().StringVar(&pgConfig, "pg-config", "", "copy the files into the PostgreSQL that this `PROGRAM` describes")
	return command
}

func (a *app) installFiles(ctx context.Context, pgConfig string) error {
	postgres, err := localpg.FindPostgres(ctx, pgConfig)
	if err != nil {
		return err
	}
	extension, err := localpg.FindExtension(ctx)
	if err != nil {
		return err
	}
	err = extension.CopyTo(localpg.Extension{Libraries: postgres.Libraries, Scripts: postgres.Scripts})
	if errors.Is(err, os.ErrPermission) {
		return fault.New(fault.Denied, "cannot write to %s and %s", postgres.Libraries, postgres.Scripts).WithHint("run this with sudo")
	} else if err != nil {
		return err
	}
	a.note("installed the extension in %s and %s\nnext: equivocal db install --db URL", postgres.Libraries, postgres.Scripts)
	return nil
}

func (a *app) createExtension(ctx context.Context, url string) error {
	installed, err := client.Install(ctx, url)
	if err == nil {
		a.note("the database has equivocal %s", installed)
	}
	return err
}
