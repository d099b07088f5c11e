package main

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/labelling"
	"equivocal/gocli/internal/output"
)

// taskRef is a task on an open database.
type taskRef struct {
	*app
	db            *client.Client
	dataset, task string
}

// synthesisJob is one run of the synthesize command.
type synthesisJob struct {
	taskRef
	options              client.TaskOptions
	files                []string
	positives, negatives []string
	removals             []string
	objects, frames      string
	table                client.LabelOptions
	labelsFrom, verdicts string
	ask, save            bool
	top                  int
}

func synthesizeCommand(a *app) *cobra.Command {
	job := &synthesisJob{taskRef: taskRef{app: a}}
	command := &cobra.Command{
		Use:   "synthesize DATASET TASK",
		Short: "Learn a query from labelled segments",
		Long: `Learn a query from labelled segments. In a terminal it then asks about the segments that teach it most.

A task keeps its labels and options, so run the command again to go on.`,
		Example: `  equivocal synthesize kitti close-pass --positive 0004:40 --positive 0002:80
  equivocal synthesize kitti close-pass --labels labels.csv --ask=false --save
  equivocal synthesize mice mount --labels boris.csv --behavior mount --rest-is-no
  equivocal synthesize kitti close-pass --starter "Car(a), Cyclist(b), Near(a, b)" --budget 30`,
		Args: cobra.ExactArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			job.dataset, job.task = args[0], args[1]
			if !command.Flags().Changed("ask") {
				job.ask = output.IsTerminal(a.stdin) && output.IsTerminal(a.stderr)
			}
			return job.run(a.showNotices(command.Context()))
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&job.positives, "positive", nil, "a `SEGMENT` that shows the event; may be repeated")
	flags.StringArrayVar(&job.negatives, "negative", nil, "a `SEGMENT` that does not; may be repeated")
	flags.StringVar(&job.objects, "objects", "", "with one label: the `IDS` of the objects involved, as in 7,9")
	flags.StringVar(&job.frames, "frames", "", "with one label: the `FRAMES` in which it happens, as in 120-151,160-170")
	flags.StringArrayVar(&job.removals, "unlabel", nil, "remove the labels of a `SEGMENT`; may be repeated")
	flags.StringArrayVar(&job.files, "labels", nil, "a `FILE` of labels or bouts, or an export of BORIS; may be repeated")
	flags.StringVar(&job.table.Behavior, "behavior", "", "with --labels: the `NAME` of the behavior whose bouts to take")
	flags.BoolVar(&job.table.RestIsNo, "rest-is-no", false, "with --labels: the rest of the videos that they name is a no")
	flags.StringVar(&job.labelsFrom, "labels-from", "", "copy the labels of another `TASK`")
	flags.StringVar(&job.verdicts, "verdicts", "", "take the verdicts on the events of a `QUERY` as labels")
	flags.BoolVar(&job.ask, "ask", false, "ask for more labels (the default in a terminal; --ask=false does not)")
	flags.IntVar(&job.top, "top", 5, "print at most `N` queries")
	flags.BoolVar(&job.save, "save", false, "save the best query under the task's name, which find then takes")
	addTaskFlags(command, &job.options)
	return command
}

func (j *synthesisJob) run(ctx context.Context) error {
	if j.top < 1 {
		return fault.New(fault.BadValue, "--top must be at least 1")
	}
	rows, err := j.labelRows(ctx)
	if err != nil {
		return err
	}
	if j.db, err = j.connect(ctx); err != nil {
		return err
	}
	if err := j.prepare(ctx, rows); err != nil {
		return err
	}
	if j.ask {
		interview := labelling.Interview{
			DB: j.db, Dataset: j.dataset, Task: j.task, In: j.stdin, Out: j.stderr, ShowRefusal: j.printError,
		}
		if err := interview.Run(ctx); err != nil {
			return err
		}
	}
	return j.printAnswers(ctx)
}

