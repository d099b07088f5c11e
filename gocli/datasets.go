package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func datasetsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "datasets",
		Short: "List the datasets",
		Args:  cobra.NoArgs,
		RunE: a.connected(func(ctx context.Context, db *client.Client, _ []string) error {
			datasets, err := db.Datasets(ctx)
			if err != nil {
				return err
			}
			if len(datasets) == 0 && a.showsTables() {
				a.note("there are no datasets yet; add one with: equivocal import DATASET PATH")
				return nil
			}
			return a.print(datasetResults(datasets...))
		}),
	}
}

func datasetResults(datasets ...client.Dataset) *output.Table {
	r := output.NewTable("dataset", "videos", "segments", "objects", "boxes", "duration", "fps", "size", "segment_length", "labels")
	for _, d := range datasets {
		var duration output.Cell
		if d.Seconds != nil {
			shown := time.Duration(*d.Seconds * float64(time.Second)).Round(time.Second)
			duration = output.Float(*d.Seconds, 0).ShownAs(shown.String())
		}
		r.Add(output.Text(d.Name), output.Int(d.Videos), output.Int(d.Segments), output.Int(d.Objects), output.Int(d.Boxes), duration,
			variousCell(d.FrameRates, d.WithoutRate), variousCell(d.FrameSizes, d.WithoutSize),
			output.Text(cmp.Or(d.SegmentLength, "default")), output.Int(d.Labels))
	}
	return r
}

// variousCell holds the different values that videos have. A table shows the first few.
func variousCell[T float64 | string](values []T, unknown int) output.Cell {
	const mostShown = 3
	var shown []string
	for _, value := range values[:min(len(values), mostShown)] {
		shown = append(shown, fmt.Sprint(value))
	}
	if len(values) > mostShown {
		shown = append(shown, "...")
	}
	if unknown > 0 {
		shown = append(shown, "unknown")
	}
	return output.JSON(values).ShownAs(strings.Join(shown, ", "))
}
