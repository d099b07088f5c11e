package dataset

import (
	"fmt"
	"time"

	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
)

const videoRowsKey cache.Key[map[string]*store.Video] = "videos"

// VideoRows returns the rows of the videos that meet a condition, by name, without their facts.
// If videos is not nil, it may leave out any others.
func (d *Dataset) VideoRows(condition string, videos []string, withMetadata bool) (map[string]*store.Video, error) {
	const bytesEach, bytesOfKey = 400, 100
	var want Selection
	read := func() (rows map[string]*store.Video, bytes int64, err error) {
		rows = map[string]*store.Video{}
		sql, args := want.Narrow(`select video, coalesce(camera, ''), start_time, coalesce(time_zone, ''),
				start_frame, coalesce(fps, 0), coalesce(duration, 0), first_frame, last_frame,
				case when $2 then (select jsonb_object_agg(key, value) from jsonb_each_text(metadata)) end
			from equivocal.videos where dataset = $1 and (`+condition+`)`, d.Name, withMetadata)
		for row := range d.Call.Query(sql, args...) {
			var v store.Video
			var start *time.Time
			err := row.Scan(&v.Name, &v.Camera, &start, &v.TimeZone, &v.StartFrame,
				&v.FPS, &v.Seconds, &v.First, &v.Last, &v.Metadata)
			if err != nil {
				return nil, 0, err
			}
			v.Start, rows[v.Name] = pgcall.OrZero(start), &v
			bytes += int64(bytesEach + bytesOfKey*len(v.Metadata))
		}
		return rows, bytes, nil
	}
	if videos == nil || len(videos) > fewVideos {
		return videoRowsKey.For(fmt.Sprint(condition, withMetadata)).Load(d.Cache, read)
	}
	want.Videos = videos
	rows, _, err := read()
	return rows, err
}
