package main

import (
	"runtime/debug"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func findCommand(a *app) *cobra.Command {
	var segments bool
	options := client.FindOptions{ListObjects: true}
	var countBy []string
	command := &cobra.Command{
		Use:   "find DATASET QUERY",
		Short: "Find the events of a query or a sentence",
		Example: `  equivocal find kitti "Car(a), Cyclist(b), LeftOf(a, b); RightOf(a, b)"
  equivocal find kitti "a van brakes harder than 3 m/s2"
  equivocal find kitti "Duration(Near(a, b), 2s)" --segments --output csv
  equivocal find roads "Car(a), Cyclist(b), TTC(a, b, 1.5s)" --sort ttc --limit 20 --where camera=north
  equivocal find roads "Crosses(a, 'stop_line')" --sort "max Speed(a) in km/h"`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := a.showNotices(command.Context())
			db, err := a.connect(ctx)
			if err != nil {
				return err
			}
			if options.Verdicts != nil {
				defer a.noteHiddenVerdicts(ctx, db, args[0], args[1], options.Selection)
			}
			if command.Flags().Changed("count-by") {
				counting := client.CountOptions{Selection: options.Selection, By: countBy, Verdicts: options.Verdicts}
				counts, err := db.CountEventsWith(ctx, args[0], args[1], counting)
				if err != nil {
					return err
				}
				return a.print(countResults(counts, countBy).Table)
			}
			if segments {
				names, err := db.FindSegmentsIn(ctx, args[0], args[1], options.Selection)
				if err != nil {
					return err
				}
				return a.printCounted(segmentResults(names), "segment")
			}
			defer debug.SetGCPercent(debug.SetGCPercent(1000)) // nearly all that is read stays until it is printed
			events, err := db.FindWith(ctx, args[0], args[1], options)
			if err != nil {
				return err
			}
			if a.format == output.FormatVTT {
				return a.printSubtitles(ctx, db, args[0], args[1], events)
			}
			headings, err := db.MeasureHeadings(ctx, args[0], options.AllMeasures(), options.Selection)
			if err != nil {
				return err
			}
			err = a.printCounted(eventResults(events, headings...), "event")
			if err == nil && a.showsTables() && options.Limit > 0 && len(events) == options.Limit {
				a.note("there may be more than the --limit")
			}
			return err
		},
	}
	command.Flags().BoolVar(&segments, "segments", false, "list the segments that hold the event instead")
	addSelectionFlags(command, &options.Selection)
	addVerdictFlag(command, &options.Verdicts)
	addMeasureFlag(command, &options.Measures, "each event")
	command.Flags().BoolVar(&options.Severity, "severity", false,
		"add the worst values between each event's first two objects, in metres and seconds")
	command.Flags().StringVar(&options.SortBy, "sort", "",
		"list the longest or worst events first, by this `MEASURE`: one as for --measure, seconds, "+
			strings.Join(client.Measures, ", "))
	command.Flags().BoolVar(&options.Reverse, "reverse", false, "list them in the opposite order")
	command.Flags().IntVar(&options.Limit, "limit", 0, "list only the first `N` events")
	command.Flags().StringSliceVar(&countBy, "count-by", nil,
		"count the events instead, by the `GROUPS` that the command count takes")
	for _, ofEvents := range []string{"severity", "measure", "sort", "reverse", "limit"} {
		command.MarkFlagsMutuallyExclusive("segments", "count-by", ofEvents)
	}
	command.MarkFlagsMutuallyExclusive("segments", "verdict")
	return command
}

func segmentResults(names []string) *output.Table {
	r := output.NewTable("segment")
	for _, name := range names {
		r.Add(output.Text(name))
	}
	return r
}
