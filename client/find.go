package client

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"

	"equivocal/fault"
	"equivocal/internal/gauge"
	"equivocal/internal/store"
)

// Event is one occurrence of a query, in its video's own frame numbers.
type Event struct {
	Video                 string
	FirstFrame, LastFrame int
	Objects               map[string]string // each variable's object id
	ObjectList            [][2]string       `json:",omitempty"` // in its place with FindOptions.ListObjects, in order of variable
	Steps                 [][2]int          // the first and last frame of each step's whole run
	Camera                string
	// Start and End are the times of the first and last frame, in the camera's zone; zero if the video has no clock.
	Start, End time.Time
	// StartSeconds is how far into its video it starts, and Seconds how long it lasts; nil without a frame rate.
	StartSeconds, Seconds *float64
	Severity              *Severity  // if it was asked for
	Measured              []*float64 // for each of FindOptions.AllMeasures; nil where it is unknown
	Review                *Review    // if FindOptions.Verdicts were given
}

// Find returns a query's events, in order of video and time. Naming videos limits it to those.
func (c *Client) Find(ctx context.Context, dataset, query string, videos ...string) ([]Event, error) {
	return c.FindWith(ctx, dataset, query, FindOptions{Selection: Selection{Videos: videos}})
}

// FindOptions say which events are wanted, and what of them.
type FindOptions struct {
	Selection
	Severity bool
	Measures []string // statistics over each event, such as "max Speed(a) in km/h"
	// Verdicts keeps the events that have one of these VerdictWords, and adds their reviews.
	Verdicts []string
	// SortBy is such a statistic, "seconds", or a column of severity, which then implies Severity.
	// The greatest come first, unless it is a least value.
	SortBy  string
	Reverse bool // the order
	Limit   int  // 0 is none
	// ListObjects gives each event an ObjectList and no Objects, whose maps take much of the time of a long result.
	ListObjects bool
}

// FindWith is Find with options.
func (c *Client) FindWith(ctx context.Context, dataset, query string, options FindOptions) ([]Event, error) {
	order, err := options.resolveOrder()
	if err != nil {
		return nil, err
	}
	if err := checkVerdicts(options.Verdicts); err != nil {
		return nil, err
	}
	function, columns, reviewed := "find", "", ""
	args := []any{dataset, query, allIfNone(options.Videos), options.Filter, options.Limit, options.AllMeasures()}
	if options.Severity {
		function = "find_severity"
		columns = ", " + strings.Join(Measures, ", ") + ", ground_x, ground_y, coalesce(kind, '')"
	}
	if len(options.Verdicts) > 0 {
		columns += ", coalesce(verdict, 'none'), coalesce(note, '')"
		reviewed, args = withVerdicts+" where coalesce(verdict, 'none') = any ($7)", append(args, options.Verdicts)
	}
	return collect(ctx, c, options.eventReader(),
		fmt.Sprintf(`select video, first_frame, last_frame, objects, steps, coalesce(camera, ''),
				start_time, end_time, coalesce(time_zone, ''), start_seconds, seconds, measured%s
			from equivocal.%s($1, $2, $3, $4, $6) with ordinality%s order by %s limit nullif($5::bigint, 0)`,
			columns, function, reviewed, order), args...)
}

// AllMeasures is Measures, and then any other that events are sorted by.
func (o *FindOptions) AllMeasures() []string {
	if !o.sortsByMeasure() || slices.Contains(o.Measures, o.SortBy) {
		return o.Measures
	}
	return append(slices.Clip(o.Measures), o.SortBy)
}

func (o *FindOptions) sortsByMeasure() bool { return strings.Contains(o.SortBy, "(") }

// resolveOrder gives the ORDER BY, and asks for what that needs.
func (o *FindOptions) resolveOrder() (string, error) {
	column, descending := strings.ToLower(o.SortBy), true
	switch at := slices.Index(Measures, column); {
	case column == "":
		column, descending = "ordinality", false
	case at >= 0:
		o.Severity, descending = true, gauge.SeverityColumns[at].Worst.Descending()
	case o.sortsByMeasure():
		statistic, _, _ := gauge.CutStatistic(o.SortBy)
		column = fmt.Sprintf("measured[%d]", 1+slices.Index(o.AllMeasures(), o.SortBy))
		descending = statistic.Descending()
	case column != "seconds":
		return "", fault.NotFound("measure", o.SortBy, append([]string{"seconds", "max Speed(a)"}, Measures...))
	}
	if descending != o.Reverse {
		column += " desc nulls last"
	}
	if o.SortBy == "" {
		return column, nil
	}
	return column + ", ordinality", nil
}

// eventReader has the columns' targets once, for all rows.
func (o *FindOptions) eventReader() pgx.RowToFunc[Event] {
	var (
		e        Event
		times    clockTimes
		severity Severity
		review   Review
	)
	into := []any{
		&e.Video, &e.FirstFrame, &e.LastFrame, &objectsColumn{into: &e, asList: o.ListObjects}, stepsColumn{&e.Steps},
		&e.Camera, &times.start, &times.end, &times.zone, &e.StartSeconds, &e.Seconds, &e.Measured,
	}
	if o.Severity {
		for _, field := range severity.fields() {
			into = append(into, field)
		}
		into = append(into, &severity.GroundX, &severity.GroundY, &severity.Kind)
	}
	if len(o.Verdicts) > 0 {
		into = append(into, &review.Verdict, &review.Note)
	}
	return func(row pgx.CollectableRow) (Event, error) {
		err := row.Scan(into...)
		if e.Start, e.End = times.inZone(); o.Severity {
			e.Severity = new(severity)
		}
		if len(o.Verdicts) > 0 {
			e.Review = new(review)
		}
		return e, err
	}
}

// clockTimes is the columns start_time, end_time and time_zone.
type clockTimes struct {
	start, end *time.Time
	zone       string
}

func (t clockTimes) inZone() (start, end time.Time) {
	if t.start == nil || t.end == nil {
		return start, end
	}
	return store.InZone(*t.start, t.zone), store.InZone(*t.end, t.zone)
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
