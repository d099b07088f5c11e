package engine

import (
	"maps"
	"slices"
	"strings"
	"time"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/store"
	"equivocal/internal/walltime"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

func init() { pgcall.Register("count_events", countEvents) }

const mostCounts = 1_000_000 // rows

// grouping is the argument by.
type grouping struct {
	period        walltime.Period
	camera, class bool
}

func parseGrouping(text string) (g grouping, err error) {
	for _, name := range strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " "))) {
		switch period := map[string]walltime.Period{"hour": walltime.Hour, "day": walltime.Day}[name]; {
		case period != walltime.Whole && g.period != walltime.Whole && period != g.period:
			return g, fault.New(fault.BadValue, "count by hour or by day, not both")
		case period != walltime.Whole:
			g.period = period
		case name == "camera":
			g.camera = true
		case name == "class":
			g.class = true
		default:
			return g, fault.NotFound("grouping", name, []string{"hour", "day", "camera", "class"})
		}
	}
	return g, nil
}

func (g grouping) of(v *store.Video) string {
	if g.camera {
		return v.Camera
	}
	return ""
}

func countEvents(c *pgcall.Call) error {
	var (
		name, text, by string
		videos         []string
		filter         []byte
	)
	if err := c.Args(&name, &text, &by, &videos, &filter); err != nil {
		return err
	}
	g, err := parseGrouping(by)
	if err != nil {
		return err
	}
	f, err := newFinder(c, name, text, videos, filter)
	if err != nil {
		return err
	}
	return f.cached(f.question("count_events "+by), func() error { return f.count(g) })
}

func (f *finder) count(g grouping) error {
	rows, err := f.videoRows("true")
	if err != nil {
		return err
	}
	tally := walltime.NewTally(g.period)
	untimed, err := f.observe(tally, g, rows)
	if err != nil {
		return err
	}
	kinds := map[string]bool{}
	f.inspects = g.class
	err = f.events(func(found videoEvents) error {
		video, classes := rows[found.video], map[string]string(nil)
		if video == nil {
			return store.Unlisted(found.video)
		}
		if g.class && len(f.bound.Variables()) > 0 {
			classes = classesOf(found.segments)
		}
		_, end, _ := video.Observed()
		for _, e := range found.events {
			at, kind := video.Time(e.First), ""
			if !at.Before(end) { // in a last frame that overruns the stated duration
				at = end.Add(-1)
			}
			if classes != nil {
				kind = classes[e.Objects[0]]
			}
			tally.Count(g.of(video), at, kind)
			kinds[kind] = true
		}
		return nil
	})
	if err != nil {
		return err
	}
	if err := f.addKinds(kinds, g); err != nil {
		return err
	}
	if tally.Len()*len(kinds) > mostCounts {
		return tooManyCounts()
	}
	return f.returnCounts(tally.Cells(), slices.Sorted(maps.Keys(kinds)), untimed)
}

// observe adds the footage of the finder's videos. It returns the groups that have some of unknown length.
func (f *finder) observe(tally *walltime.Tally, g grouping, rows map[string]*store.Video) (untimed map[string]bool, err error) {
	untimed, wanted := map[string]bool{}, among(f.want.videos)
	for _, name := range slices.Sorted(maps.Keys(rows)) {
		if !wanted(name) {
			continue
		}
		video := rows[name]
		start, end, ok := video.Observed()
		switch {
		case g.period != walltime.Whole && video.Start.IsZero():
			return nil, fault.New(fault.NotReady, "counting by the clock needs a start time, which video %q lacks", name).
				WithHint("give it with: equivocal set %s --start TIME --timezone ZONE, or with --name-pattern or --manifest", f.name)
		case g.period != walltime.Whole && !ok:
			return nil, predicate.Refusal("counting by the clock", predicate.FrameRate, f.name, name)
		case end.Sub(start) > walltime.Longest || tally.Len() > mostCounts:
			return nil, tooManyCounts()
		case !ok:
			untimed[g.of(video)], end = true, start.Add(1)
		}
		if tally.Observe(g.of(video), start, end); f.call.Context().Err() != nil {
			return nil, f.call.Context().Err()
		}
	}
	return untimed, nil
}

func tooManyCounts() error {
	return fault.New(fault.OverLimit, "there is too much footage to count in that way").
		WithHint("count by day, or in fewer videos: the limits are %d rows, and %d days in one video", mostCounts, walltime.Longest/(24*time.Hour))
}

// addKinds adds the kinds of event that get a zero where there is none.
func (f *finder) addKinds(kinds map[string]bool, g grouping) error {
	catalog, err := f.catalog()
	if err != nil {
		return err
	}
	if g.class {
		for _, class := range catalog.Attributes[tracks.Class] {
			kinds[strings.ToLower(class)] = true
		}
	}
	if len(kinds) == 0 {
		kinds[""] = true
	}
	return nil
}

func (f *finder) returnCounts(cells []*walltime.Cell, kinds []string, untimed map[string]bool) error {
	for _, cell := range cells {
		var local string
		if !cell.Start.IsZero() {
			local = cell.Start.Format("2006-01-02 15:04-07:00")
		}
		for _, kind := range kinds {
			var hours, rate *float64
			if !untimed[cell.Group] && cell.Observed > 0 {
				hours, rate = new(cell.Observed.Hours()), new(float64(cell.Events[kind])/cell.Observed.Hours())
			}
			if err := f.call.Return(orNull(cell.Start), orNull(local), orNull(cell.Group), orNull(kind), cell.Events[kind], hours, rate); err != nil {
				return err
			}
		}
	}
	return nil
}

// classesOf returns the class of each object of a video, in lower case, by id.
func classesOf(segments []*scene.Segment) map[string]string {
	classes := map[string]string{}
	for _, s := range segments {
		for statement := range s.Statements() {
			if statement.Kind == scene.Attribute && strings.EqualFold(statement.Key, tracks.Class) {
				classes[s.ID(statement.Objects[0])] = strings.ToLower(statement.Value)
			}
		}
	}
	return classes
}
