// Package localpg runs the private PostgreSQL that the CLI uses when it is given no other.
//
// Everything lies in one folder, the home:
//
//	data/            the cluster
//	run/             the socket; whoever can enter this folder is trusted
//	extension/       a copy of the extension, so that a rebuild never changes a loaded library
//	postgresql.conf  written at each start; ALTER SYSTEM overrides it
//	server.log
//	server.lock      held by every process of the server
//	command.lock     held by the command that is starting or stopping it
//	stamp            the build of the extension that the database is ready for
package localpg

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"net/url"
	"os"
	"path/filepath"
	"strings"
)

// The private server's one role and database. The role is not named after the
// extension, or "$user" would put users' tables in the extension's schema.
const (
	Superuser = "postgres"
	Database  = "equivocal"
)

// rootHome is root's default, as the data belongs to the server's account.
const rootHome = "/var/lib/equivocal"

// Server is a private PostgreSQL, running or not.
type Server struct {
	Home      string    // an absolute path
	Extension Extension // needed only to start
	Settings  []string  // more lines for postgresql.conf
	Notes     io.Writer // is told of slow work, if not nil
	// Disposable gives up safety from power cuts for speed.
	Disposable bool
}

// DefaultHome is $EQUIVOCAL_HOME, or else the user's folder for application data.
func DefaultHome() (string, error) {
	if err := checkSystem(); err != nil {
		return "", err
	}
	if home := os.Getenv("EQUIVOCAL_HOME"); home != "" {
		return filepath.Abs(home)
	}
	if os.Geteuid() == 0 {
		return rootHome, nil
	}
	if data := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(data) {
		return filepath.Join(data, "equivocal"), nil
	}
	home, err := os.UserHomeDir()
	if err != nil {
		return "", fmt.Errorf("%w: set EQUIVOCAL_HOME to a folder for the private server", err)
	}
	return filepath.Abs(filepath.Join(home, ".local/share/equivocal"))
}

// Start leaves the server running, with this build of the extension created in
// Database. It does only what is missing, which is usually nothing.
func (s *Server) Start(ctx context.Context) error {
	stamp, err := s.Extension.stamp()
	if err != nil {
		return err
	}
	owner, err := serverAccount()
	if err != nil {
		return err
	}
	if s.readyFor(stamp, owner) {
		return nil
	}
	postgres, err := FindPostgres(ctx, "")
	if err != nil {
		return err
	}
	if err := owner.makeHome(ctx, s.Home); err != nil {
		return err
	}
	lock, err := s.lockCommands(ctx)
	if err != nil {
		return err
	}
	defer lock.Close()
	if s.readyFor(stamp, owner) {
		return nil
	}
	start := startup{Server: s, postgres: postgres, owner: owner}
	steps := []func(context.Context) error{start.createCluster, start.copyExtension, start.launch, start.prepareDatabase}
	for _, step := range steps {
		if err := step(ctx); err != nil {
			return err
		}
	}
	return replaceFile(s.path("stamp"), []byte(stamp), 0o600)
}

func (s *Server) readyFor(stamp string, owner account) bool {
	last, err := os.ReadFile(s.path("stamp"))
	return err == nil && string(last) == stamp && owner.checkPrivate(s.SocketFolder()) == nil && s.accepting()
}

// URL names a database of the server, for the driver and for psql alike.
func (s *Server) URL(database string) string {
	return fmt.Sprintf("postgresql://%s@/%s?host=%s&port=%s", Superuser, url.PathEscape(database), s.SocketFolder(), Port)
}

// Port is only a part of the socket's name: the server does not listen on the network.
const Port = "5432"

// SocketFolder is in the home, unless that path is too long for a socket or has
// characters that PostgreSQL's clients would misread.
func (s *Server) SocketFolder() string {
	const longest = 100 - len("/.s.PGSQL."+Port)
	const plain = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-"
	if folder := s.path("run"); len(folder) <= longest && strings.Trim(folder, plain) == "" {
		return folder
	}
	home, err := filepath.EvalSymlinks(s.Home)
	if err != nil {
		home = s.Home
	}
	return fmt.Sprintf("/tmp/equivocal-%.8x", sha256.Sum256([]byte(home)))
}

// DataFolder holds the cluster.
func (s *Server) DataFolder() string { return s.path("data") }

// LogFile is the server's log since it last started.
func (s *Server) LogFile() string { return s.path("server.log") }

func (s *Server) path(name string) string { return filepath.Join(s.Home, name) }

func (s *Server) note(format string, args ...any) {
	if s.Notes != nil {
		fmt.Fprintf(s.Notes, format+"\n", args...)
	}
}
