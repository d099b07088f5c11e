package client

import (
	"context"

	"github.com/jackc/pgx/v5"
)

// Dataset says how much a dataset holds.
type Dataset struct {
	Name                             string
	Videos, Segments, Objects, Boxes int
	Seconds                          *float64 // nil unless every video has a rate
	FrameRates                       []float64
	WithoutRate                      int      // videos
	FrameSizes                       []string // such as "1242x375"
	WithoutSize                      int      // videos
	SegmentLength                    string   // "" is the default
	Tasks, Labels                    int
}

const datasetColumns = `dataset, videos, segments, objects, boxes, seconds, frame_rates, without_rate,
	frame_sizes, without_size, segment_length, tasks, labels`

// Datasets lists the datasets by name.
func (c *Client) Datasets(ctx context.Context) ([]Dataset, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Dataset], "select "+datasetColumns+" from equivocal.dataset_sizes order by dataset")
}

// Dataset describes one dataset.
func (c *Client) Dataset(ctx context.Context, name string) (Dataset, error) {
	if err := c.checkDataset(ctx, name); err != nil {
		return Dataset{}, err
	}
	return one(ctx, c, pgx.RowToStructByPos[Dataset], "select "+datasetColumns+" from equivocal.dataset_sizes where dataset = $1", name)
}

func (c *Client) checkDataset(ctx context.Context, name string) error {
	return c.exec(ctx, "select equivocal.check_dataset($1)", name)
}

// Predicate is something that can be asked of a dataset, or could be.
type Predicate struct {
	Usage      string // such as Near(a, b[, t])
	Topic      string
	TrueWhen   string
	Thresholds string // the units that t takes, each with its default
	Available  bool
	Lacks      string // if it is not available, why, and what to do
}

// Predicates lists the names from a dataset's own data, and then the built-in predicates.
func (c *Client) Predicates(ctx context.Context, dataset string) ([]Predicate, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Predicate], `select predicate, topic, true_when,
		coalesce(thresholds, ''), available, coalesce(lacks, '') from equivocal.predicates($1)`, dataset)
}

// ListVideos lists a dataset's videos by name, without their Facts and Segments.
func (c *Client) ListVideos(ctx context.Context, dataset string) ([]Video, error) {
	if err := c.checkDataset(ctx, dataset); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowTo[Video], "select to_jsonb(v) - 'facts' from equivocal.videos v where dataset = $1 order by video", dataset)
}

// Changes are what Set alters. A zero field leaves things as they are.
type Changes struct {
	Width, Height int
	FPS           float64
	Segment       string   // "5s", "20f" or "whole"
	Videos        []string // only these; nil is all
	DropLabels    bool     // delete the labels whose frames no longer have tracks
}

// Changed counts what Set stored again.
type Changed struct{ Videos, Segments, LabelsDropped int }

// Set changes the frame size, frame rate or segment length of a dataset's videos.
func (c *Client) Set(ctx context.Context, dataset string, changes Changes) (Changed, error) {
	return one(ctx, c, pgx.RowToStructByPos[Changed],
		"select * from equivocal.set_dataset($1, nullif($2, 0), nullif($3, 0), nullif($4::float8, 0), $5, $6, $7)",
		dataset, changes.Width, changes.Height, changes.FPS, changes.Segment, changes.Videos, changes.DropLabels)
}

// Drop deletes a dataset. One that has labels is refused, unless dropLabels is set.
func (c *Client) Drop(ctx context.Context, dataset string, dropLabels bool) error {
	sharded, err := value[bool](ctx, c, `select exists (select from equivocal.datasets where dataset = $1 and sharded_as is not null)
		from equivocal.drop_dataset($1, $2)`, dataset, dropLabels)
	if err == nil && sharded {
		_, err = c.SweepShards(ctx)
	}
	return err
}
