package pgtest

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"
	"testing"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/localpg"
)

// Address is how one server reaches another, as options for postgres_fdw.
type Address struct{ Host, Port, User, Password string }

// host runs one PostgreSQL, in which localpg.Database has the extension.
type host interface {
	fmt.Stringer
	start(ctx context.Context) error
	stop(ctx context.Context) error
	kill(ctx context.Context) error
	remove(ctx context.Context) error
	// standby makes a hot standby of the host, not yet started.
	standby(ctx context.Context) (host, error)
	url(database string) string
	address() Address
	log(ctx context.Context) (string, error)
}

// Server is a running PostgreSQL. Its URLs stay the same across restarts.
type Server struct {
	host      host
	databases atomic.Int64
}

// SharedServer is the server of NewDatabase. Other tests use it too, so leave it running.
func SharedServer(t testing.TB) *Server {
	t.Helper()
	s, err := sharedServer()
	check(t, err)
	return s
}

// NewServer starts a server for this test alone, with settings such as "wal_level=replica".
func NewServer(t testing.TB, settings ...string) *Server {
	t.Helper()
	s, err := startServer(settings)
	check(t, err)
	t.Cleanup(func() { check(t, s.remove()) })
	return s
}

// commonSettings leave room for tests that run side by side.
func commonSettings() []string {
	return []string{"shared_buffers=256MB", "max_connections=200", "max_replication_slots=32", "max_wal_senders=32"}
}

func startServer(settings []string) (*Server, error) {
	created, err := newHost(settings)
	if err != nil {
		return nil, err
	}
	return started(created)
}

func started(h host) (*Server, error) {
	s := &Server{host: h}
	if err := h.start(context.Background()); err != nil {
		return nil, errors.Join(err, s.remove())
	}
	return s, nil
}

func (s *Server) remove() error { return s.host.remove(context.Background()) }

// NewStandby starts a hot standby that streams from s. Reach its databases with Database.On.
func (s *Server) NewStandby(t testing.TB) *Server {
	t.Helper()
	copied, err := s.host.standby(t.Context())
	check(t, err)
	standby, err := started(copied)
	check(t, err)
	t.Cleanup(func() { check(t, standby.remove()) })
	return standby
}

// Stop shuts the server down cleanly.
func (s *Server) Stop(t testing.TB) {
	t.Helper()
	check(t, s.host.stop(t.Context()))
}

// Kill ends the server with SIGKILL.
func (s *Server) Kill(t testing.TB) {
	t.Helper()
	check(t, s.host.kill(t.Context()))
}

// Start starts the server again after Stop or Kill.
func (s *Server) Start(t testing.TB) {
	t.Helper()
	check(t, s.host.start(t.Context()))
}

// Address is how other servers of this test run reach s.
func (s *Server) Address() Address { return s.host.address() }

// Log is what the server has logged.
func (s *Server) Log(t testing.TB) string {
	t.Helper()
	log, err := s.host.log(t.Context())
	check(t, err)
	return log
}

// NewDatabase makes a database with the extension, for this test alone.
func (s *Server) NewDatabase(t testing.TB) *Database {
	t.Helper()
	return s.copyOf(t, localpg.Database)
}

// NewEmptyDatabase makes a database without the extension.
func (s *Server) NewEmptyDatabase(t testing.TB) *Database {
	t.Helper()
	return s.copyOf(t, "template0")
}

func (s *Server) copyOf(t testing.TB, template string) *Database {
	t.Helper()
	name, err := s.createDatabase(t.Context(), template)
	check(t, err)
	return s.open(t, name)
}

// Databases are never dropped, which would cost a checkpoint each: they go with the server.
func (s *Server) createDatabase(ctx context.Context, template string) (name string, err error) {
	conn, err := pgx.Connect(ctx, s.host.url("postgres"))
	if err != nil {
		return "", err
	}
	defer conn.Close(ctx)
	name = fmt.Sprint("test_", s.databases.Add(1))
	_, err = conn.Exec(ctx, "CREATE DATABASE "+name+" TEMPLATE "+template)
	return name, err
}
