package gauge

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// TrackOptions say what is wanted of each track.
type TrackOptions struct {
	Zones     []string // among which to find routes; the earlier wins a tie
	SpeedUnit string   // "" for no Motion
	Summaries []Summary
}

// TrackRow is what a table shows of a track.
type TrackRow struct {
	Track
	Route
	Motion
	Values []*float64 `json:",omitempty"` // of the summaries
}

// TrackRows describes each of the video's tracks.
func (g *Gauge) TrackRows(options TrackOptions) ([]TrackRow, error) {
	probes := g.routeProbes(options.Zones)
	g.prepareMotion(options.SpeedUnit)
	rows := make([]TrackRow, len(g.tracks))
	for i := range g.tracks {
		t, visits := &g.tracks[i], make([]visit, len(probes))
		g.motion.reset()
		err := g.during([]string{t.ID}, t.Span, func(s stretch) error {
			if err := s.lookFor(probes, visits); err != nil {
				return err
			}
			return g.motion.add(s)
		})
		if err != nil {
			return nil, err
		}
		rows[i] = TrackRow{Track: *t, Motion: g.sumUpMotion()}
		rows[i].Route, err = g.route(t, probes, visits)
		if err != nil {
			return nil, err
		}
		rows[i].Values, err = g.summarize(options.Summaries, []string{t.ID}, t.Span)
		if err != nil {
			return nil, err
		}
	}
	return rows, nil
}

// SpeedUnit checks a unit against the videos. For "" it chooses m/s if all have motion in metres, and else px/s.
func SpeedUnit(catalog *predicate.Catalog, unit string) (string, error) {
	const onGround = predicate.Metres | predicate.Steady
	switch dimension := (query.Amount{Unit: unit}).Dimension(); {
	case unit == "" && catalog.Has()&onGround == onGround:
		return string(query.Speed), nil
	case unit == "":
		return string(query.PixelSpeed), nil
	case dimension == query.Speed:
		return unit, catalog.Require("a speed in "+unit, onGround|predicate.FrameRate, 0)
	case dimension == query.PixelSpeed:
		return unit, catalog.Require("a speed in "+unit, predicate.FrameRate, 0)
	}
	return "", fault.New(fault.BadValue, "%q is not a unit of speed", unit).
		WithHint("give one such as m/s, km/h, mph or px/s")
}

// ZoneNames checks names of zones and lines, and spells them as the dataset does. Nil stands for all.
func ZoneNames(sites *predicate.Sites, names []string) (spelled []string, err error) {
	known := slices.Concat(sites.Names(false), sites.Names(true))
	if names == nil {
		names = known
	}
	for _, name := range names {
		at := indexOfName(known, name)
		if at < 0 {
			return nil, fault.NotFound("zone", name, known)
		}
		if !slices.Contains(spelled, known[at]) {
			spelled = append(spelled, known[at])
		}
	}
	return spelled, nil
}

func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(known string) bool { return tracks.SameName(known, name) })
}
