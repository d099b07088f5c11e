package main

import (
	"cmp"
	"context"
	"io"
	"os"
	"slices"

	"equivocal/gocli/internal/output"
	"equivocal/internal/formats"
	"equivocal/internal/localpg"
)

// app is what every command shares: the global flags, the streams and the database.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	db             string
	format         output.Format
	cleanups       []func()
}

// namedDatabase is the database that the user chose, or "" for the private server.
func (a *app) namedDatabase() string { return cmp.Or(a.db, os.Getenv("EQUIVOCAL_DB")) }

// databaseURL names the database to use, and starts the private server if that is the one.
func (a *app) databaseURL(ctx context.Context) (string, error) {
	if url := a.namedDatabase(); url != "" {
		return url, nil
	}
	private, err := a.privateServer()
	if err != nil {
		return "", err
	}
	if private.Extension, err = localpg.FindExtension(ctx); err != nil {
		return "", err
	}
	if err := private.Start(ctx); err != nil {
		return "", err
	}
	return private.URL(localpg.Database), nil
}

func (a *app) privateServer() (*localpg.Server, error) {
	home, err := localpg.DefaultHome()
	return &localpg.Server{Home: home, Notes: a.stderr}, err
}

// note writes a line of progress or advice to standard error.
func (a *app) note(format string, args ...any) { output.Note(a.stderr, format, args...) }

// print writes results in the format that the user chose.
func (a *app) print(r *output.Table) error { return r.Write(a.stdout, a.format) }

// printCounted prints results and, after a table, says how many there are.
func (a *app) printCounted(r *output.Table, noun string) error {
	if err := a.print(r); err != nil {
		return err
	}
	if a.showsTables() {
		a.note("%s", output.Counted(r.Len(), noun))
	}
	return nil
}

func (a *app) showsTables() bool {
	return a.format != output.FormatCSV && a.format != output.FormatJSON
}

// onExit runs cleanup when the command has ended.
func (a *app) onExit(cleanup func()) { a.cleanups = append(a.cleanups, cleanup) }

func (a *app) close() {
	for _, cleanup := range slices.Backward(a.cleanups) {
		cleanup()
	}
}

// readText reads a small file, or standard input for "-", as UTF-8.
func (a *app) readText(path string) ([]byte, error) {
	return formats.ReadText(context.Background(), path, a.stdin)
}
