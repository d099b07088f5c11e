package main

import (
	"cmp"
	"context"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func queryCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:   "query COMMAND",
		Short: "Save queries under names, which other commands take in place of a query",
		Example: `  equivocal query save kitti close-pass "Car(a), Cyclist(b), Overtakes(a, b, 3m)"
  equivocal find kitti close-pass`,
	}, querySaveCommand(a), queryListCommand(a), queryCopyCommand(a), queryDropCommand(a))
}

func querySaveCommand(a *app) *cobra.Command {
	var saved client.SavedQuery
	var replace bool
	command := &cobra.Command{
		Use:   "save DATASET NAME QUERY",
		Short: "Check a query and keep it under a name",
		Args:  cobra.ExactArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			saved.Name, saved.Query = args[1], args[2]
			db, err := a.connect(command.Context())
			if err == nil {
				err = db.SaveQuery(command.Context(), args[0], saved, replace)
			}
			if err == nil {
				a.note("saved query %q", saved.Name)
			}
			return err
		},
	}
	command.Flags().StringVar(&saved.Description, "description", "", "`TEXT` that says what it finds")
	command.Flags().BoolVar(&replace, "replace", false, "replace the query that has this name")
	return command
}

func queryCopyCommand(a *app) *cobra.Command {
	var name string
	var replace bool
	command := &cobra.Command{
		Use:   "copy DATASET QUERY TO_DATASET",
		Short: "Save a query in another dataset, with the learned predicates that it calls",
		Args:  cobra.ExactArgs(3),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			if err := db.CopyQuery(ctx, args[0], args[1], args[2], name, replace); err != nil {
				return err
			}
			a.note("saved query %q in %q", cmp.Or(name, args[1]), args[2])
			return nil
		}),
	}
	command.Flags().StringVar(&name, "name", "", "`NAME` for the copy, if not that of the saved query")
	command.Flags().BoolVar(&replace, "replace", false, "replace the query that has this name")
	return command
}

func queryListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list DATASET",
		Short: "List a dataset's saved queries",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			queries, err := db.SavedQueries(ctx, args[0])
			if err != nil {
				return err
			}
			r := output.NewTable("name", "query", "description")
			for _, q := range queries {
				r.Add(output.Text(q.Name), output.Text(q.Query).ShownAs(output.OneLine(q.Query)), output.Text(q.Description))
			}
			return a.print(r)
		}),
	}
}

func queryDropCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop DATASET NAME",
		Short: "Delete a saved query",
		Args:  cobra.ExactArgs(2),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			err := db.DropQuery(ctx, args[0], args[1])
			if err == nil {
				a.note("dropped query %q", args[1])
			}
			return err
		}),
	}
}
