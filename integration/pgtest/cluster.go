package pgtest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"equivocal/internal/localpg"
)

// cluster is a host on this machine: the CLI's own private server, in a temporary home.
type cluster struct{ private *localpg.Server }

func newCluster(settings []string) (*cluster, error) {
	if err := build(); err != nil {
		return nil, err
	}
	home, err := os.MkdirTemp("", "equivocal-test-")
	if err != nil {
		return nil, err
	}
	built := filepath.Join(Root(), cmp.Or(os.Getenv("EQUIVOCAL_TEST_EXTENSION"), "build/extension"))
	return &cluster{&localpg.Server{
		Home:       home,
		Extension:  localpg.Extension{Libraries: built, Scripts: built},
		Settings:   append(commonSettings(), settings...),
		Disposable: true,
	}}, nil
}

func (c *cluster) String() string                  { return "a local cluster" }
func (c *cluster) start(ctx context.Context) error { return c.private.Start(ctx) }
func (c *cluster) url(database string) string      { return c.private.URL(database) }

func (c *cluster) stop(ctx context.Context) error {
	_, err := c.private.Stop(ctx)
	return errors.Join(err, c.checkForRaces(ctx))
}

func (c *cluster) kill(ctx context.Context) error {
	return errors.Join(c.private.Kill(ctx), c.checkForRaces(ctx))
}

// checkForRaces looks for what a backend under `make race` reports to the log.
func (c *cluster) checkForRaces(ctx context.Context) error {
	log, _ := c.log(ctx) // a server that never started has none
	if _, report, found := strings.Cut(log, "WARNING: DATA RACE"); found {
		report, _, _ = strings.Cut(report, "=====")
		return errors.New("data race in a backend:" + report)
	}
	return nil
}

func (c *cluster) remove(ctx context.Context) error {
	return errors.Join(c.stop(ctx), os.RemoveAll(c.private.Home))
}

func (c *cluster) address() Address {
	return Address{Host: c.private.SocketFolder(), Port: localpg.Port, User: localpg.Superuser}
}

func (c *cluster) log(context.Context) (string, error) {
	log, err := os.ReadFile(c.private.LogFile())
	return string(log), err
}

func (c *cluster) standby(ctx context.Context) (host, error) {
	installation, err := postgres()
	if err != nil {
		return nil, err
	}
	standby, err := newCluster(c.private.Settings)
	if err != nil {
		return nil, err
	}
	data := standby.private.DataFolder()
	for _, command := range [][]string{
		{installation.Program("pg_basebackup"), "-d", c.url("postgres"), "-D", data, "--write-recovery-conf", "--checkpoint=fast", "--no-sync"},
		{"chown", "-R", "--reference", c.private.DataFolder(), data},
		{"chmod", "--reference", c.private.Home, standby.private.Home},
	} {
		if said, err := exec.CommandContext(ctx, command[0], command[1:]...).CombinedOutput(); err != nil {
			return nil, errors.Join(fmt.Errorf("%s: %w\n%s", command[0], err, said), standby.remove(ctx))
		}
	}
	return standby, nil
}
