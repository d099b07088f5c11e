package client

import (
	"context"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/ingest/manifest"
)

// Selection limits a search or a count to the videos that are named and pass the filter. The zero value is all of them.
type Selection struct {
	Videos []string
	Filter Filter
}

// Severity holds the worst values, over an event's frames, between its first two objects, or its
// only one and ego. One is nil where the video cannot give it or it never applies.
type Severity struct {
	Distance, Gap    *float64 // the least, in metres, between centres and between edges
	ClosingSpeed     *float64 // the greatest, in metres a second
	TimeToCollision  *float64 // the least, in seconds
	PostEncroachment *float64
	Angle            *float64 // in degrees, between their paths where PostEncroachment is least
}

// Measures are the columns of severity, in the order of its fields.
var Measures = []string{"distance", "gap", "closing_speed", "ttc", "pet", "angle"}

// worstFirst is the ORDER BY for one of Measures.
func worstFirst(measure string) (string, error) {
	for _, known := range Measures {
		if strings.EqualFold(measure, known) && (known == "closing_speed" || known == "angle") {
			return known + " desc nulls last", nil
		} else if strings.EqualFold(measure, known) {
			return known, nil
		}
	}
	return "", fault.NotFound("measure", measure, Measures)
}

// Count is the number of events in one group. Fields that it is not grouped by are zero.
type Count struct {
	Period        *time.Time // the start of the hour or day
	LocalTime     string     // the same on the camera's clock, such as "2026-10-25 02:00+01:00"
	Camera, Class string
	Events        int
	HoursObserved *float64 // nil, like PerHour, if a video lacks a frame rate
	PerHour       *float64
}

// CountEvents counts a query's events by any of "hour" or "day", "camera" and "class", or in all.
// Groups with footage and no events have a count of 0; those without footage are left out.
func (c *Client) CountEvents(ctx context.Context, dataset, query string, in Selection, by ...string) ([]Count, error) {
	return collect(ctx, c, pgx.RowToStructByPos[Count], `
		select period, coalesce(local_time, ''), coalesce(camera, ''), coalesce(class, ''), events, hours_observed, per_hour
		from equivocal.count_events($1, $2, $3, $4, $5)`, dataset, query, strings.Join(by, ","), allIfNone(in.Videos), in.Filter)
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
