package client

import (
	"context"

	"equivocal/internal/calibration"
	"equivocal/internal/ingest/manifest"
)

// Selection limits a search or a count to the videos that are named and pass the filter. The zero value is all of them.
type Selection struct {
	Videos []string
	Filter Filter
}

// VideoFields names a video under "video", and gives its "camera", "start", "timezone", "duration" or any metadata.
type VideoFields = manifest.Fields

// SetVideos describes videos that are already stored, and counts them. What is not given stays as it is.
func (c *Client) SetVideos(ctx context.Context, dataset string, videos ...VideoFields) (int, error) {
	return value[int](ctx, c, "select equivocal.set_videos($1, $2)", dataset, append([]VideoFields{}, videos...))
}

// ObjectSizes holds the length and breadth, in metres, of the objects of some classes.
type ObjectSizes = calibration.Sizes

// SetObjectSizes gives the objects of some classes their size, in the named videos or in all, and counts the videos.
func (c *Client) SetObjectSizes(ctx context.Context, dataset string, sizes ObjectSizes, videos ...string) (int, error) {
	return value[int](ctx, c, "select equivocal.set_object_sizes($1, $2, $3)", dataset, sizes, allIfNone(videos))
}
