package main

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/describe"
	"equivocal/fault"
)

// describedEvents are events of the demo's street: what a person might type, and the hidden rule that gives the labels.
var describedEvents = []struct{ sentence, truth string }{
	{demoEvent, demoTruth},
	{"a car waits while a pedestrian is on the crosswalk", "Duration((Car(a), Stopped(a), Pedestrian(b), Inside(b, 'crossing')), 1s)"},
	{"a van turns into the side street", "Van(a), Enters(a, 'side_street')"},
	{"a car follows a bus", "Duration((Car(a), Bus(b), Follows(a, b, 20m)), 1s)"},
	{"a bus stops", "Bus(a), Moving(a); Stopped(a)"},
	{"a van is braking", "Van(a), Braking(a, 2m/s2)"},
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
	r := newResults("sentence", "segments", "f1_of_sentence", "f1_least", "f1_median")
	for _, event := range describedEvents {
		truth, err := t.db.FindSegments(ctx, t.dataset, event.truth)
		if err != nil {
			return err
		}
		starter, err := t.db.SentenceQuery(ctx, t.dataset, event.sentence)
		if err != nil {
			return err
		}
		before, err := t.unlabelledF1(ctx, starter, truth, nil)
		after := make([]float64, seeds)
		for seed := 0; seed < seeds && err == nil; seed++ {
			after[seed], err = t.learnFromSentence(ctx, client.TaskOptions{Sentence: event.sentence, Seed: new(int64(seed)), Budget: &labels}, truth)
		}
		if err != nil {
			return err
		}
		slices.Sort(after)
		r.add(textCell(event.sentence), intCell(len(truth)), floatCell(before, 3), floatCell(after[0], 3), floatCell(after[seeds/2], 3))
	}
	return t.print(r)
}

// learnFromSentence answers a passing task's questions, and scores its best query.
func (t taskRef) learnFromSentence(ctx context.Context, options client.TaskOptions, truth []string) (f1 float64, err error) {
	t.task = "bench-" + rand.Text()
	if err := t.db.CreateTask(ctx, t.dataset, t.task, options); err != nil {
		return 0, err
	}
	defer func() { err = errors.Join(err, t.db.DropTask(context.WithoutCancel(ctx), t.dataset, t.task, true)) }()
	var labelled []string
	for {
		segment, err := t.db.NextSegment(ctx, t.dataset, t.task)
		if err != nil {
			return 0, err
		}
		if segment == "" {
			break
		}
		labelled = append(labelled, segment)
		if err := t.db.Label(ctx, t.dataset, t.task, client.Label{Segment: segment, Positive: slices.Contains(truth, segment)}); err != nil {
			return 0, err
		}
	}
	answers, err := t.db.Synthesize(ctx, t.dataset, t.task)
	if err != nil || len(answers) == 0 {
		return 0, err
	}
	return t.unlabelledF1(ctx, answers[0].Query, truth, labelled)
}

// unlabelledF1 scores a query on the segments that have no label.
func (t taskRef) unlabelledF1(ctx context.Context, query string, truth, labelled []string) (float64, error) {
	found, err := t.db.FindSegments(ctx, t.dataset, query)
	unlabelled := func(names []string) []string {
		return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return slices.Contains(labelled, name) })
	}
	var tally describe.Tally
	tally.Count(unlabelled(found), unlabelled(truth))
	return tally.F1(), err
}
