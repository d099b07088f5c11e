package main

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
	"equivocal/internal/describe"
	"equivocal/internal/formats"
)

func weightsCommand(a *app) *cobra.Command {
	var train string
	var reset bool
	command := &cobra.Command{
		Use:   "weights DATASET [--train FILE]",
		Short: "Show or learn the weights that descriptions are scored with",
		Long: `Show or learn the weights that descriptions are scored with.

The file to train on is tab- or comma-separated, with the columns segment, sentence and
objects: the ids that the sentence is about, with blanks between them.`,
		Example: `  equivocal weights kitti --train sentences.tsv`,
		Args:    cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			ctx := command.Context()
			db, err := a.connect(ctx)
			if err == nil && reset {
				err = db.ResetWeights(ctx, args[0])
			} else if err == nil && train != "" {
				err = a.trainWeights(ctx, db, args[0], train)
			}
			if err != nil {
				return err
			}
			stored, err := db.Weights(ctx, args[0])
			if err != nil {
				return err
			}
			if stored.Examples == 0 {
				a.note("these are the default weights")
			}
			return a.print(weightResults(stored.Weights))
		},
	}
	command.Flags().StringVar(&train, "train", "", "learn them from the labelled sentences in `FILE`")
	command.Flags().BoolVar(&reset, "reset", false, "go back to the default weights")
	command.MarkFlagsMutuallyExclusive("train", "reset")
	return command
}

func (a *app) trainWeights(ctx context.Context, db *client.Client, dataset, path string) error {
	examples, err := formats.ReadSentences(ctx, path, a.stdin)
	if err != nil {
		return err
	}
	if _, err := db.Dataset(ctx, dataset); err != nil { // so that only faults of the file are given its name
		return err
	}
	training, err := db.TrainWeights(ctx, dataset, examples)
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	const mostNotes = 10
	a.noteEach(training.Notes[:min(len(training.Notes), mostNotes)])
	if rest := len(training.Notes) - mostNotes; rest > 0 {
		a.note("and %s", output.Counted(rest, "more note"))
	}
	a.note("learned from %s; object F1 on them is %.3f, and %.3f with the default weights",
		output.Counted(training.Examples, "sentence"), training.F1After, training.F1Before)
	return nil
}

func weightResults(weights describe.Weights) *output.Table {
	r := output.NewTable("channel", "weight")
	for channel := range describe.Channels {
		r.Add(output.Text(channel.String()), output.Float(weights[channel], 3))
	}
	return r
}
