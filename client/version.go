package client

import (
	"context"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// Version is that of this driver, and of the extension that it works with.
const Version = "0.2.0"

// checkVersion refuses a database that lacks the extension, or has another version of it.
func (c *Client) checkVersion(ctx context.Context, database string) error {
	installed, err := value[string](ctx, c,
		"select coalesce((select extversion from pg_catalog.pg_extension where extname = 'equivocal'), '')")
	if err != nil {
		return err
	}
	switch installed {
	case Version:
		return nil
	case "":
		return fault.New(fault.NotReady, "database %q does not have the equivocal extension", database).
			WithHint("run: %s", hint.Either("CREATE EXTENSION equivocal", "equivocal db install --db URL"))
	}
	return fault.New(fault.NotReady, "database %q has equivocal %s, but this program is for %s",
		database, installed, Version).
		WithHint("use a program for %s, or install the files of %s on the server and run: %s",
			installed, Version, hint.Update())
}
