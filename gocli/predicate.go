package main

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func predicateCommand(a *app) *cobra.Command {
	return group(&cobra.Command{
		Use:   "predicate COMMAND",
		Short: "Define predicates of your own in SQL",
	}, predicateDefineCommand(a), predicateListCommand(a), predicateLearnedCommand(a),
		predicateDropCommand(a), predicateRefreshCommand(a))
}

func predicateDefineCommand(a *app) *cobra.Command {
	var replace bool
	command := &cobra.Command{
		Use:   "define DATASET NAME DEFINITION",
		Short: "Name a SQL expression or function, and evaluate it on the dataset",
		Long: `DEFINITION is a SQL expression over the objects a, b and c in one frame, or the name of a function
of one to three equivocal.box. Each object has x1, y1, x2, y2, cx, cy, width, height, class,
attributes and numbers (both jsonb), object, frame, video, fps, frame_width and frame_height.`,
		Example: `  equivocal predicate define pitch Lying "a.width > 1.2 * a.height"
  equivocal predicate define pitch Between "a.cx > b.cx and a.cx < c.cx"
  equivocal find pitch "Duration(Lying(a), 2s)"`,
		Args: cobra.ExactArgs(3),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			defined, err := db.DefinePredicate(ctx, args[0], args[1], args[2], replace)
			if err == nil {
				a.note("defined %s: it holds in %d of %s", defined.Usage, defined.HoldsIn, output.Counted(defined.Segments, "segment"))
			}
			return err
		}),
	}
	command.Flags().BoolVar(&replace, "replace", false, "replace the predicate that has this name")
	return command
}

func predicateListCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "list DATASET",
		Short: "List a dataset's user-defined predicates; info lists all the others too",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			predicates, err := db.DefinedPredicates(ctx, args[0])
			if err != nil {
				return err
			}
			r := output.NewTable("name", "objects", "expression", "owner", "current")
			for _, p := range predicates {
				r.Add(output.Text(p.Name), output.Int(p.Objects), output.Text(p.Expression).ShownAs(output.OneLine(p.Expression)), output.Text(p.Owner), output.Bool(p.Current))
			}
			return a.print(r)
		}),
	}
}

func predicateLearnedCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "learned DATASET",
		Short: "List the models that tasks have learned, each with the closest rule",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			predicates, err := db.LearnedPredicates(ctx, args[0])
			if err != nil {
				return err
			}
			r := output.NewTable("name", "objects", "task", "measures", "rule")
			for _, p := range predicates {
				measures := output.JSON(p.Measures).ShownAs(strings.Join(p.Measures, "; "))
				r.Add(output.Text(p.Name), output.Int(p.Objects), output.Optional(p.Task), measures, output.Optional(p.Rule))
			}
			return a.print(r)
		}),
	}
}

func predicateDropCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "drop DATASET NAME",
		Short: "Delete a user-defined or learned predicate",
		Args:  cobra.ExactArgs(2),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			err := db.DropPredicate(ctx, args[0], args[1])
			if err == nil {
				a.note("dropped predicate %s", args[1])
			}
			return err
		}),
	}
}

func predicateRefreshCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "refresh DATASET",
		Short: "Evaluate predicates again after a function that they call was replaced",
		Args:  cobra.ExactArgs(1),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			segments, err := db.RefreshPredicates(ctx, args[0])
			if err == nil {
				a.note("evaluated %s", output.Counted(segments, "segment"))
			}
			return err
		}),
	}
}