// prepare gives the task its options and labels. If it fails, it leaves no new task behind.
func (j *synthesisJob) prepare(ctx context.Context, rows []client.LabelRow) error {
	tasks, err := j.db.Tasks(ctx, j.dataset)
	if err != nil {
		return err
	}
	names := make([]string, len(tasks))
	for i, task := range tasks {
		names[i] = task.Name
	}
	hasOptions := !reflect.ValueOf(j.options).IsZero()
	if slices.Contains(names, j.task) {
		if hasOptions {
			err = j.db.SetTask(ctx, j.dataset, j.task, j.options)
		}
		if err != nil {
			return err
		}
		return j.giveLabels(ctx, rows)
	}
	if !hasOptions && len(rows) == 0 && j.labelsFrom == "" {
		unknown := fault.NotFound("task", j.task, names)
		return unknown.WithHint("%s\nto start one, give --positive SEGMENT, --labels FILE, --starter QUERY or --sentence TEXT", unknown.Hint)
	}
	if err := j.db.CreateTask(ctx, j.dataset, j.task, j.options); err != nil {
		return err
	}
	if err := j.giveLabels(ctx, rows); err != nil {
		_ = j.db.DropTask(ctx, j.dataset, j.task, false) // refused if it has labels after all
		return err
	}
	return nil
}

func (j *synthesisJob) printAnswers(ctx context.Context) error {
	progress, err := j.db.Progress(ctx, j.dataset, j.task, 0)
	if err != nil {
		return err
	}
	j.noteDoubts(progress)
	if err := notAnswered(progress); err != nil {
		return err
	}
	if j.save {
		if err := j.saveQuery(ctx, progress.Query); err != nil {
			return err
		}
	}
	answers, err := j.db.Synthesize(ctx, j.dataset, j.task)
	if err != nil {
		return err
	}
	answers = answers[:min(len(answers), j.top)]
	if !j.showsTables() {
		r := output.NewTable("rank", "query", "score", "label_f1", "reading", "sql")
		for _, answer := range answers {
			r.Add(output.Int(answer.Rank), output.Text(answer.Query), output.Float(answer.Score, 3), output.Float(answer.LabelF1, 3), output.Text(answer.Reading), output.Text(answer.SQL))
		}
		return j.print(r)
	}
	r := output.NewTable("rank", "score", "label_f1", "query")
	for _, answer := range answers {
		r.Add(output.Int(answer.Rank), output.Float(answer.Score, 3), output.Float(answer.LabelF1, 3), output.Text(answer.Query))
	}
	if err := j.print(r); err != nil {
		return err
	}
	j.note("\nthe first reads: %s\n%s", output.Printable(progress.Reading), labelling.Summary(progress))
	if j.save {
		j.note("saved as %q, which find takes in place of a query", j.task)
	} else {
		j.note("with --save, find takes the task's name in place of this query")
	}
	return nil
}

// saveQuery replaces only what an earlier --save kept: a query that the user wrote cannot be learned again.
func (j *synthesisJob) saveQuery(ctx context.Context, query string) error {
	saved, err := j.db.SavedQueries(ctx, j.dataset)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(saved, func(q client.SavedQuery) bool { return q.Name == j.task })
	if at >= 0 && saved[at].Description != learnedDescription(saved[at].Query) {
		return fault.New(fault.Duplicate, "a query of your own is saved as %q", j.task).
			WithHint("the labels are kept; remove it with equivocal query drop, or leave out --save")
	}
	return j.db.SaveQuery(ctx, j.dataset, client.SavedQuery{Name: j.task, Query: query, Description: learnedDescription(query)}, at >= 0)
}

// learnedDescription has a checksum, because a query that is edited keeps its description.
func learnedDescription(query string) string {
	return fmt.Sprintf("learned from labels (%08x)", crc32.ChecksumIEEE([]byte(query)))
}

// notAnswered says why a task has no query to give, if that is so.
func notAnswered(p client.Progress) error {
	switch p.Status {
	case client.NeedsPositive:
		return fault.New(fault.NotReady, "there is no positive label to learn from").
			WithHint("name a segment that shows the event with --positive, or give --starter or --sentence")
	case client.Unexplained:
		return errors.New(p.Advice)
	}
	return nil
}

func (a *app) noteDoubts(p client.Progress) {
	const mostShown = 10
	for _, doubt := range p.Doubts[:min(len(p.Doubts), mostShown)] {
		a.note("doubted: %s is labelled %s, which is wrong with a chance of %.2f", output.Printable(doubt.Segment), output.Bool(doubt.Positive).Shown(), doubt.Chance)
	}
	if more := len(p.Doubts) - mostShown; more > 0 {
		a.note("doubted: %d more", more)
	}
}
