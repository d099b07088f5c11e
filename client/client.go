// Package client is the Go driver for the equivocal extension.
//
// Connect to a database that has the extension, Import tracks into a dataset,
// and Find events in it. Every method but Import is one call of a SQL function;
// use Pool for SQL of your own. What the server refuses comes back as a
// *fault.Error with its SQLSTATE, hint and position.
package client

import (
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"
	"github.com/jackc/pgx/v5/pgconn/ctxwatch"
	"github.com/jackc/pgx/v5/pgxpool"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// cancelGrace is how long the server has to act on a cancel before the connection is dropped.
const cancelGrace = 2 * time.Second

// Client is a pool of connections to one database. It is safe for concurrent use.
type Client struct{ pool *pgxpool.Pool }

// Connect opens a database by URL or connection string, and checks that it has the extension in this Version.
func Connect(ctx context.Context, url string) (*Client, error) {
	config, err := pgxpool.ParseConfig(url)
	if err != nil {
		return nil, err
	}
	config.ConnConfig.RuntimeParams["client_encoding"] = "UTF8"
	// Cancelling, rather than hanging up, stops the work and keeps the backend with its segments in memory.
	config.ConnConfig.BuildContextWatcherHandler = func(conn *pgconn.PgConn) ctxwatch.Handler {
		return &pgconn.CancelRequestContextWatcherHandler{Conn: conn, DeadlineDelay: cancelGrace}
	}
	config.AfterConnect = putCatalogFirst
	if hint.CLI() {
		// Here, it also reaches the connections that are made from the pool's settings, such as a watch's.
		config.ConnConfig.AfterConnect = func(ctx context.Context, conn *pgconn.PgConn) error {
			return conn.Exec(ctx, "set equivocal.hints = cli").Close()
		}
	}
	forwardNotices(config)
	pool, err := pgxpool.NewWithConfig(ctx, config)
	if err != nil {
		return nil, err
	}
	c := New(pool)
	if err := c.checkVersion(ctx, config.ConnConfig.Database); err != nil {
		pool.Close()
		return nil, err
	}
	return c, nil
}

// putCatalogFirst keeps a schema on the search path from replacing the operators and functions
// in the driver's statements. Where pg_catalog is not named, it comes first.
func putCatalogFirst(ctx context.Context, conn *pgx.Conn) error {
	_, err := conn.Exec(ctx, `select pg_catalog.set_config('search_path', pg_catalog.string_agg(pg_catalog.quote_ident(s::pg_catalog.text), ', '), false)
		from pg_catalog.unnest(pg_catalog.current_schemas(false)) s where s operator(pg_catalog.<>) 'pg_catalog'
		having pg_catalog.array_position(pg_catalog.current_schemas(false), 'pg_catalog') operator(pg_catalog.>) 1`)
	return err
}

// New uses a pool that the caller made. Unlike Connect, it does not check the extension's version.
func New(pool *pgxpool.Pool) *Client { return &Client{pool} }

// Pool returns the connections, for SQL of your own.
func (c *Client) Pool() *pgxpool.Pool { return c.pool }

// Close closes the pool.
func (c *Client) Close() { c.pool.Close() }

// Explain turns an error from the server into a *fault.Error, or into the
// context's error if that ended the statement. Others, and nil, pass through.
func Explain(ctx context.Context, err error) error {
	const queryCanceled, noSuchSchema = "57014", "3F000"
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		return err
	}
	if refusal.Code == queryCanceled && ctx.Err() != nil {
		return ctx.Err()
	}
	// Only a Client from New gets this far with a database of 0.1.0.
	if refusal.Code == noSuchSchema && strings.Contains(refusal.Message, "equivocal_internal") {
		return fault.New(fault.NotReady, "the database does not have equivocal %s", Version).
			WithHint("install its files on the server, and run: %s", hint.Update())
	}
	if failure := shardFailure(refusal); failure != nil {
		return failure
	}
	return &fault.Error{
		Code: fault.Code(refusal.Code), Message: refusal.Message, Detail: refusal.Detail, Hint: refusal.Hint,
		Source: refusal.InternalQuery, Position: int(refusal.InternalPosition),
	}
}

func (c *Client) exec(ctx context.Context, sql string, args ...any) error {
	_, err := c.pool.Exec(ctx, sql, args...)
	return Explain(ctx, err)
}

// value runs a statement that gives one row of one column.
func value[T any](ctx context.Context, c *Client, sql string, args ...any) (T, error) {
	return one(ctx, c, pgx.RowTo[T], sql, args...)
}

// one is collect for a statement that gives one row.
func one[T any](ctx context.Context, c *Client, read pgx.RowToFunc[T], sql string, args ...any) (T, error) {
	rows, _ := c.pool.Query(ctx, sql, args...) // CollectExactlyOneRow reports its error
	result, err := pgx.CollectExactlyOneRow(rows, read)
	return result, Explain(ctx, err)
}

// collect runs a statement and reads each row with a function such as pgx.RowTo or pgx.RowToStructByPos.
func collect[T any](ctx context.Context, c *Client, read pgx.RowToFunc[T], sql string, args ...any) ([]T, error) {
	const pageRows = 512                       // one slice that grew would be copied five times over
	rows, _ := c.pool.Query(ctx, sql, args...) // Err reports its error
	defer rows.Close()
	var pages [][]T
	page := []T{}
	for rows.Next() {
		if len(page) == pageRows {
			pages, page = append(pages, page), make([]T, 0, pageRows)
		}
		result, err := read(rows)
		if err != nil {
			return nil, Explain(ctx, err)
		}
		page = append(page, result)
	}
	if err := rows.Err(); err != nil {
		return nil, Explain(ctx, err)
	}
	if pages == nil {
		return page, nil
	}
	return slices.Concat(append(pages, page)...), nil
}
