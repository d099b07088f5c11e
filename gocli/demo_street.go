package main

import (
	"context"
	"slices"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/demo"
)

// Metadata that tells the demo's videos from the user's own.
const demoKey, demoValue = "made_by", "equivocal demo"

// setUpDemo gives a dataset what it lacks of the demo's street, and changes nothing that it has.
func setUpDemo(ctx context.Context, db *client.Client, dataset string) error {
	if err := importDemo(ctx, db, dataset); err != nil {
		return err
	}
	return demo.Survey(ctx, db, dataset)
}

func importDemo(ctx context.Context, db *client.Client, dataset string) error {
	datasets, err := db.Datasets(ctx)
	if err != nil {
		return err
	}
	if !slices.ContainsFunc(datasets, func(d client.Dataset) bool { return d.Name == dataset && d.Videos > 0 }) {
		_, err := db.Import(ctx, dataset, demo.Street(demo.Videos, map[string]string{demoKey: demoValue}), client.ImportOptions{})
		return err
	}
	videos, err := db.ListVideos(ctx, dataset)
	if err == nil && !slices.ContainsFunc(videos, func(v client.Video) bool { return v.Metadata[demoKey] == demoValue }) {
		return fault.New(fault.Duplicate, "dataset %q holds videos of your own", dataset).WithHint("give the demo another with --dataset NAME")
	}
	return err
}
