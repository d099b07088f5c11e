// Package importer imports track files in one call, as the import command does: it recognizes their formats, adds what
// manifests, tables and footage say of them, cleans the tracks and stores them. It also takes an export.
//
// It is apart from package client, so that programs that only ask need not link the readers.
package importer

import (
	"context"
	"io"
	"iter"
	"os"
	"reflect"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// Database is where an import goes. A *client.Client is one.
type Database interface {
	Import(ctx context.Context, dataset string, videos iter.Seq2[*tracks.Video, error],
		options client.ImportOptions) (client.ImportSummary, error)
	Restore(ctx context.Context, dataset string, export io.Reader,
		options client.RestoreOptions) (client.Restored, error)
}

// ErrExportWithSettings is the error for an export that comes with any Settings.
var ErrExportWithSettings = fault.New(fault.BadValue, "an export is imported as it is, so settings do not apply")

// Report says what an import stored, or in a dry run would store.
type Report struct {
	client.ImportSummary
	Relationships int
	// WithoutRate and WithoutSize count the videos whose frame rate and size are unknown.
	WithoutRate, WithoutSize int
	// Notes has a line for each thing that was assumed, changed or left out, and for signs of broken tracks.
	Notes []string
	// Checked lists the videos of a dry run on tracks.
	Checked []Video
	// Restored is set if the file was an export.
	Restored *client.Restored
}

// Run imports files into a dataset, which it creates if need be. It is all or nothing.
// A dry run needs a database only for an export, so db may otherwise be nil.
func Run(ctx context.Context, db Database, options Options) (Report, error) {
	if err := options.Check(); err != nil {
		return Report{}, err
	}
	if len(options.Paths) == 0 {
		return Report{}, fault.New(fault.BadValue, "there are no paths to import")
	}
	if options.Stdin == nil {
		options.Stdin = os.Stdin
	}
	if db == nil && !options.DryRun {
		return Report{}, fault.New(fault.BadValue, "there is no database to import into")
	}
	p, err := newPipeline(ctx, &options)
	if err != nil {
		return Report{}, err
	}
	defer p.collector.Close()
	restored, err := p.readFiles(ctx, db)
	if err != nil {
		return Report{}, err
	}
	if restored != nil {
		return Report{ImportSummary: restored.ImportSummary, Restored: restored}, nil
	}
	report, err := p.store(ctx, db)
	if err != nil {
		return Report{}, err
	}
	report.add(&p.collector.Report)
	return report, nil
}

// readFiles collects the tracks, or else restores the export that it finds in their place.
func (p *pipeline) readFiles(ctx context.Context, db Database) (restored *client.Restored, err error) {
	hasSettings, isExport := !reflect.ValueOf(p.Settings).IsZero(), false
	read := p.read
	read.ExportMark = client.ExportMark
	read.Restore = func(ctx context.Context, export io.Reader) error {
		isExport = true
		if hasSettings {
			return nil
		}
		if db == nil {
			return fault.New(fault.NotReady, "this is an export, and a dry run of one needs a database")
		}
		done, err := db.Restore(ctx, p.Dataset, export, client.RestoreOptions{RunSQL: p.RunSQL, DryRun: p.DryRun})
		restored = &done
		return err
	}
	if err := p.readTables(ctx); err != nil {
		return nil, err
	}
	if err := formats.Read(ctx, p.collector, p.Paths, read); err != nil {
		return nil, err
	}
	if isExport && hasSettings {
		return nil, ErrExportWithSettings
	}
	return restored, nil
}

func (p *pipeline) store(ctx context.Context, db Database) (Report, error) {
	options := client.ImportOptions{
		Segment: p.Segment, DropLabels: p.DropLabels, Replace: p.Replace, Progress: p.Storing,
	}
	if p.DryRun {
		return dryRun(p.collector.Videos(ctx), options)
	}
	summary, err := db.Import(ctx, p.Dataset, p.collector.Videos(ctx), options)
	return Report{ImportSummary: summary}, err
}

func (r *Report) add(read *ingest.Report) {
	r.WithoutRate, r.WithoutSize = read.WithoutRate-r.Kept.Rates, read.WithoutSize-r.Kept.Sizes
	r.Relationships, r.Notes = read.Relationships, append(r.Kept.Notes(), read.Notes()...)
}
