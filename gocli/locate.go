package main

import (
	"context"

	"github.com/spf13/cobra"

	"equivocal/client"
)

func init() { register(locateCommand) }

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
			r := newResults("phrase", "object", "score")
			for _, o := range objects {
				r.add(textCell(o.Phrase), textCell(o.Object), floatCell(o.Score, 3))
			}
			return a.printCounted(r, "object")
		}),
	}
}
