package find

import (
	"maps"
	"slices"

	"equivocal/pgext/internal/engine/dataset"
	"equivocal/tracks"
)

// emptyFootage finds what a query's events owe to frames without boxes. It returns the frames of the
// videos that have some before or after their boxes, and in order, the events of those that have no boxes.
func emptyFootage(d *dataset.Dataset, r request) (frames map[string]tracks.Span, unseen []VideoEvents, err error) {
	if !r.Bound.SeesEmptyFootage() {
		return nil, nil, nil
	}
	videos, err := d.VideoRows("start_time is not null or duration is not null", r.Videos, false)
	if err != nil {
		return nil, nil, err
	}
	frames = map[string]tracks.Span{}
	wanted := dataset.Among(r.Videos)
	for _, name := range slices.Sorted(maps.Keys(videos)) {
		video := videos[name]
		footage, known := video.Frames()
		switch {
		case !known || !wanted(name):
		case video.First != nil:
			frames[name] = footage
		default:
			if err := r.Bound.CheckZones(name); err != nil {
				return nil, nil, err
			}
			if events := r.Bound.EventsOfNothing(footage, video.FPS); events != nil {
				unseen = append(unseen, VideoEvents{Video: name, FPS: video.FPS, Events: events})
			}
		}
	}
	return frames, unseen, nil
}
