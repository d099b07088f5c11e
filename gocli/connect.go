package main

import (
	"context"

	"github.com/spf13/cobra"

	"equivocal/client"
)

// connect opens the database until the command ends.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	url, err := a.databaseURL(ctx)
	if err != nil {
		return nil, err
	}
	db, err := client.Connect(ctx, url)
	if err == nil {
		a.onExit(db.Close)
	}
	return db, err
}

// showNotices notes each of the server's notices once.
func (a *app) showNotices(ctx context.Context) context.Context {
	seen := map[string]bool{}
	return client.WithNotices(ctx, func(notice string) {
		if !seen[notice] {
			a.note("note: %s", notice)
		}
		seen[notice] = true
	})
}

// connected makes the RunE of a command that starts by opening the database.
func (a *app) connected(run func(ctx context.Context, db *client.Client, args []string) error) func(*cobra.Command, []string) error {
	return func(command *cobra.Command, args []string) error {
		db, err := a.connect(command.Context())
		if err != nil {
			return err
		}
		return run(command.Context(), db, args)
	}
}
