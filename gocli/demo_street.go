package main

import (
	"context"
	"slices"
	"time"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/predicate"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

const (
	demoVideos  = 12
	demoMinutes = 10 // in each
	demoCamera  = "mast"
	// Metadata that tells the demo's videos from the user's own.
	demoKey, demoValue = "made_by", "equivocal demo"
)

// setUpDemo gives a dataset what it lacks of the demo's street, and changes nothing that it has.
func setUpDemo(ctx context.Context, db *client.Client, dataset string) error {
	if err := importDemo(ctx, db, dataset); err != nil {
		return err
	}
	return surveyStreet(ctx, db, dataset)
}

// surveyStreet gives a dataset the street's zones and calibration, where it has none.
func surveyStreet(ctx context.Context, db *client.Client, dataset string) error {
	scope := client.Scope{Camera: demoCamera}
	zones, err := db.Zones(ctx, dataset, scope)
	if err != nil {
		return err
	}
	var missing []client.Zone
	for _, z := range streetsim.Zones() {
		if !slices.ContainsFunc(zones, func(has client.Zone) bool { return has.Name == z.Name }) {
			missing = append(missing, client.Zone{Scope: scope, Zone: predicate.Zone{Name: z.Name, Line: z.Line, Paths: [][]calibration.Point{z.Points}}})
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

func importDemo(ctx context.Context, db *client.Client, dataset string) error {
	datasets, err := db.Datasets(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(datasets, func(d client.Dataset) bool { return d.Name == dataset && d.Videos > 0 }) {
		_, err := db.Import(ctx, dataset, demoStreet, client.ImportOptions{})
		return err
	}
	videos, err := db.ListVideos(ctx, dataset)
	if err == nil && !slices.ContainsFunc(videos, func(v client.Video) bool { return v.Metadata[demoKey] == demoValue }) {
		return fault.New(fault.Duplicate, "dataset %q holds videos of your own", dataset).WithHint("give the demo another with --dataset NAME")
	}
	return err
}

// demoStreet films the street for a few minutes in each hour of a day.
func demoStreet(yield func(*tracks.Video, error) bool) {
	morning := time.Date(2026, time.May, 4, 8, 0, 0, 0, time.UTC)
	for i := range demoVideos {
		video := streetsim.Generate(streetsim.Options{Seconds: 60 * demoMinutes}, i)
		video.Camera, video.Start = demoCamera, morning.Add(time.Duration(i)*time.Hour)
		video.Metadata = map[string]string{demoKey: demoValue}
		if !yield(video, nil) {
			return
		}
	}
}
