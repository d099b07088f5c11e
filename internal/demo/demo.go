// Package demo has the dataset that the demo makes, which benchmarks use too.
package demo

import (
	"context"
	"iter"
	"slices"
	"time"

	"equivocal/client"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// What the demo's videos are.
const (
	Videos  = 12
	minutes = 10 // in each
	Camera  = "mast"
)

// Survey gives a dataset the street's zones and calibration, where it has none.
func Survey(ctx context.Context, db *client.Client, dataset string) error {
	scope := client.Scope{Camera: Camera}
	zones, err := db.Zones(ctx, dataset, scope)
	if err != nil {
		return err
	}
	var missing []client.Zone
	for _, z := range streetsim.Zones() {
		if !slices.ContainsFunc(zones, func(has client.Zone) bool { return has.Name == z.Name }) {
			shape := predicate.Zone{Name: z.Name, Line: z.Line, Paths: [][]calibration.Point{z.Points}}
			missing = append(missing, client.Zone{Scope: scope, Zone: shape})
		}
	}
	if missing != nil {
		if err := db.SetZones(ctx, dataset, missing...); err != nil {
			return err
		}
	}
	calibrations, err := db.Calibrations(ctx, dataset)
	if err == nil && len(calibrations) == 0 {
		_, err = db.Calibrate(ctx, dataset, scope, calibration.Survey(streetsim.Marks()))
	}
	return err
}

// Street films the street for a few minutes in each of some hours of a day.
func Street(videos int, metadata map[string]string) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		morning := time.Date(2026, time.May, 4, 8, 0, 0, 0, time.UTC)
		for i := range videos {
			video := streetsim.Generate(streetsim.Options{Seconds: 60 * minutes}, i)
			video.Camera, video.Start = Camera, morning.Add(time.Duration(i)*time.Hour)
			video.Metadata = metadata
			if !yield(video, nil) {
				return
			}
		}
	}
}
