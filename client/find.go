package client

import (
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/store"
)

// Event is one occurrence of a query, in its video's own frame numbers.
type Event struct {
	Video                 string
	FirstFrame, LastFrame int
	Objects               map[string]string // each variable's object id
	Steps                 [][2]int          // the first and last frame of each step's whole run
	Camera                string
	// Start and End are the times of the first and last frame, in the camera's zone; zero if the video has no clock.
	Start, End time.Time
	Severity   *Severity // if it was asked for
}

// Find returns a query's events, in order of video and time. Naming videos limits it to those.
func (c *Client) Find(ctx context.Context, dataset, query string, videos ...string) ([]Event, error) {
	return c.FindWith(ctx, dataset, query, FindOptions{Selection: Selection{Videos: videos}})
}

// FindOptions say which events are wanted, and what of them.
type FindOptions struct {
	Selection
	Severity bool
	SortBy   string // one of Measures, for the worst first; it implies Severity
	Limit    int    // 0 is none
}

// FindWith is Find with options.
func (c *Client) FindWith(ctx context.Context, dataset, query string, options FindOptions) (events []Event, err error) {
	function, measures, order := "find", "", "ordinality"
	if options.Severity || options.SortBy != "" {
		function, measures = "find_severity", ", "+strings.Join(Measures, ", ")
	}
	if options.SortBy != "" {
		if order, err = worstFirst(options.SortBy); err != nil {
			return nil, err
		}
		order += ", ordinality"
	}
	return collect(ctx, c, func(row pgx.CollectableRow) (Event, error) { return readEvent(row, measures != "") },
		fmt.Sprintf(`select video, first_frame, last_frame, objects, steps, coalesce(camera, ''), start_time, end_time, coalesce(time_zone, '')%s
			from equivocal.%s($1, $2, $3, $4) with ordinality order by %s limit nullif($5::bigint, 0)`, measures, function, order),
		dataset, query, allIfNone(options.Videos), options.Filter, options.Limit)
}

func readEvent(row pgx.CollectableRow, severity bool) (e Event, err error) {
	var start, end *time.Time
	var zone string
	into := []any{&e.Video, &e.FirstFrame, &e.LastFrame, &e.Objects, &e.Steps, &e.Camera, &start, &end, &zone}
	if severity {
		s := &Severity{}
		e.Severity = s
		into = append(into, &s.Distance, &s.Gap, &s.ClosingSpeed, &s.TimeToCollision, &s.PostEncroachment, &s.Angle)
	}
	if err = row.Scan(into...); err == nil && start != nil && end != nil {
		e.Start, e.End = store.InZone(*start, zone), store.InZone(*end, zone)
	}
	return e, err
}

// FindSegments returns the names of the segments that hold a query's event. Naming videos limits it to those.
func (c *Client) FindSegments(ctx context.Context, dataset, query string, videos ...string) ([]string, error) {
	return c.FindSegmentsIn(ctx, dataset, query, Selection{Videos: videos})
}

// FindSegmentsIn is FindSegments in a selection of videos.
func (c *Client) FindSegmentsIn(ctx context.Context, dataset, query string, in Selection) ([]string, error) {
	return collect(ctx, c, pgx.RowTo[string], "select segment from equivocal.find_segments($1, $2, $3, $4)", dataset, query, allIfNone(in.Videos), in.Filter)
}

func allIfNone(names []string) []string {
	if len(names) == 0 {
		return nil
	}
	return names
}

// Form is a way to write a query as SQL.
type Form string

// The forms.
const (
	Compact    Form = "compact"    // around segment_match
	Relational Form = "relational" // joins over one row for each box
)

// SQL returns a statement that gives what FindSegments does.
func (c *Client) SQL(ctx context.Context, dataset, query string, form Form) (string, error) {
	return value[string](ctx, c, "select equivocal.query_sql($1, $2, $3)", dataset, query, form)
}
