package table

import (
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/gauge"
	"equivocal/internal/hint"
	"equivocal/internal/parallel"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/store"
	"equivocal/internal/tally"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// tracksRequest asks for a row for each track of some videos, or of all if Videos is nil.
type tracksRequest struct {
	Videos []string
	Sites  predicate.Sites
	gauge.TrackOptions
}

type videoTracks struct {
	Video string
	Rows  []gauge.TrackRow
}

// DescribeTracks yields the videos that have boxes.
var DescribeTracks = dataset.Operation[tracksRequest, videoTracks]{
	Name:    "tracks",
	Produce: describeTracks,
	Compare: func(a, b videoTracks) int { return strings.Compare(a.Video, b.Video) },
}

func describeTracks(segments *dataset.Segments, r tracksRequest, yield func(videoTracks) error) error {
	if err := r.Sites.Check(); err != nil {
		return err
	}
	ctx := segments.Call.Context()
	gauges := make([]*gauge.Gauge, segments.Call.ScanThreads())
	for i := range gauges {
		gauges[i] = gauge.New(ctx, &r.Sites)
	}
	return segments.ScanVideos(dataset.Selection{Videos: r.Videos, Boxes: true}, func(videos []dataset.Video) error {
		found := make([]videoTracks, len(videos))
		err := parallel.Each(ctx, len(gauges), len(videos), func(thread, i int) (err error) {
			if err := gauges[thread].Open(videos[i].Scenes); err != nil {
				return err
			}
			found[i].Video = videos[i].Name
			found[i].Rows, err = gauges[thread].TrackRows(r.TrackOptions)
			return err
		})
		if err != nil {
			return err
		}
		return dataset.YieldEach(found, yield)
	})
}

// tracksArguments are those that list_tracks and count_movements share.
type tracksArguments struct {
	zones, videos, measures []string
	filter                  []byte
}

func (a *tracksArguments) request(d *dataset.Dataset) (r tracksRequest, catalog *predicate.Catalog, err error) {
	r.Videos, err = d.ChooseVideos(a.videos, a.filter)
	if err != nil {
		return r, nil, err
	}
	catalog, err = d.Catalog(r.Videos)
	if err != nil {
		return r, nil, err
	}
	var variables []string
	r.Summaries, variables, err = gauge.BindSummaries(a.measures, nil, catalog)
	if err != nil {
		return r, nil, err
	}
	if len(variables) > 1 {
		return r, nil, fault.New(fault.BadValue, "a track is one object, but measures name %s", fault.List(variables)).
			WithHint("use one variable throughout; for two objects, measure the events of a query")
	}
	r.Zones, err = gauge.ZoneNames(&catalog.Sites, a.zones)
	r.Sites = catalog.Sites.Only(r.Zones, false)
	return r, catalog, err
}

func (a *tracksArguments) resultKey(function, option string, r tracksRequest) cache.ResultKey {
	options := fmt.Sprintf("%q %q %q", option, r.Zones, a.measures)
	return cache.ResultKey{Function: function, Options: options, Videos: r.Videos}
}

// ListTracks is list_tracks.
func ListTracks(c *pgcall.Call) error {
	var args tracksArguments
	var unit *string
	d, err := dataset.FromArgs(c, &args.zones, &unit, &args.videos, &args.filter, &args.measures)
	if err != nil {
		return err
	}
	r, catalog, err := args.request(d)
	if err != nil {
		return err
	}
	r.SpeedUnit, err = gauge.SpeedUnit(catalog, pgcall.OrZero(unit))
	if err != nil {
		return err
	}
	r.Sites = catalog.Sites.Only(r.Zones, true)
	return d.Cache.ReturnRows(args.resultKey("list_tracks", r.SpeedUnit, r), func() error {
		rows, err := d.VideoRows("true", r.Videos, false)
		if err != nil {
			return err
		}
		return DescribeTracks.Run(d.Segments, r, func(found videoTracks) error {
			if rows[found.Video] == nil {
				return store.Unlisted(found.Video)
			}
			return returnTracks(c, rows[found.Video], found.Rows, r.SpeedUnit)
		})
	})
}

func returnTracks(c *pgcall.Call, video *store.Video, rows []gauge.TrackRow, speedUnit string) error {
	distanceUnit := string(query.Metres)
	if speedUnit == string(query.PixelSpeed) {
		distanceUnit = string(query.Pixels)
	}
	seconds := func(frames int) *float64 { return gauge.Rounded(float64(frames) / video.FPS) }
	for _, t := range rows {
		inside := make(map[string]*float64, len(t.Inside))
		for zone, frames := range t.Inside {
			inside[zone] = seconds(frames)
		}
		err := c.Return(video.Name, t.ID, pgcall.OrNull(t.Class), t.First, t.Last,
			seconds(int(t.First-video.StartFrame)), seconds(int(t.Last-video.StartFrame)),
			pgcall.OrNull(video.Camera), pgcall.OrNull(video.Time(t.First)), pgcall.OrNull(video.Time(t.Last)),
			pgcall.OrNull(video.TimeZone), pgcall.OrNull(t.Origin), pgcall.OrNull(t.Destination),
			t.Distance, distanceUnit, t.MeanSpeed, t.P85Speed, t.MaxSpeed, speedUnit, inside,
			pgcall.NumbersOf(t.Values))
		if err != nil {
			return err
		}
	}
	return nil
}

// CountMovements is count_movements.
func CountMovements(c *pgcall.Call) error {
	var args tracksArguments
	var by string
	d, err := dataset.FromArgs(c, &args.zones, &by, &args.videos, &args.filter, &args.measures)
	if err != nil {
		return err
	}
	r, _, err := args.request(d)
	if err != nil {
		return err
	}
	counting, err := newCounting(d, r.Videos, by)
	if err != nil {
		return err
	}
	if r.Zones == nil {
		return noZones(d.Name, "counting movements")
	}
	if g := counting.By; g.Object || g.Zone || g.Direction {
		return fault.New(fault.BadValue, "movements are not counted by object, zone or direction").
			WithHint("%s gives each object's origin and destination", hint.Either("list_tracks", "equivocal tracks"))
	}
	counting.Statistics = gauge.Statistics(r.Summaries)
	return d.Cache.ReturnRows(args.resultKey("count_movements", by, r), func() error {
		counts, err := tally.New(c.Context(), counting.Options, counting.videos)
		if err != nil {
			return err
		}
		add := func(found videoTracks) error { return counts.AddMovements(found.Video, found.Rows) }
		if err := DescribeTracks.Run(d.Segments, r, add); err != nil {
			return err
		}
		return counts.Rows(func(row tally.Row) error {
			return c.Return(pgcall.OrNull(row.Period), pgcall.OrNull(row.LocalTime), row.StartSeconds,
				pgcall.OrNull(row.Camera), pgcall.OrNull(row.Video), row.Metadata,
				pgcall.OrNull(row.Origin), pgcall.OrNull(row.Destination), pgcall.OrNull(row.Class),
				row.Events, row.HoursObserved, row.PerHour, pgcall.NumbersOf(row.Values))
		})
	})
}

func noZones(dataset, what string) error {
	return fault.New(fault.NotReady, "%s needs zones or lines, and there are none", what).
		WithHint("add them with: "+hint.Either(
			"SELECT equivocal.set_zone(%s, 'NAME', '[[x, y], ...]')", "equivocal zone add %s NAME X,Y...",
		), hint.Name(dataset))
}
