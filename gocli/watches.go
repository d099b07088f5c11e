package main

import (
	"fmt"

	"github.com/spf13/cobra"
)

func init() {
	register(watchesCommand)
	register(unwatchCommand)
}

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
			r := newResults("dataset", "table", "state", "behind", "kept", "until_lost", "slot")
			for _, w := range watches {
				r.add(textCell(w.Dataset), textCell(w.Table), textCell(w.State), bytesCell(w.Behind), bytesCell(w.Kept), bytesCell(w.UntilLost), textCell(w.Slot))
			}
			return a.print(r)
		},
	}
}

func bytesCell(bytes *int64) cell {
	if bytes == nil {
		return cell{}
	}
	return intCell(*bytes).shownAs(fmt.Sprintf("%.1f MB", float64(*bytes)/(1<<20)))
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
				a.note("dropped the replication slot of %s", printable(args[0]))
			}
			return err
		},
	}
}
