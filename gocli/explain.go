package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func explainCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "explain DATASET QUERY SEGMENT",
		Short:   "Show how a segment holds a query's event, or which condition fails",
		Example: `  equivocal explain kitti "Car(a), Far(a, b); Duration(Near(a, b), 2s)" 0005:50`,
		Args:    cobra.ExactArgs(3),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			checks, err := db.ExplainSegment(ctx, args[0], args[1], args[2])
			if err != nil {
				return err
			}
			if err = a.print(checkResults(checks)); err == nil && a.showsTables() {
				a.note("segment %q %s", args[2], verdict(checks))
			}
			return err
		}),
	}
}

func checkResults(checks []client.Check) *output.Table {
	r := output.NewTable("step", "condition", "holds", "objects", "first_frame", "last_frame")
	for _, check := range checks {
		var holds, first, last output.Cell
		if check.Holds != nil {
			holds = output.Bool(*check.Holds)
		}
		if check.FirstFrame != nil {
			first, last = output.Int(*check.FirstFrame), output.Int(*check.LastFrame)
		}
		r.Add(output.Int(check.Step), output.Text(check.Condition), holds, output.Pairs(check.Objects), first, last)
	}
	return r
}

func verdict(checks []client.Check) string {
	for _, check := range checks {
		if check.Holds != nil && !*check.Holds {
			return fmt.Sprintf("does not hold the event: the best attempt fails at %s, in step %d", check.Condition, check.Step)
		}
	}
	return "holds the event"
}
