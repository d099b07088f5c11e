package client

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// TrackOptions say which tracks are wanted, and what of them.
type TrackOptions struct {
	Selection
	Zones []string // among which to find origins and destinations; none is all
	Unit  string   // of speed, such as km/h. By default it is m/s if all the videos have metres, and else px/s

	Measures []string // statistics over each track, such as "min Acceleration(a)"
}

// TrackSummary sums up one object's track. What needs a frame rate or a clock that its video lacks is zero.
type TrackSummary struct {
	Video, Object, Class          string
	FirstFrame, LastFrame         int
	StartSeconds, EndSeconds      *float64 // how far into the video those frames are
	Camera                        string
	Start, End                    time.Time
	Origin, Destination           string
	Distance                      *float64
	MeanSpeed, P85Speed, MaxSpeed *float64
	DistanceUnit, SpeedUnit       string
	ZoneSeconds                   map[string]*float64 // in each polygon that its video has
	Measured                      []*float64          // for each of the options' Measures
}

// ListTracks sums up each track, in order of video and appearance.
func (c *Client) ListTracks(ctx context.Context, dataset string, options TrackOptions) ([]TrackSummary, error) {
	return collect(ctx, c, readTrackSummary, `
		select video, object, coalesce(class, ''), first_frame, last_frame, start_seconds, end_seconds,
			coalesce(camera, ''), start_time, end_time, coalesce(time_zone, ''),
			coalesce(origin, ''), coalesce(destination, ''),
			distance, mean_speed, p85_speed, max_speed, distance_unit, speed_unit, zone_seconds, measured
		from equivocal.list_tracks($1, $2, $3, $4, $5, $6)`,
		dataset, allIfNone(options.Zones), options.Unit, allIfNone(options.Videos), options.Filter, options.Measures)
}

func readTrackSummary(row pgx.CollectableRow) (t TrackSummary, err error) {
	var times clockTimes
	err = row.Scan(&t.Video, &t.Object, &t.Class, &t.FirstFrame, &t.LastFrame, &t.StartSeconds, &t.EndSeconds,
		&t.Camera, &times.start, &times.end, &times.zone, &t.Origin, &t.Destination,
		&t.Distance, &t.MeanSpeed, &t.P85Speed, &t.MaxSpeed, &t.DistanceUnit, &t.SpeedUnit, &t.ZoneSeconds, &t.Measured)
	t.Start, t.End = times.inZone()
	return t, err
}
