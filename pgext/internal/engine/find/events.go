package find

import (
	"time"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// Events is find.
func Events(c *pgcall.Call) error {
	d, r, err := requestFromArgs(c)
	if err != nil {
		return err
	}
	return d.Cache.ReturnRows(r.resultKey("find", ""), func() error {
		return returnEvents(d, eventsRequest{request: r})
	})
}

// Severity is find_severity.
func Severity(c *pgcall.Call) error {
	d, r, err := requestFromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := d.Catalog(r.Videos)
	if err != nil {
		return err
	}
	if err := catalog.Require("severity", predicate.Metres, 0); err != nil {
		return err
	}
	if n := len(r.Bound.Variables()); n == 0 || n == 1 && catalog.Has()&predicate.EgoVehicle == 0 {
		return fault.New(fault.BadValue, "severity is measured between two objects, and the query has %d", n).
			WithHint("name both, as in Car(a), Cyclist(b), Near(a, b, 3m)")
	}
	return d.Cache.ReturnRows(r.resultKey("find_severity", ""), func() error {
		return returnEvents(d, eventsRequest{request: r, Severity: new(catalog.Sites.Only(nil, true))})
	})
}

// returnEvents gives the columns of find for each event, followed by any of severity.
func returnEvents(d *dataset.Dataset, r eventsRequest) error {
	described, err := videoRows(d, "camera is not null or start_time is not null")
	if err != nil {
		return err
	}
	var row []any
	var undescribed store.Video
	return eachVideoWithEvents(d, r, func(found videoEvents) error {
		video := described[found.Video]
		if video == nil {
			video = &undescribed
		}
		for i, e := range found.Events {
			row = append(row[:0], found.Video, e.First, e.Last, objectsOf(r.Bound.Bound, e), stepsOf(e),
				pgcall.OrNull(video.Camera), pgcall.OrNull(video.Time(e.First)), pgcall.OrNull(video.Time(e.Last)),
				pgcall.OrNull(video.TimeZone))
			if r.Severity != nil {
				for _, value := range found.Severities[i] {
					row = append(row, value)
				}
			}
			if err := d.Call.Return(row...); err != nil {
				return err
			}
		}
		return nil
	})
}

// objectsOf is an event's column objects: {variable: id}.
func objectsOf(bound *match.Bound, e match.Event) map[string]string {
	objects := make(map[string]string, len(e.Objects))
	for i, variable := range bound.Variables() {
		objects[variable] = e.Objects[i]
	}
	return objects
}

// stepsOf is an event's column steps: [first, last] for each.
func stepsOf(e match.Event) [][2]int32 {
	steps := make([][2]int32, len(e.Steps))
	for i, run := range e.Steps {
		steps[i] = [2]int32{run.First, run.Last}
	}
	return steps
}

const videoRowsKey cache.Key[map[string]*store.Video] = "videos"

// videoRows returns the rows of the videos that meet a condition, by name, without their facts or metadata.
func videoRows(d *dataset.Dataset, condition string) (map[string]*store.Video, error) {
	const bytesEach = 400
	return videoRowsKey.For(condition).Load(d.Cache, func() (map[string]*store.Video, int64, error) {
		rows := map[string]*store.Video{}
		for row := range d.Call.Query(`select video, coalesce(camera, ''), start_time, coalesce(time_zone, ''),
				start_frame, coalesce(fps, 0), coalesce(duration, 0), first_frame, last_frame
			from equivocal.videos where dataset = $1 and (`+condition+`)`, d.Name) {
			var v store.Video
			var start *time.Time
			err := row.Scan(&v.Name, &v.Camera, &start, &v.TimeZone, &v.StartFrame,
				&v.FPS, &v.Seconds, &v.First, &v.Last)
			if err != nil {
				return nil, 0, err
			}
			v.Start, rows[v.Name] = pgcall.OrZero(start), &v
		}
		return rows, bytesEach * int64(len(rows)), nil
	})
}
