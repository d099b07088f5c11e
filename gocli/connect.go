package main

import (
	"context"
	"errors"
	"time"

	"github.com/jackc/pgx/v5/pgconn"
	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
)

// connect opens the database until the command ends.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	var db *client.Client
	_, err := a.afterCrash(ctx, func(url string) (err error) {
		db, err = client.Connect(ctx, url)
		return err
	})
	if err != nil {
		return nil, err
	}
	a.onExit(db.Close)
	return db, nil
}

// readyURL is databaseURL for a command that hands the connecting to something else.
func (a *app) readyURL(ctx context.Context) (string, error) {
	if url := a.namedDatabase(); url != "" {
		return url, nil
	}
	return a.afterCrash(ctx, func(url string) error {
		conn, err := pgconn.Connect(ctx, url)
		if err != nil {
			return client.Explain(ctx, err)
		}
		return conn.Close(ctx)
	})
}

// afterCrash connects to the database's URL, which it returns. A private server that is dying still
// looks alive, and then drops the connection without a word, so it is started again.
func (a *app) afterCrash(ctx context.Context, connect func(url string) error) (string, error) {
	for triesLeft := 2; ; triesLeft-- {
		url, err := a.databaseURL(ctx)
		if err != nil {
			return "", err
		}
		err = a.afterRecovery(ctx, func() error { return connect(url) })
		_, dropped := errors.AsType[*pgconn.ConnectError](err)
		if !dropped || a.namedDatabase() != "" || triesLeft == 0 {
			return url, err
		}
	}
}

// afterRecovery tries to connect again for as long as the server is starting, or recovering from a crash.
func (a *app) afterRecovery(ctx context.Context, connect func() error) error {
	const cannotConnectNow, patience = "57P03", 10 * time.Minute
	for deadline, first := time.Now().Add(patience), true; ; first = false {
		err := connect()
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok || refusal.Code != cannotConnectNow || time.Now().After(deadline) {
			return err
		}
		if first {
			a.note("waiting: %s", refusal.Message)
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(50 * time.Millisecond):
		}
	}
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
