package store

import (
	"context"
	"iter"
	"time"

	"equivocal/internal/parallel"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// A batch closes at either limit. At most three are in memory: one being read, one cut and one written.
const (
	batchBoxes  = 250_000
	batchVideos = 1000
)

// Transaction is what an import needs of the database.
type Transaction interface {
	// Call runs a statement that writes, and scans its one row.
	Call(sql string, args []any, into ...any) error
	// AddSegments inserts rows into equivocal.segments.
	AddSegments(dataset string, rows []Segment) error
}

// Segment is a row of equivocal.segments.
type Segment struct {
	Video string
	segment.Row
}

// Options say how videos are stored.
type Options struct {
	// Segment is "5s", "20f" or "whole". It becomes the dataset's own, which "" stands for.
	Segment string
	// Growing cuts even short videos, so that segments keep their names as the videos grow.
	Growing bool
	// DropLabels deletes labels whose frames no longer have tracks, which otherwise stay stored.
	DropLabels bool
	// Replace has a video keep nothing but the labels of the one of its name, whatever file that came from.
	Replace bool
	// Progress, if set, is given the totals so far after each batch. It is called from the importing goroutine.
	Progress func(Summary)
}

// Summary counts what an import stored.
type Summary struct {
	Videos, Segments, Objects, Boxes int
	Replaced                         int    // videos that were there already
	LabelsDropped                    int    // under Options.DropLabels
	SegmentLength                    string // the rule that was used; "" is the default
	Kept                             Kept
}

// Importer adds videos to one dataset within a transaction, which the caller rolls back after any error.
type Importer struct {
	ctx      context.Context
	tx       Transaction
	dataset  string
	options  Options
	threads  int
	rule     segment.Rule
	stamp    time.Time
	sharded  bool
	inherits bool // videos keep what those that they replace have, and they lack
	secured  bool // row security applies to segments

	open    []source
	boxes   int          // in open
	cut     *batch       // being cut, until cutting delivers
	cutting <-chan error // nil when no batch is
	summary Summary
}

type source struct {
	video *tracks.Video
	rule  segment.Rule
}

type batch struct {
	videos   []*Video
	segments [][]segment.Row
}

// Import stores a stream of videos, replacing the tracks of those of the same name.
func Import(ctx context.Context, tx Transaction, dataset string, videos iter.Seq2[*tracks.Video, error], options Options, threads int) (Summary, error) {
	importer, err := Begin(ctx, tx, dataset, options, threads)
	if err != nil {
		return Summary{}, err
	}
	defer importer.Close()
	importer.inherits = !options.Replace
	for video, err := range videos {
		if err == nil {
			err = importer.Add(video, importer.rule)
		}
		if err != nil {
			return Summary{}, err
		}
	}
	return importer.Finish()
}

// Begin creates the dataset if need be, and locks it against other writers. The caller defers Close.
func Begin(ctx context.Context, tx Transaction, dataset string, options Options, threads int) (*Importer, error) {
	rule, err := segment.ParseRule(options.Segment)
	if err != nil {
		return nil, err
	}
	i := &Importer{ctx: ctx, tx: tx, dataset: dataset, options: options, threads: threads}
	err = tx.Call(`select *, equivocal_internal.check_shard_writer($1), row_security_active('equivocal.segments')
		from equivocal_internal.begin_import($1, nullif($2, ''))`,
		[]any{dataset, rule.String()}, &i.summary.SegmentLength, &i.stamp, &i.sharded, &i.secured)
	if err != nil {
		return nil, err
	}
	i.rule, err = segment.ParseRule(i.summary.SegmentLength)
	i.rule.Growing = options.Growing
	return i, err
}

// Add takes a video, which must not change afterwards, to be cut by the given rule.
func (i *Importer) Add(video *tracks.Video, rule segment.Rule) error {
	i.open = append(i.open, source{video, rule})
	if i.boxes += video.Boxes(); i.boxes < batchBoxes && len(i.open) < batchVideos {
		return i.ctx.Err()
	}
	return i.advance()
}

// Finish writes what is left.
func (i *Importer) Finish() (Summary, error) {
	for len(i.open) > 0 || i.cutting != nil {
		if err := i.advance(); err != nil {
			return Summary{}, err
		}
	}
	return i.summary, i.tx.Call("select equivocal_internal.end_import($1)", []any{i.dataset}, nil)
}

// Close waits for any cutting that an error left running.
func (i *Importer) Close() {
	if i.cutting != nil {
		<-i.cutting //nolint:errcheck // the import has already failed
		i.cutting = nil
	}
}

// advance starts to cut the open batch, and meanwhile writes the one before it.
func (i *Importer) advance() error {
	if i.inherits && len(i.open) > 0 {
		if err := i.inherit(i.open); err != nil {
			return err
		}
	}
	ready, cutting := i.cut, i.cutting
	i.cut, i.cutting = nil, nil
	if cutting != nil {
		if err := <-cutting; err != nil {
			return err
		}
	}
	if sources := i.open; len(sources) > 0 {
		next := &batch{make([]*Video, len(sources)), make([][]segment.Row, len(sources))}
		i.open, i.boxes, i.cut = nil, 0, next
		i.cutting = parallel.Go(func() error {
			return parallel.Each(i.ctx, i.threads, len(sources), func(_, n int) (err error) {
				if next.segments[n], err = segment.Cut(sources[n].video, sources[n].rule); err == nil {
					next.videos[n], err = describe(sources[n].video, sources[n].rule, next.segments[n])
				}
				return err
			})
		})
	}
	if ready == nil {
		return nil
	}
	return i.write(ready)
}

func (i *Importer) write(b *batch) error {
	replaced, dropped, err := putVideos(i.tx, i.dataset, i.stamp, b.videos, i.options.DropLabels)
	if err != nil {
		return err
	}
	var rows []Segment
	for n := range b.videos {
		for _, row := range b.segments[n] {
			rows = append(rows, Segment{b.videos[n].Name, row})
		}
		i.summary.Objects += b.videos[n].Objects
		i.summary.Boxes += b.videos[n].Boxes
	}
	switch {
	case i.sharded: // postgres_fdw sends the rows of an INSERT in batches, but those of a COPY one by one
		err = InsertSegments(i.tx, i.dataset, rows, &i.stamp)
	case i.secured: // COPY is refused
		err = InsertSegments(i.tx, i.dataset, rows, nil)
	default:
		err = i.tx.AddSegments(i.dataset, rows)
	}
	if err != nil {
		return err
	}
	i.summary.Videos += len(b.videos)
	i.summary.Segments += len(rows)
	i.summary.Replaced += replaced
	i.summary.LabelsDropped += dropped
	if i.options.Progress != nil {
		i.options.Progress(i.summary)
	}
	return nil
}
