package main

import (
	"math/rand/v2"
	"os"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"equivocal/gocli/internal/output"
	"equivocal/internal/bench/speed"
)

func benchSpeedCommand(a *app) *cobra.Command {
	var options speed.Options
	command := &cobra.Command{
		Use:   "speed",
		Short: "How long each feature takes, beside a baseline",
		Long: `Time each feature through SQL, the driver, this command and the page, beside a baseline from the same run.

It works in databases of its own, which it drops, so on another server it needs a superuser.`,
		Example: "  equivocal bench speed\n  equivocal bench speed --part find --input usual,tenfold\n  equivocal bench speed --folder kitti/label_02",
		Args:    cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if options.Server, err = a.readyURL(command.Context()); err != nil {
				return err
			}
			if options.Command, err = os.Executable(); err != nil {
				return err
			}
			if !command.Flags().Changed("seed") {
				options.Seed = uint64(rand.Uint32())
				a.note("seed %d", options.Seed)
			}
			status := output.NewStatus(a.stderr)
			options.Progress = func(row speed.Row) { status.Show("%s: %s: %s", row.Input, row.Part, row.Case) }
			rows, err := speed.Run(command.Context(), options)
			if status.Clear(); err != nil {
				return err
			}
			return a.print(speedResults(rows))
		},
	}
	flags := command.Flags()
	flags.StringSliceVar(&options.Parts, "part", nil, "time only these `PARTS`: "+strings.Join(speed.Parts(), ", "))
	flags.StringSliceVar(&options.Inputs, "input", nil, "make only these `INPUTS`: "+strings.Join(speed.Inputs(), ", "))
	flags.StringArrayVar(&options.Folders, "folder", nil, "time the tracks at this `PATH` instead; may be repeated")
	flags.IntVar(&options.Segments, "segments", 10_000, "give the usual input `N` segments, and the others in proportion")
	flags.Uint64Var(&options.Seed, "seed", 0, "make the inputs from this `NUMBER` instead of a fresh one")
	return command
}

func speedResults(rows []speed.Row) *output.Table {
	milliseconds := func(took time.Duration) output.Cell { return output.Float(float64(took.Microseconds())/1000, 1) }
	r := output.NewTable("input", "part", "case", "via", "ms", "count", "memory_mb", "baseline", "baseline_ms")
	for _, row := range rows {
		var count, memory output.Cell
		if row.Count > 0 {
			count = output.Int(row.Count)
		}
		if row.Memory > 0 {
			memory = output.Int(int(row.Memory >> 20))
		}
		r.Add(output.Text(row.Input), output.Text(row.Part), output.Text(row.Case), output.Text(row.Via), milliseconds(row.Time), count, memory,
			output.Text(row.Baseline.Name), milliseconds(row.Baseline.Time))
	}
	return r
}
