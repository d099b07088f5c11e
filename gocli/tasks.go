package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
)

func tasksCommand(a *app) *cobra.Command {
	var labels, probabilities, drop, dropLabels bool
	command := &cobra.Command{
		Use:   "tasks [DATASET] [TASK]",
		Short: "List the events being learned, or show or delete one",
		Example: `  equivocal tasks
  equivocal tasks kitti close-pass
  equivocal tasks kitti close-pass --labels --output csv > labels.csv`,
		Args: cobra.MaximumNArgs(2),
		RunE: func(command *cobra.Command, args []string) (err error) {
			args = append(args, "", "")
			ctx, t := a.showNotices(command.Context()), taskRef{app: a, dataset: args[0], task: args[1]}
			if t.task == "" && (labels || probabilities || drop) || dropLabels && !drop {
				return fault.New(fault.BadValue, "--labels, --probabilities and --drop need a dataset and a task, and --drop-labels needs --drop")
			}
			if t.db, err = a.connect(ctx); err != nil {
				return err
			}
			switch {
			case t.task == "":
				return t.list(ctx)
			case labels:
				return t.printLabels(ctx)
			case probabilities:
				return t.printProbabilities(ctx)
			case drop:
				return t.drop(ctx, dropLabels)
			}
			return t.printStatus(ctx)
		},
	}
	flags := command.Flags()
	flags.BoolVar(&labels, "labels", false, "list the task's labels, in the form that synthesize --labels reads")
	flags.BoolVar(&probabilities, "probabilities", false, "list its segments by the chance that they show the event")
	flags.BoolVar(&drop, "drop", false, "delete the task")
	flags.BoolVar(&dropLabels, "drop-labels", false, "with --drop: even if it has labels")
	command.MarkFlagsMutuallyExclusive("labels", "probabilities", "drop")
	return command
}

func (t taskRef) list(ctx context.Context) error {
	tasks, err := t.db.Tasks(ctx, t.dataset)
	if err != nil {
		return err
	}
	if len(tasks) == 0 && t.showsTables() {
		t.note("there are no tasks yet; start one with: equivocal synthesize DATASET TASK --positive SEGMENT")
		return nil
	}
	r := output.NewTable("dataset", "task", "positives", "negatives", "skipped", "options", "filter")
	for _, task := range tasks {
		r.Add(output.Text(task.Dataset), output.Text(task.Name), output.Int(task.Positives), output.Int(task.Negatives), output.Int(task.Skipped),
			blankIfEmpty(output.JSON(task.Options)), blankIfEmpty(output.JSON(task.Filter)))
	}
	return t.print(r)
}

func blankIfEmpty(object output.Cell) output.Cell {
	if object.Shown() == "{}" {
		return object.ShownAs("")
	}
	return object
}

func (t taskRef) printStatus(ctx context.Context) error {
	p, err := t.db.Progress(ctx, t.dataset, t.task, 0)
	if err != nil {
		return err
	}
	doubted := []string{}
	for _, doubt := range p.Doubts {
		doubted = append(doubted, doubt.Segment)
	}
	columns := []string{"status", "positives", "negatives", "skipped", "confidence", "query",
		"reading", "doubted", "advice", "confidence_low", "confidence_high"}
	if t.showsTables() {
		columns = columns[:slices.Index(columns, "reading")]
	}
	r := output.NewTable(columns...)
	r.Add(output.Text(string(p.Status)), output.Int(p.Positives), output.Int(p.Negatives), output.Int(p.Skipped),
		output.Float(p.Confidence, 2), output.Optional(p.Query), output.Optional(p.Reading), output.JSON(doubted),
		output.Text(p.Advice), output.Float(p.ConfidenceLow, 2), output.Float(p.ConfidenceHigh, 2))
	if !t.showsTables() {
		return t.print(r)
	}
	if err := t.print(r); err != nil {
		return err
	}
	if t.note(""); p.Reading != "" {
		t.note("it reads: %s", output.Printable(p.Reading))
	}
	t.noteEstimate(p)
	t.noteDoubts(p)
	t.note("%s", p.Advice)
	return nil
}

// noteEstimate gives the range of the F1, and a few of the estimates from fewer labels.
func (t taskRef) noteEstimate(p client.Progress) {
	const most = 6
	if p.Query == "" {
		return
	}
	t.note("its F1 is likely to be from %.2f to %.2f", p.ConfidenceLow, p.ConfidenceHigh)
	var steps []string
	for i, n := 0, min(len(p.History), most); i < n && n > 1; i++ {
		step := p.History[i*(len(p.History)-1)/(n-1)]
		steps = append(steps, fmt.Sprintf("%.2f from %d", step.Confidence, step.Labels))
	}
	if steps != nil {
		t.note("the estimate, by the segments that the labels cover: %s", strings.Join(steps, ", "))
	}
}

func (t taskRef) printLabels(ctx context.Context) error {
	labels, err := t.db.Labels(ctx, t.dataset, t.task)
	if err != nil {
		return err
	}
	return t.print(labelResults(labels))
}

func (t taskRef) printProbabilities(ctx context.Context) error {
	all, err := t.db.Probabilities(ctx, t.dataset, t.task)
	if err != nil {
		return err
	}
	slices.SortStableFunc(all, func(a, b client.Probability) int { return cmp.Compare(b.Probability, a.Probability) })
	r := output.NewTable("segment", "probability")
	for _, p := range all {
		r.Add(output.Text(p.Segment), output.Float(p.Probability, 2))
	}
	return t.print(r)
}

func (t taskRef) drop(ctx context.Context, dropLabels bool) error {
	err := t.db.DropTask(ctx, t.dataset, t.task, dropLabels)
	if err == nil {
		t.note("dropped task %q", t.task)
	}
	return err
}
