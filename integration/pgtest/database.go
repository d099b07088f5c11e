package pgtest

import (
	"context"
	"errors"
	"net/url"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgconn"

	"equivocal/internal/localpg"
)

// Database is one test's database. Its methods fail that test on an unexpected error.
type Database struct {
	Name   string
	URL    string // as a superuser
	Server *Server
	t      testing.TB
	conn   *pgx.Conn
}

// NewDatabase makes a database with the extension on the shared server.
func NewDatabase(t testing.TB) *Database {
	t.Helper()
	return SharedServer(t).NewDatabase(t)
}

// ExampleURL is NewDatabase for examples and for fixtures that outlive one test. It panics on failure.
func ExampleURL() string {
	s, err := sharedServer()
	if err != nil {
		panic(err)
	}
	name, err := s.createDatabase(context.Background(), localpg.Database)
	if err != nil {
		panic(err)
	}
	return s.host.url(name)
}

func (s *Server) open(t testing.TB, name string) *Database {
	return &Database{Name: name, URL: s.host.url(name), Server: s, t: t}
}

// On is the same database on a standby.
func (d *Database) On(standby *Server) *Database { return standby.open(d.t, d.Name) }

// For is the same database for a subtest, with a session of its own.
func (d *Database) For(t testing.TB) *Database {
	return &Database{Name: d.Name, URL: d.URL, Server: d.Server, t: t}
}

// As is the same database for another role, which it creates. Roles belong to
// the whole server, so the role is named after the database: d.Name + "_" + suffix.
func (d *Database) As(suffix string) (db *Database, role string) {
	d.t.Helper()
	role = d.Name + "_" + suffix
	password := d.Server.Address().Password
	d.Exec("CREATE ROLE " + role + " LOGIN PASSWORD NULL")
	if password != "" {
		d.Exec("ALTER ROLE " + role + " PASSWORD '" + password + "'")
	}
	db = d.For(d.t)
	db.URL += "&user=" + role
	return db, role
}

// PeerURL is how other servers of this test run reach the database.
func (d *Database) PeerURL() string {
	peer := d.Server.Address()
	options := url.Values{"host": {peer.Host}, "port": {peer.Port}, "user": {peer.User}}
	if peer.Password != "" {
		options.Set("password", peer.Password)
	}
	return "postgresql:///" + d.Name + "?" + options.Encode()
}

// Connect opens a new session, which ends with the test.
func (d *Database) Connect() *pgx.Conn {
	d.t.Helper()
	conn, err := pgx.Connect(context.Background(), d.URL)
	check(d.t, err)
	d.t.Cleanup(func() { conn.Close(context.Background()) })
	return conn
}

// Conn is the session that Exec, Value and Column share. One that was found broken is opened again.
func (d *Database) Conn() *pgx.Conn {
	d.t.Helper()
	if d.conn == nil || d.conn.IsClosed() {
		d.conn = d.Connect()
	}
	return d.conn
}

// Exec runs SQL. Without arguments it may be several statements.
func (d *Database) Exec(sql string, args ...any) {
	d.t.Helper()
	if _, err := d.Conn().Exec(context.Background(), sql, args...); err != nil {
		d.t.Fatalf("%s: %v", sql, err)
	}
}

// Column runs a query of one column.
func Column[T any](d *Database, sql string, args ...any) []T {
	d.t.Helper()
	rows, _ := d.Conn().Query(context.Background(), sql, args...) // CollectRows reports the error
	values, err := pgx.CollectRows(rows, pgx.RowTo[T])
	if err != nil {
		d.t.Fatalf("%s: %v", sql, err)
	}
	return values
}

// Value runs a query of one column and one row.
func Value[T any](d *Database, sql string, args ...any) T {
	d.t.Helper()
	values := Column[T](d, sql, args...)
	if len(values) != 1 {
		d.t.Fatalf("%s: %d rows, want 1", sql, len(values))
	}
	return values[0]
}

// Refused runs SQL that the server must refuse, and returns its error.
func (d *Database) Refused(sql string, args ...any) *pgconn.PgError {
	d.t.Helper()
	_, err := d.Conn().Exec(context.Background(), sql, args...)
	refusal, ok := errors.AsType[*pgconn.PgError](err)
	if !ok {
		d.t.Fatalf("%s: got %v, want an error from the server", sql, err)
	}
	return refusal
}

// Copy makes a database with the same content, for a subtest. No session may be open on this one.
func (d *Database) Copy(t testing.TB) *Database {
	t.Helper()
	return d.Server.copyOf(t, d.Name)
}
