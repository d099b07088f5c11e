package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"equivocal/client"
)

func init() { register(explainCommand) }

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

func checkResults(checks []client.Check) *results {
	r := newResults("step", "condition", "holds", "objects", "first_frame", "last_frame")
	for _, check := range checks {
		var holds, first, last cell
		if check.Holds != nil {
			holds = boolCell(*check.Holds)
		}
		if check.FirstFrame != nil {
			first, last = intCell(*check.FirstFrame), intCell(*check.LastFrame)
		}
		r.add(intCell(check.Step), textCell(check.Condition), holds, objectsCell(check.Objects), first, last)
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
