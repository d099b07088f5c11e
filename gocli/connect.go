package main

import (
	"context"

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
