package main

import (
	"context"
	"slices"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/bench/learning"
)

func benchDescriptionsCommand(a *app) *cobra.Command {
	command := &cobra.Command{Use: "descriptions", Short: "Measure learning from a description"}
	command.AddCommand(benchSentenceTasksCommand(a))
	return command
}

func benchSentenceTasksCommand(a *app) *cobra.Command {
	t := taskRef{app: a}
	var seeds, labels int
	command := &cobra.Command{
		Use:   "tasks",
		Short: "How well tasks that start from a sentence and no labels learn events of the demo's street",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) (err error) {
			if seeds < 1 || labels < 1 {
				return fault.New(fault.BadValue, "--seeds and --labels must be at least 1")
			}
			if t.db, err = a.connect(command.Context()); err != nil {
				return err
			}
			return t.benchSentenceTasks(command.Context(), seeds, labels)
		},
	}
	command.Flags().StringVar(&t.dataset, "dataset", "demo", "`NAME` of the demo's dataset, which is made if need be")
	command.Flags().IntVar(&seeds, "seeds", 3, "learn each event `N` times")
	command.Flags().IntVar(&labels, "labels", demoBudget, "give each task `N` labels")
	return command
}

func (t taskRef) benchSentenceTasks(ctx context.Context, seeds, labels int) error {
	if err := setUpDemo(ctx, t.db, t.dataset); err != nil {
		return err
	}
	r := output.NewTable("sentence", "segments", "f1_of_sentence", "f1_least", "f1_median")
	here := learning.Split{Pool: t.dataset, Test: t.dataset}
	for _, event := range append([]learning.Event{{Name: demoEvent, Query: demoTruth}}, learning.DescribedEvents...) {
		truth, err := t.db.FindSegments(ctx, t.dataset, event.Query)
		if err != nil {
			return err
		}
		starter, err := t.db.SentenceQuery(ctx, t.dataset, event.Name)
		if err != nil {
			return err
		}
		found, err := t.db.FindSegments(ctx, t.dataset, starter)
		if err != nil {
			return err
		}
		trial := learning.Trial{
			Split: here, Clean: here, Truth: event.Query, Checks: []int{labels}, OnlyUnlabelled: true,
			Options: client.TaskOptions{Sentence: event.Name, Budget: &labels},
		}
		var after []float64
		for trial.Seed = range uint64(seeds) {
			scores, err := trial.Run(ctx, t.db)
			if err != nil {
				return err
			}
			after = append(after, scores[0].F1)
		}
		slices.Sort(after)
		r.Add(output.Text(event.Name), output.Int(len(truth)), output.Float(learning.F1(found, truth), 3), output.Float(after[0], 3), output.Float(after[seeds/2], 3))
	}
	return t.print(r)
}
