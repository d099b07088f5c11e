package client

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/frameset"
	"equivocal/tracks"
)

// FrameOptions say which frames and objects are measured.
type FrameOptions struct {
	Selection
	Query string // for only the frames and objects of its events; "" is every object, or pair, in every frame
	// Objects and Frames take the place of a Query, in a selection of one video.
	Objects map[string]string
	Frames  []tracks.Span
}

// FrameValues is the measures of some objects in one frame.
type FrameValues struct {
	Video    string
	Frame    int
	Seconds  *float64          // how far into the video it is; nil without a frame rate
	Objects  map[string]string // each variable's object id
	Measured []*float64        // of each measure; nil where it is unknown
}

// MeasureFrames gives measures, such as "Speed(a) in km/h", in each frame in which any of them is known.
func (c *Client) MeasureFrames(
	ctx context.Context, dataset string, measures []string, options FrameOptions,
) ([]FrameValues, error) {
	return collect(ctx, c, pgx.RowToStructByPos[FrameValues], `
		select video, frame, seconds, objects, measured
		from equivocal.measure_frames($1, $2, nullif($3, ''), $4, $5, $6, $7)`,
		dataset, measures, options.Query, allIfNone(options.Videos), options.Filter,
		options.Objects, frameset.Set(options.Frames).Multirange())
}

// MeasureHeadings checks measures, with or without statistics, and adds to each the unit that it has in some videos.
func (c *Client) MeasureHeadings(
	ctx context.Context, dataset string, measures []string, in Selection,
) ([]string, error) {
	if len(measures) == 0 {
		return nil, nil
	}
	return collect(ctx, c, pgx.RowTo[string], "select heading from equivocal.read_measures($1, $2, $3, $4)",
		dataset, measures, allIfNone(in.Videos), in.Filter)
}
