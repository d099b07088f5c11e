package server

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/fault"
)

const (
	createExtension  = "CREATE EXTENSION IF NOT EXISTS equivocal CASCADE"
	updateExtension  = "ALTER EXTENSION equivocal UPDATE"
	installedVersion = "SELECT extversion FROM pg_catalog.pg_extension WHERE extname = 'equivocal'"
)

// CreateExtension creates or updates the extension in any database, and returns its version.
func CreateExtension(ctx context.Context, url string) (version string, err error) {
	conn, err := pgx.Connect(ctx, url)
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	_, err = conn.Exec(ctx, createExtension+"; "+updateExtension)
	if refusal, ok := errors.AsType[*pgconn.PgError](err); ok {
		failure := &fault.Error{Code: fault.Code(refusal.Code), Message: refusal.Message, Detail: refusal.Detail, Hint: refusal.Hint}
		if refusal.Routine == "parse_extension_control_file" {
			failure.Hint = "on the server's machine, run: sudo equivocal db install"
		}
		return "", failure
	} else if err != nil {
		return "", err
	}
	err = conn.QueryRow(ctx, installedVersion).Scan(&version)
	return version, err
}
