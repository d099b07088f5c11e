package client

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/internal/hint"
)

// Install creates or updates the extension in a database, and returns its version. It needs a superuser.
func Install(ctx context.Context, url string) (version string, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, "create extension if not exists equivocal cascade; alter extension equivocal update")
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok && refusal.Routine == "parse_extension_control_file" {
		refusal.Hint = "on the server's machine, " +
			hint.Either("install the extension's files", "run: sudo equivocal db install")
	}
	if err == nil {
		err = conn.QueryRow(ctx, "select extversion from pg_catalog.pg_extension where extname = 'equivocal'").Scan(&version)
	}
	return version, Explain(ctx, err)
}
