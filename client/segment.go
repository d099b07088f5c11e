package client

import (
	"context"
	"errors"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// SegmentTracks returns the part of a video that one segment holds. Of the video's Info it has the rate, size and footage.
func (c *Client) SegmentTracks(ctx context.Context, dataset, segment string) (*tracks.Video, error) {
	video, err := one(ctx, c, func(row pgx.CollectableRow) (*tracks.Video, error) {
		var packed, boxes []byte
		var footage string
		if err := row.Scan(&packed, &boxes, &footage); err != nil {
			return nil, err
		}
		opened, err := scene.Open(packed, boxes)
		if err != nil {
			return nil, err
		}
		video, err := scene.Join([]*scene.Segment{opened})
		if err == nil {
			video.Footage = footage
		}
		return video, err
	}, `select scene, boxes, coalesce(footage, '') from equivocal.segments join equivocal.videos using (dataset, video)
		where dataset = $1 and segment = $2`, dataset, segment)
	if errors.Is(err, pgx.ErrNoRows) {
		return nil, noSegment(dataset, segment)
	}
	return video, err
}

// SegmentAt names the segment that holds a frame of a video.
func (c *Client) SegmentAt(ctx context.Context, dataset, video string, frame int) (string, error) {
	segment, err := value[string](ctx, c, `select segment from equivocal.segments s join equivocal.videos v using (dataset, video)
		where dataset = $1 and video = $2 and ($3 between s.first_frame and s.last_frame
			or $3 >= 0 and $3 / nullif(v.segment_frames, 0) = s.first_frame / nullif(v.segment_frames, 0))`, dataset, video, frame)
	if !errors.Is(err, pgx.ErrNoRows) {
		return segment, err
	}
	if _, err := c.ChooseVideos(ctx, dataset, Filter{"video": {video}}); err != nil {
		return "", err
	}
	return "", fault.New(fault.Unknown, "video %q has no segment at frame %d", video, frame)
}
