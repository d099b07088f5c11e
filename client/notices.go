package client

import (
	"context"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgxpool"
)

type listenerKey struct{}

const listenerData = "equivocal notices"

// WithNotices returns a context whose calls hand the server's notices to listen, such as that
// a part of a starter was left out. It works with a Client from Connect.
func WithNotices(ctx context.Context, listen func(notice string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listen)
}

// forwardNotices gives each connection the listener of the call that takes it.
func forwardNotices(config *pgxpool.Config) {
	config.PrepareConn = func(ctx context.Context, conn *pgx.Conn) (bool, error) {
		conn.PgConn().CustomData()[listenerData] = ctx.Value(listenerKey{})
		return true, nil
	}
	config.ConnConfig.OnNotice = func(conn *pgconn.PgConn, notice *pgconn.Notice) {
		if listen, ok := conn.CustomData()[listenerData].(func(string)); ok {
			listen(notice.Message)
		}
	}
}
