package importer

import (
	"context"

	"equivocal/fault"
	"equivocal/internal/footage"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/internal/ingest/manifest"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// pipeline is one import, set up and ready to read.
type pipeline struct {
	*Options
	read      formats.Options
	collector *ingest.Collector // the caller closes it
	manifest  *manifest.Manifest
	linker    *footage.Linker // nil without footage
}

func newPipeline(ctx context.Context, options *Options) (*pipeline, error) {
	read, err := options.readOptions()
	if err != nil {
		return nil, err
	}
	cleaning, err := options.ingestOptions()
	if err != nil {
		return nil, err
	}
	described, err := formats.ReadManifest(ctx, options.Fields, options.NamePattern, options.Manifest, options.Stdin)
	if err != nil {
		return nil, err
	}
	cleaning.Zone, err = described.Zone()
	if err != nil {
		return nil, err
	}
	read.Stdin, read.Progress = options.Stdin, options.Reading
	if described.Pattern != nil {
		read.NameFolders = described.Pattern.Folders()
	}
	p := &pipeline{Options: options, read: read, manifest: described}
	cleaning.Prepare = []ingest.Hook{func(video *tracks.Video) error { return p.prepare(ctx, video) }}
	cleaning.Finish = []ingest.Hook{func(video *tracks.Video) error { return p.finish(ctx, video) }}
	cleaning.Expects = described.Expects
	if options.Footage != "" {
		cleaning.UnevenFootage = func(video *tracks.Video) *walltime.Timeline { return p.linker.Uneven(video) }
	}
	p.collector = ingest.New(cleaning)
	if options.Footage == "" {
		return p, nil
	}
	p.linker, err = footage.NewLinker(options.Footage, &p.collector.Report)
	if err != nil {
		p.collector.Close()
		return nil, err
	}
	p.collector.AtEnd(p.linker.End)
	return p, nil
}

// readTables adds what other files say of the objects.
func (p *pipeline) readTables(ctx context.Context) error {
	for _, path := range p.Attributes {
		if err := formats.ReadAttributes(ctx, p.collector, path, p.read); err != nil {
			return err
		}
	}
	for _, path := range p.Relationships {
		if err := formats.ReadRelationships(ctx, p.collector, path, p.read); err != nil {
			return err
		}
	}
	return nil
}

// prepare says where and when a video was filmed. Its footage gives only the rate and size that it then still lacks.
func (p *pipeline) prepare(ctx context.Context, video *tracks.Video) error {
	if p.Manifest != "" && !p.manifest.Names(video.Name) {
		return fault.New(fault.BadValue, "the manifest has no row for video %q", video.Name).
			WithHint("add one to %s", p.Manifest)
	}
	video.Moving = video.Moving || p.Moving
	if err := p.manifest.Describe(video.Name, &video.Info); err != nil {
		return err
	}
	if p.FirstFrame != nil {
		if err := ingest.CheckFrame(int64(*p.FirstFrame)); err != nil {
			return err
		}
		video.StartFrame = *p.FirstFrame
	}
	if p.linker == nil {
		return nil
	}
	return p.linker.Link(ctx, video)
}

// finish adds to the cleaned tracks their sizes and colors.
func (p *pipeline) finish(ctx context.Context, video *tracks.Video) error {
	p.ObjectSizes.Apply(video)
	if p.linker == nil {
		return nil
	}
	if p.Colors {
		video.Added.Record(tracks.Addition{Name: "color"})
	}
	return p.linker.Finish(ctx, video, p.Colors)
}
