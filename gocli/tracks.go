package main

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func tracksCommand(a *app) *cobra.Command {
	var options client.TrackOptions
	command := &cobra.Command{
		Use:     "tracks DATASET",
		Short:   "List each track's times, origin, destination, distance, speeds and seconds in each zone",
		Example: "  equivocal tracks roads --unit km/h --zones north,east,south,west --output csv",
		Args:    cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			tracks, err := db.ListTracks(ctx, args[0], options)
			if err != nil {
				return err
			}
			headings, err := db.MeasureHeadings(ctx, args[0], options.Measures, options.Selection)
			if err != nil {
				return err
			}
			return a.printCounted(trackResults(tracks, headings), "track")
		}),
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Zones, "zones", nil, "use only the zones and lines with these `NAMES`")
	flags.StringVar(&options.Unit, "unit", "",
		"the `UNIT` of speed, such as km/h (default: m/s, or without metres px/s)")
	addMeasureFlag(command, &options.Measures, "each track")
	addSelectionFlags(command, &options.Selection)
	return command
}

func trackResults(tracks []client.TrackSummary, measures []string) *output.Table {
	type track = client.TrackSummary
	t := output.TableOf(tracks)
	t.Column("video", func(s *track) output.Cell { return output.Text(s.Video) })
	t.Column("object", func(s *track) output.Cell { return output.Text(s.Object) })
	t.Column("class", func(s *track) output.Cell { return output.Optional(s.Class) })
	t.Column("first_frame", func(s *track) output.Cell { return output.Int(s.FirstFrame) })
	t.Column("last_frame", func(s *track) output.Cell { return output.Int(s.LastFrame) })
	t.Number("start_seconds", 2, func(s *track) *float64 { return s.StartSeconds })
	t.Number("end_seconds", 2, func(s *track) *float64 { return s.EndSeconds })
	t.IfAny("camera", func(s *track) output.Cell { return output.Optional(s.Camera) })
	t.IfAny("start_time", func(s *track) output.Cell { return output.Time(s.Start, time.DateTime) })
	t.IfAny("end_time", func(s *track) output.Cell { return output.Time(s.End, time.TimeOnly) })
	t.Column("origin", func(s *track) output.Cell { return output.Optional(s.Origin) })
	t.Column("destination", func(s *track) output.Cell { return output.Optional(s.Destination) })
	t.Number("distance", 2, func(s *track) *float64 { return s.Distance })
	t.Column("distance_unit", func(s *track) output.Cell { return output.Text(s.DistanceUnit) })
	t.Number("mean_speed", 2, func(s *track) *float64 { return s.MeanSpeed })
	t.Number("p85_speed", 2, func(s *track) *float64 { return s.P85Speed })
	t.Number("max_speed", 2, func(s *track) *float64 { return s.MaxSpeed })
	t.Column("speed_unit", func(s *track) output.Cell { return output.Text(s.SpeedUnit) })
	zones := map[string]bool{}
	for i := range tracks {
		for zone := range tracks[i].ZoneSeconds {
			zones[zone] = true
		}
	}
	for _, zone := range slices.Sorted(maps.Keys(zones)) {
		t.Number("seconds_in_"+zone, 2, func(s *track) *float64 { return s.ZoneSeconds[zone] })
	}
	addMeasureColumns(t, measures, func(s *track) []*float64 { return s.Measured })
	return t.Table
}
