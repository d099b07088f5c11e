package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func infoCommand(a *app) *cobra.Command {
	var all, videos bool
	command := &cobra.Command{
		Use:   "info DATASET",
		Short: "Show what a dataset holds, and the predicates that can be asked of it",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			if videos {
				return a.printVideos(ctx, db, args[0])
			}
			if a.showsTables() {
				dataset, err := db.Dataset(ctx, args[0])
				if err != nil {
					return err
				}
				if err := a.print(datasetResults(dataset)); err != nil {
					return err
				}
				fmt.Fprintln(a.stdout)
			}
			return a.printPredicates(ctx, db, args[0], all)
		}),
	}
	command.Flags().BoolVar(&all, "all", false, "also list the predicates that cannot be asked, with what the dataset lacks")
	command.Flags().BoolVar(&videos, "videos", false, "list the videos instead")
	command.MarkFlagsMutuallyExclusive("all", "videos")
	return command
}

func (a *app) printPredicates(ctx context.Context, db *client.Client, dataset string, all bool) error {
	predicates, err := db.Predicates(ctx, dataset)
	if err != nil {
		return err
	}
	known, columns := len(predicates), []string{"predicate", "thresholds", "true_when", "lacks"}
	if !all {
		predicates, columns = slices.DeleteFunc(predicates, func(p client.Predicate) bool { return !p.Available }), columns[:3]
	}
	r := output.NewTable(columns...)
	for _, p := range predicates {
		r.Add(output.Text(p.Usage), output.Text(p.Thresholds), output.Text(p.TrueWhen), output.Text(p.Lacks))
	}
	err = a.print(r)
	if hidden := known - len(predicates); err == nil && hidden > 0 && a.showsTables() {
		a.note("%d more cannot be asked of this dataset; --all says why", hidden)
	}
	return err
}

func (a *app) printVideos(ctx context.Context, db *client.Client, dataset string) error {
	videos, err := db.ListVideos(ctx, dataset)
	if err != nil {
		return err
	}
	r := output.NewTable("video", "first_frame", "last_frame", "segments", "objects", "boxes", "fps", "size", "camera", "start_time", "metadata")
	for _, v := range videos {
		var first, last, fps, size, camera, start output.Cell
		if v.First != nil {
			first, last = output.Int(*v.First), output.Int(*v.Last)
		}
		if v.FPS > 0 {
			fps = output.Float(v.FPS, -1)
		}
		if v.Width > 0 {
			size = output.Text((&frameSize{v.Width, v.Height}).String())
		} else if v.Map != nil {
			size = output.Text("map")
		}
		if v.Camera != "" {
			camera = output.Text(v.Camera)
		}
		if !v.Start.IsZero() {
			start = output.Text(v.Info().Start.Format(time.RFC3339Nano))
		}
		r.Add(output.Text(v.Name), first, last, output.Int(v.SegmentCount), output.Int(v.Objects), output.Int(v.Boxes), fps, size, camera, start, output.JSON(v.Metadata))
	}
	return a.print(r)
}
