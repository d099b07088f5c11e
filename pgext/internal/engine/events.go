package engine

import (
	"math"
	"time"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/pgext/internal/pgcall"
)

func init() { pgcall.Register("find_severity", findSeverity) }

// videoRows returns the rows of the videos that meet a condition, by name, without their facts or metadata.
// They are shared between calls, and never changed.
func (d *dataset) videoRows(condition string) (map[string]*store.Video, error) {
	const bytesEach = 400
	if rows, ok := kept[map[string]*store.Video](d, "videos where "+condition); ok {
		return rows, nil
	}
	rows := map[string]*store.Video{}
	for row, err := range d.call.Query(`select video, coalesce(camera, ''), start_time, coalesce(time_zone, ''), start_frame,
		coalesce(fps, 0), coalesce(duration, 0), first_frame, last_frame from equivocal.videos where dataset = $1 and (`+condition+`)`, d.name) {
		var v store.Video
		var start *time.Time
		if err == nil {
			err = row.Scan(&v.Name, &v.Camera, &start, &v.TimeZone, &v.StartFrame, &v.FPS, &v.Seconds, &v.First, &v.Last)
		}
		if err != nil {
			return nil, err
		}
		v.Start, rows[v.Name] = orZero(start), &v
	}
	keep(d, "videos where "+condition, rows, int64(bytesEach*len(rows)))
	return rows, nil
}

// returnEvents gives the columns of find for each event, followed by any that more adds.
func (f *finder) returnEvents(more func(row []any, found videoEvents, e match.Event) ([]any, error)) error {
	described, err := f.videoRows("camera is not null or start_time is not null")
	if err != nil {
		return err
	}
	return f.events(func(found videoEvents) error {
		video := described[found.video]
		if video == nil {
			video = &store.Video{}
		}
		var row []any
		for _, e := range found.events {
			row = append(row[:0], found.video, e.First, e.Last, objectsOf(f.bound, e), stepsOf(e),
				orNull(video.Camera), orNull(video.Time(e.First)), orNull(video.Time(e.Last)), orNull(video.TimeZone))
			if more != nil {
				row, err = more(row, found, e)
			}
			if err == nil {
				err = f.call.Return(row...)
			}
			if err != nil {
				return err
			}
		}
		return nil
	})
}

func findSeverity(c *pgcall.Call) error {
	f, err := finderFromArgs(c)
	if err != nil {
		return err
	}
	catalog, err := f.catalogOf(f.want.videos)
	if err != nil {
		return err
	}
	if err := catalog.Require("severity", predicate.Metres, 0); err != nil {
		return err
	}
	if n := len(f.bound.Variables()); n == 0 || n == 1 && catalog.Has()&predicate.EgoVehicle == 0 {
		return fault.New(fault.BadValue, "severity is measured between two objects, and the query has %d", n).
			WithHint("name both, as in Car(a), Cyclist(b), Near(a, b, 3m)")
	}
	gauge, err := predicate.NewGauge(&catalog.Sites)
	if err != nil {
		return err
	}
	f.want.boxes, f.inspects = true, true
	return f.cached(f.question("find_severity"), func() error {
		return f.returnEvents(func(row []any, found videoEvents, e match.Event) ([]any, error) {
			var pair [2]string // the second stays empty for ego
			copy(pair[:], e.Objects)
			s, err := gauge.Measure(found.segments, pair, e.Span)
			if err != nil {
				return nil, err
			}
			for _, value := range []float64{s.Distance, s.Gap, s.ClosingSpeed, s.TimeToCollision, s.PostEncroachment} {
				row = append(row, measured(value))
			}
			return row, c.Context().Err()
		})
	})
}

// measured is NULL for NaN, and otherwise keeps three decimals: millimetres or milliseconds.
func measured(value float64) *float64 {
	if math.IsNaN(value) {
		return nil
	}
	return new(math.Round(value*1000) / 1000)
}
