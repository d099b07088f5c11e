package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strconv"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/web"
)

const usualAddress = "127.0.0.1:8642"

func serveCommand(a *app) *cobra.Command {
	var address string
	var hosts []string
	command := &cobra.Command{
		Use:   "serve",
		Short: "Watch, ask and label in a browser",
		Long: `Serve the page, in which to watch segments, ask for events, label them and draw zones.

It prints the page's address. Whoever has that can read and change the datasets.`,
		Example: "  equivocal serve\n  equivocal serve --listen 0.0.0.0:8642 --allow-host lab.example.org",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			listener, err := net.Listen("tcp", address)
			if errors.Is(err, syscall.EADDRINUSE) && !command.Flags().Changed("listen") {
				listener, err = net.Listen("tcp", "127.0.0.1:0")
			}
			if err != nil {
				return fault.New(fault.BadValue, "%v", err).WithHint("give a free HOST:PORT, such as --listen 127.0.0.1:9000")
			}
			defer listener.Close()
			return a.serve(command.Context(), listener, hosts)
		},
	}
	command.Flags().StringVar(&address, "listen", usualAddress, "`HOST:PORT` to listen on; port 0 is any that is free")
	command.Flags().StringArrayVar(&hosts, "allow-host", nil, "also answer to this host `NAME`; may be repeated")
	return command
}

func (a *app) serve(ctx context.Context, listener net.Listener, hosts []string) error {
	page, err := a.openPage(ctx, hosts)
	if err != nil {
		return err
	}
	address := listener.Addr().(*net.TCPAddr)
	host := address.IP.String()
	if !address.IP.IsLoopback() {
		a.note("warning: other machines can reach the page, and its traffic is not encrypted")
	}
	if address.IP.IsUnspecified() {
		host = "localhost"
	}
	a.note("Open this address in a browser. Ctrl-C stops the page; labels are stored as they are given.")
	fmt.Fprintf(a.stdout, "http://%s%s\n", net.JoinHostPort(host, strconv.Itoa(address.Port)), page.Path())

	const patience = 10 * time.Second
	server := &http.Server{Handler: page, ReadHeaderTimeout: patience, BaseContext: func(net.Listener) context.Context { return ctx }}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
		lastLabels, cancel := context.WithTimeout(context.WithoutCancel(ctx), patience)
		defer cancel()
		return server.Shutdown(lastLabels)
	}
}

// openPage makes the page's handler, which lasts until the command ends.
func (a *app) openPage(ctx context.Context, hosts []string) (*web.Server, error) {
	url, err := a.readyURL(ctx)
	if err != nil {
		return nil, err
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	page, err := web.Open(ctx, web.Options{Database: url, Cache: filepath.Join(cache, "equivocal", "footage"), Hosts: hosts, WriteEvents: writeEvents})
	if err == nil {
		a.onExit(page.Close)
	}
	return page, err
}

// writeEvents writes what find --verdict would print.
func writeEvents(out io.Writer, format string, events []client.Event, measures []string) error {
	return (&app{stdout: out, format: output.Format(format)}).print(eventResults(events, measures...))
}
