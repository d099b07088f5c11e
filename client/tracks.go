package client

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Tracks unpacks the segments of a video that overlap a span of frames.
func (c *Client) Tracks(ctx context.Context, dataset string, video Video, span tracks.Span) (*tracks.Video, error) {
	segments, err := collect(ctx, c, openSegment, `select scene, boxes from equivocal.segments
		where dataset = $1 and video = $2 and last_frame >= $3 and first_frame <= $4`, dataset, video.Name, span.First, span.Last)
	if err != nil {
		return nil, err
	}
	return video.row().Unpack(segments)
}

func openSegment(row pgx.CollectableRow) (*scene.Segment, error) {
	var packed, boxes []byte
	if err := row.Scan(&packed, &boxes); err != nil {
		return nil, err
	}
	return scene.Open(packed, boxes)
}
