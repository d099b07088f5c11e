package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"equivocal/gocli/internal/output"
)

func watchesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "watches",
		Short: "List the watched tables, and the log that their replication slots keep",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			db, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			watches, err := db.Watches(command.Context())
			if err != nil {
				return err
			}
			r := output.NewTable("dataset", "table", "state", "behind", "kept", "until_lost", "slot")
			for _, w := range watches {
				r.Add(output.Text(w.Dataset), output.Text(w.Table), output.Text(w.State), bytesCell(w.Behind), bytesCell(w.Kept), bytesCell(w.UntilLost), output.Text(w.Slot))
			}
			return a.print(r)
		},
	}
}

func bytesCell(bytes *int64) output.Cell {
	if bytes == nil {
		return output.Cell{}
	}
	return output.Int(*bytes).ShownAs(fmt.Sprintf("%.1f MB", float64(*bytes)/(1<<20)))
}

func unwatchCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "unwatch DATASET",
		Short: "Stop following a table for good, and drop its replication slot",
		Long:  "Drops a watch's replication slot and publication. The dataset and its events stay.\nAn orphaned slot is dropped by its own name.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			db, err := a.connect(command.Context())
			if err == nil {
				err = db.Unwatch(command.Context(), args[0])
			}
			if err == nil {
				a.note("dropped the replication slot of %s", output.Printable(args[0]))
			}
			return err
		},
	}
}
