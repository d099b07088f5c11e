package find

import (
	"maps"
	"slices"
	"strings"
	"time"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/internal/walltime"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
	"equivocal/tracks"
)

const maxCountRows = 1_000_000

// grouping is the argument by.
type grouping struct {
	period        walltime.Period
	camera, class bool
}

func parseGrouping(text string) (g grouping, err error) {
	periods := map[string]walltime.Period{"hour": walltime.Hour, "day": walltime.Day}
	for _, name := range strings.Fields(strings.ToLower(strings.ReplaceAll(text, ",", " "))) {
		switch period, isPeriod := periods[name]; {
		case isPeriod && g.period != walltime.Whole && period != g.period:
			return g, fault.New(fault.BadValue, "count by hour or by day, not both")
		case isPeriod:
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

// Count is count_events.
func Count(c *pgcall.Call) error {
	var by string
	d, r, err := requestFromArgs(c, &by)
	if err != nil {
		return err
	}
	g, err := parseGrouping(by)
	if err != nil {
		return err
	}
	return d.Cache.ReturnRows(r.resultKey("count_events", by), func() error {
		videos, err := videoRows(d, "true")
		if err != nil {
			return err
		}
		counts := counter{d, g, videos, walltime.NewTally(g.period), map[string]bool{}, map[string]bool{}, seams{}}
		if err := counts.addFootage(r.Videos); err != nil {
			return err
		}
		if err := eachVideoWithEvents(d, eventsRequest{request: r, Classes: g.class}, counts.addEvents); err != nil {
			return err
		}
		for _, start := range counts.seams.begun() {
			counts.add(start)
		}
		if err := counts.addAbsentClasses(); err != nil {
			return err
		}
		return counts.returnRows()
	})
}

type counter struct {
	d       *dataset.Dataset
	by      grouping
	videos  map[string]*store.Video
	tally   *walltime.Tally
	untimed map[string]bool // the groups that have footage of unknown length
	classes map[string]bool // those that get a row in each period
	seams   seams
}

// addFootage observes some videos, or all.
func (c *counter) addFootage(videos []string) error {
	wanted, byClock := dataset.Among(videos), c.by.period != walltime.Whole
	for _, name := range slices.Sorted(maps.Keys(c.videos)) {
		if err := c.d.Call.Context().Err(); err != nil {
			return err
		}
		if !wanted(name) {
			continue
		}
		video := c.videos[name]
		start, end, timed := video.Observed()
		switch {
		case byClock && video.Start.IsZero():
			return fault.New(fault.NotReady, "counting by the clock needs a start time, which video %q lacks", name).
				WithHint("give it with: "+hint.Either(
					`SELECT equivocal.set_videos(%s, '[{"video": "NAME", "start": "TIME", "timezone": "ZONE"}]')`,
					"equivocal set %s --start TIME --timezone ZONE, or with --name-pattern or --manifest",
				), hint.Name(c.d.Name))
		case byClock && !timed:
			return predicate.Refusal("counting by the clock", predicate.FrameRate, predicate.Everything, c.d.Name, name)
		case end.Sub(start) > walltime.Longest || c.tally.Len() > maxCountRows:
			return tooManyCounts()
		case !timed:
			c.untimed[c.by.of(video)], end = true, start.Add(1)
		}
		c.tally.Observe(c.by.of(video), start, end)
	}
	return nil
}

func (c *counter) addEvents(found videoEvents) error {
	video := c.videos[found.Video]
	if video == nil {
		return store.Unlisted(found.Video)
	}
	_, end, _ := video.Observed()
	for i, e := range found.Events {
		at, class := video.Time(e.First), ""
		if !at.Before(end) { // in a last frame that overruns the stated duration
			at = end.Add(-1)
		}
		if c.by.class {
			class = found.Classes[i]
		}
		if start := (eventStart{video, class, at}); !c.seams.hold(video, e, start) {
			c.add(start)
		}
	}
	return nil
}

func (c *counter) add(start eventStart) {
	c.tally.Count(c.by.of(start.video), start.at, start.class)
	c.classes[start.class] = true
}

// addAbsentClasses adds those that get a zero.
func (c *counter) addAbsentClasses() error {
	catalog, err := c.d.Catalog(nil)
	if err != nil {
		return err
	}
	if c.by.class {
		for _, class := range catalog.Attributes[tracks.Class] {
			c.classes[strings.ToLower(class)] = true
		}
	}
	if len(c.classes) == 0 {
		c.classes[""] = true
	}
	return nil
}

func (c *counter) returnRows() error {
	if c.tally.Len()*len(c.classes) > maxCountRows {
		return tooManyCounts()
	}
	classes := slices.Sorted(maps.Keys(c.classes))
	for _, cell := range c.tally.Cells() {
		var local string
		if !cell.Start.IsZero() {
			local = cell.Start.Format("2006-01-02 15:04-07:00")
		}
		for _, class := range classes {
			var hours, rate *float64
			if !c.untimed[cell.Group] && cell.Observed > 0 {
				hours, rate = new(cell.Observed.Hours()), new(float64(cell.Events[class])/cell.Observed.Hours())
			}
			err := c.d.Call.Return(pgcall.OrNull(cell.Start), pgcall.OrNull(local), pgcall.OrNull(cell.Group),
				pgcall.OrNull(class), cell.Events[class], hours, rate)
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func tooManyCounts() error {
	return fault.New(fault.OverLimit, "there is too much footage to count in that way").
		WithHint("count by day, or in fewer videos: the limits are %d rows, and %d days in one video",
			maxCountRows, walltime.Longest/(24*time.Hour))
}
