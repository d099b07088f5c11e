package report

import (
	"cmp"
	"context"

	"equivocal/client"
	"equivocal/internal/footage"
	"equivocal/internal/paint"
	"equivocal/tracks"
)

// SceneOf fetches what it takes to draw some frames of a video, with an event's objects marked.
func SceneOf(
	ctx context.Context, db *client.Client, dataset string, video client.Video, span tracks.Span,
	objects map[string]string,
) (*paint.Scene, error) {
	unpacked, err := db.Tracks(ctx, dataset, video, span)
	if err != nil {
		return nil, err
	}
	zones, err := db.Zones(ctx, dataset, client.Scope{Video: video.Name})
	return paint.NewScene(unpacked, zones, objects), err
}

// Films holds the footage that has been probed, by its path.
type Films map[string]footage.File

// Of lines a video's footage up with its tracks.
func (f Films) Of(ctx context.Context, video client.Video) (footage.Alignment, error) {
	if _, probed := f[video.Footage]; !probed {
		file, err := footage.Probe(ctx, video.Footage)
		if err != nil {
			return footage.Alignment{}, err
		}
		f[video.Footage] = file
	}
	return f[video.Footage].Align(video.Info(), *cmp.Or(video.Last, new(int32))), nil
}
