package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/report"
)

func reportCommand(a *app) *cobra.Command {
	var options report.Options
	var replace bool
	command := &cobra.Command{
		Use:   "report DATASET [QUERY] FILE",
		Short: "Write a study as one HTML file, to hand over or print",
		Long: `Write one HTML file with a query's counts, map, top events and verdicts, and each site's heat map,
zones, movements and speeds. Without a query or a task it has only the sites. A FILE of - is standard output.`,
		Example: `  equivocal report roads near-miss near-misses.html --sort pet --zones north,east,south,west
  equivocal report mice mounts.html --task mount
  equivocal report roads counts.html --where camera=north --title "North gate, May"`,
		Args: cobra.RangeArgs(2, 3),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			path := args[len(args)-1]
			if options.Dataset = args[0]; len(args) == 3 {
				options.Query = args[1]
			}
			if path != "-" && !strings.HasPrefix(strings.ToLower(filepath.Ext(path)), ".htm") {
				return fault.New(fault.BadValue, "%q is not the name of an HTML file", path).
					WithHint("end the command with one, such as report.html")
			}
			if options.Query != "" && options.Task != "" {
				return fault.New(fault.BadValue, "--task takes the place of the query")
			}
			if len(options.Arms) == 1 {
				return fault.New(fault.BadValue, "movements are between two or more --zones").
					WithHint("name each arm, as in --zones north,east,south")
			}
			if err := checkFree(path, replace); err != nil {
				return err
			}
			made, err := report.Make(a.showNotices(ctx), db, options)
			if err != nil {
				return err
			}
			if path == "-" {
				return made.Write(a.stdout)
			}
			if err := writeWhole(path, made.Write); err != nil {
				return err
			}
			a.note("wrote %s", path)
			return nil
		}),
	}
	flags := command.Flags()
	flags.StringVar(&options.Task, "task", "", "report on the query that this `TASK` has learned, with its estimated F1")
	flags.StringVar(&options.Title, "title", "", "the `TEXT` of the heading (default: the dataset's name)")
	flags.StringSliceVar(&options.Arms, "zones", nil, "count movements between the zones or lines with these `NAMES`")
	flags.IntVar(&options.Top, "top", report.UsualTop, "show pictures of `N` events")
	flags.StringVar(&options.SortBy, "sort", "", "choose those by this `MEASURE`, as find does (default: seconds)")
	flags.BoolVar(&options.Reverse, "reverse", false, "choose them from the other end")
	addMeasureFlag(command, &options.Measures, "each of those")
	addSelectionFlags(command, &options.Selection)
	flags.BoolVar(&replace, "replace", false, "replace FILE if it exists")
	return command
}
