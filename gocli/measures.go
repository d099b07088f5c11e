package main

import (
	"context"
	"maps"
	"slices"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func framesCommand(a *app) *cobra.Command {
	var options client.FrameOptions
	command := &cobra.Command{
		Use:   "frames DATASET MEASURE...",
		Short: "List measures for each frame",
		Example: `  equivocal frames roads "Speed(a) in km/h" "Acceleration(a)" --query "Bus(a)" --output csv
  equivocal frames rats "Distance(a.head, b.tailbase)" --video trial1`,
		Args: cobra.MinimumNArgs(2),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			frames, err := db.MeasureFrames(ctx, args[0], args[1:], options)
			if err != nil {
				return err
			}
			headings, err := db.MeasureHeadings(ctx, args[0], args[1:], options.Selection)
			if err != nil {
				return err
			}
			return a.printCounted(frameResults(frames, headings), "row")
		}),
	}
	command.Flags().StringVar(&options.Query, "query", "",
		"measure only the frames and objects of this `QUERY`'s events")
	addSelectionFlags(command, &options.Selection)
	return command
}

func frameResults(frames []client.FrameValues, headings []string) *output.Table {
	t := output.TableOf(frames)
	t.Column("video", func(f *client.FrameValues) output.Cell { return output.Text(f.Video) })
	t.Column("frame", func(f *client.FrameValues) output.Cell { return output.Int(f.Frame) })
	t.Number("seconds", 2, func(f *client.FrameValues) *float64 { return f.Seconds })
	if len(frames) > 0 {
		for _, variable := range slices.Sorted(maps.Keys(frames[0].Objects)) {
			t.Column(variable, func(f *client.FrameValues) output.Cell { return output.Text(f.Objects[variable]) })
		}
	}
	addMeasureColumns(t, headings, func(f *client.FrameValues) []*float64 { return f.Measured })
	return t.Table
}

// addMeasureFlag lets --measure add columns to a table whose rows are of something.
func addMeasureFlag(command *cobra.Command, measures *[]string, of string) {
	command.Flags().StringArrayVar(measures, "measure", nil,
		"add the min, mean, max or a percentile of a `MEASURE` over "+of+
			`, as in "p85 Speed(a) in km/h"; may be repeated`)
}

func addMeasureColumns[Row any](t output.Columns[Row], headings []string, values func(*Row) []*float64) {
	for i, heading := range headings {
		t.Number(heading, 3, func(row *Row) *float64 { return values(row)[i] })
	}
}
