package main

import (
	"context"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
)

func locateCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "locate DATASET SEGMENT SENTENCE",
		Short:   "List the objects of one segment that a description is about",
		Example: `  equivocal locate kitti 0005:150 "cars coming the other way"`,
		Args:    cobra.ExactArgs(3),
		RunE: a.connected(func(ctx context.Context, db *client.Client, args []string) error {
			objects, notes, err := db.Locate(ctx, args[0], args[1], args[2])
			if err != nil {
				return err
			}
			a.noteEach(notes)
			r := output.NewTable("phrase", "object", "score")
			for _, o := range objects {
				r.Add(output.Text(o.Phrase), output.Text(o.Object), output.Float(o.Score, 3))
			}
			return a.printCounted(r, "object")
		}),
	}
}
