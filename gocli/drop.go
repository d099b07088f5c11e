package main

import (
	"context"

	"github.com/spf13/cobra"

	"equivocal/client"
)

func dropCommand(a *app) *cobra.Command {
	var dropLabels bool
	command := &cobra.Command{
		Use:   "drop DATASET",
		Short: "Delete a dataset and all that belongs to it",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			err := db.Drop(a.showNotices(ctx), args[0], dropLabels)
			if err == nil {
				a.note("dropped dataset %q", args[0])
			}
			return err
		}),
	}
	command.Flags().BoolVar(&dropLabels, "drop-labels", false, "delete it even if it has labels or verdicts")
	return command
}
