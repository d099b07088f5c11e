//go:build container

package pgtest

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net"
	"net/netip"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/jackc/pgx/v5"
	docker "github.com/moby/moby/api/types/container"
	dockernetwork "github.com/moby/moby/api/types/network"
	"github.com/testcontainers/testcontainers-go"
	"github.com/testcontainers/testcontainers-go/log"
	"github.com/testcontainers/testcontainers-go/network"

	"equivocal/internal/localpg"
)

// prepareHosts configures testcontainers, which reads its environment only once.
func prepareHosts() error {
	log.SetDefault(log.NewNoopLogger())
	// The reaper is an image from a registry. Tests remove what they start.
	return os.Setenv("TESTCONTAINERS_RYUK_DISABLED", "true")
}

// newHost makes a host that is not yet started.
func newHost(settings []string) (host, error) { return newContainer(settings) }

// Image is the image under test.
func Image() string { return cmp.Or(os.Getenv("EQUIVOCAL_TEST_IMAGE"), "equivocal") }

var password = rand.Text()

// peers is the network on which this run's containers reach each other.
var peers = sync.OnceValues(func() (*testcontainers.DockerNetwork, error) {
	created, err := network.New(context.Background())
	if err == nil {
		afterTests = func() error { return created.Remove(context.Background()) }
	}
	return created, err
})

// container is a host that runs the image.
type container struct {
	running  testcontainers.Container
	alias    string
	port     string // on the loopback address; fixed, so that it outlasts a restart
	settings []string
}

func newContainer(settings []string, options ...testcontainers.ContainerCustomizer) (*container, error) {
	shared, err := peers()
	if err != nil {
		return nil, err
	}
	port, err := freePort()
	if err != nil {
		return nil, err
	}
	c := &container{alias: "server-" + strings.ToLower(rand.Text()), port: port, settings: settings}
	command := []string{"postgres", "--fsync=off", "--full_page_writes=off"}
	for _, setting := range append(commonSettings(), settings...) {
		name, value, _ := strings.Cut(setting, "=")
		command = append(command, "--"+strings.TrimSpace(name)+"="+strings.Trim(value, " '"))
	}
	c.running, err = testcontainers.Run(context.Background(), Image(), append([]testcontainers.ContainerCustomizer{
		testcontainers.WithNoStart(),
		testcontainers.WithCmd(command...),
		testcontainers.WithEnv(map[string]string{
			"POSTGRES_PASSWORD": password, "POSTGRES_DB": localpg.Database, "POSTGRES_INITDB_ARGS": "--no-sync",
		}),
		network.WithNetwork([]string{c.alias}, shared),
		testcontainers.WithExposedPorts(localpg.Port + "/tcp"),
		testcontainers.WithHostConfigModifier(func(config *docker.HostConfig) {
			config.PortBindings = dockernetwork.PortMap{
				dockernetwork.MustParsePort(localpg.Port + "/tcp"): {{HostIP: netip.MustParseAddr("127.0.0.1"), HostPort: port}},
			}
		}),
	}, options...)...)
	return c, err
}

func freePort() (string, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return "", err
	}
	defer listener.Close()
	_, port, err := net.SplitHostPort(listener.Addr().String())
	return port, err
}

func (c *container) String() string { return "a container of the image " + Image() }

func (c *container) url(database string) string {
	return fmt.Sprintf("postgresql://%s:%s@127.0.0.1:%s/%s?sslmode=disable", localpg.Superuser, password, c.port, database)
}

func (c *container) address() Address {
	return Address{Host: c.alias, Port: localpg.Port, User: localpg.Superuser, Password: password}
}

func (c *container) start(ctx context.Context) error {
	ctx, cancel := context.WithTimeout(ctx, 2*time.Minute)
	defer cancel()
	if err := c.running.Start(ctx); err != nil {
		return err
	}
	for {
		conn, err := pgx.Connect(ctx, c.url("postgres"))
		if err == nil {
			return conn.Close(ctx)
		}
		if state, failure := c.running.State(ctx); failure != nil || !state.Running {
			logged, _ := c.log(context.WithoutCancel(ctx))
			return errors.Join(fmt.Errorf("the container did not start: %w\n%s", err, logged), failure)
		}
		time.Sleep(50 * time.Millisecond)
	}
}

func (c *container) stop(ctx context.Context) error {
	return c.running.Stop(ctx, new(time.Minute))
}

func (c *container) kill(ctx context.Context) error {
	return c.running.Stop(ctx, new(time.Duration(0)))
}

func (c *container) remove(ctx context.Context) error {
	return c.running.Terminate(ctx, testcontainers.StopTimeout(0))
}

func (c *container) log(ctx context.Context) (string, error) {
	stream, err := c.running.Logs(ctx)
	if err != nil {
		return "", err
	}
	defer stream.Close()
	logged, err := io.ReadAll(stream)
	return string(logged), err
}

func (c *container) standby(context.Context) (host, error) {
	const copyFirst = `[ -s "$PGDATA/PG_VERSION" ] || env -u PGSERVICE pg_basebackup -d "$0" -D "$PGDATA" -R --checkpoint=fast --no-sync; exec entrypoint.sh "$@"`
	primary := fmt.Sprintf("host=%s user=%s password=%s", c.alias, localpg.Superuser, password)
	return newContainer(c.settings, testcontainers.WithEntrypoint("sh", "-ec", copyFirst, primary))
}
