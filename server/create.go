package server

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
)

// CreateExtension creates or updates the extension in any database, and returns its version.
func CreateExtension(ctx context.Context, url string) (version string, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	err = conn.QueryRow(ctx, "SELECT default_version FROM pg_catalog.pg_available_extensions WHERE name = 'equivocal'").Scan(&version)
	if errors.Is(err, pgx.ErrNoRows) {
		return "", fault.New(fault.NotReady, "the server does not have the extension's files").
			WithHint("on the server's machine, run: sudo equivocal db install")
	} else if err != nil {
		return "", err
	}
	_, err = conn.Exec(ctx, "CREATE EXTENSION IF NOT EXISTS equivocal CASCADE; ALTER EXTENSION equivocal UPDATE")
	return version, err
}
