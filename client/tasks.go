package client

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/jackc/pgx/v5"
)

// TaskOptions are a task's settings, which docs/synthesis.md describes. A zero
// field has its default in a new task, and stays as it is in one that exists.
type TaskOptions struct {
	Method     string   `json:"method,omitzero"`  // "auto", "posterior", "model" or "beam"
	Budget     *int     `json:"budget,omitzero"`  // labels in all, examples included
	Starter    *string  `json:"starter,omitzero"` // a query to start from; "" is none
	Sentence   string   `json:"-"`                // or an English description, which becomes the starter
	Filter     Filter   `json:"filter,omitzero"`  // the videos to learn from; empty is all
	Vocabulary []string `json:"vocabulary,omitzero"`
	Seed       *int64   `json:"seed,omitzero"`
	TopK       *int     `json:"top_k,omitzero"`

	MaxPredicates *int     `json:"max_predicates,omitzero"`
	MaxSteps      *int     `json:"max_steps,omitzero"`
	MaxVariables  *int     `json:"max_variables,omitzero"`
	Effort        *float64 `json:"effort,omitzero"`

	// The hyperparameters of beam.
	BeamWidth       *int      `json:"beam_width,omitzero"`
	SampledQueries  *int      `json:"sampled_queries,omitzero"`
	SampledSegments *int      `json:"sampled_segments,omitzero"`
	Selection       string    `json:"selection,omitzero"` // "active" or "random"
	DurationStep    *int      `json:"duration_step,omitzero"`
	MaxDuration     *int      `json:"max_duration,omitzero"`
	Lambda          *float64  `json:"lambda,omitzero"`
	Alphas          []float64 `json:"alphas,omitzero"`
}

// call writes a call whose last arguments are the options, by name.
func (o *TaskOptions) call(function string, args ...any) (sql string, all []any) {
	var arguments []string
	for i := range args {
		arguments = append(arguments, fmt.Sprintf("$%d", i+1))
	}
	for _, option := range []struct {
		name  string
		value any
	}{
		{"method", nilIfEmpty(o.Method)}, {"budget", o.Budget}, {"starter", o.Starter}, {"filter", o.Filter}, {"vocabulary", o.Vocabulary},
		{"seed", o.Seed}, {"top_k", o.TopK}, {"max_predicates", o.MaxPredicates}, {"max_steps", o.MaxSteps},
		{"max_variables", o.MaxVariables}, {"effort", o.Effort}, {"beam_width", o.BeamWidth}, {"sampled_queries", o.SampledQueries},
		{"sampled_segments", o.SampledSegments}, {"selection", nilIfEmpty(o.Selection)}, {"duration_step", o.DurationStep},
		{"max_duration", o.MaxDuration}, {"lambda", o.Lambda}, {"alphas", o.Alphas}, {"sentence", nilIfEmpty(o.Sentence)},
	} {
		args = append(args, option.value)
		arguments = append(arguments, fmt.Sprintf("%s => $%d", option.name, len(args)))
	}
	return "equivocal." + function + "(" + strings.Join(arguments, ", ") + ")", args
}

func nilIfEmpty(text string) *string {
	if text == "" {
		return nil
	}
	return &text
}

// CreateTask makes a task. Labelling makes one too, with the default options.
func (c *Client) CreateTask(ctx context.Context, dataset, task string, options TaskOptions) error {
	sql, args := options.call("create_task", dataset, task)
	return c.exec(ctx, "select "+sql, args...)
}

// SetTask changes a task's options, and keeps its labels.
func (c *Client) SetTask(ctx context.Context, dataset, task string, options TaskOptions) error {
	sql, args := options.call("set_task", dataset, task)
	return c.exec(ctx, "select "+sql, args...)
}

// CopyLabels gives a task the labels of another, for the segments on which it has none.
func (c *Client) CopyLabels(ctx context.Context, dataset, task, from string) error {
	return c.exec(ctx, "select equivocal.set_task($1, $2, labels_from => $3)", dataset, task, from)
}

// DropTask deletes a task. One that has labels is refused, unless dropLabels is set.
func (c *Client) DropTask(ctx context.Context, dataset, task string, dropLabels bool) error {
	return c.exec(ctx, "select equivocal.drop_task($1, $2, $3)", dataset, task, dropLabels)
}

// Task is an event being learned.
type Task struct {
	Dataset, Name                 string
	Positives, Negatives, Skipped int
	Options                       TaskOptions     // those that were set, but for the filter
	Filter                        json.RawMessage // as it was given
	Created                       time.Time
}

// Tasks lists a dataset's tasks by name, or every dataset's if it is "". It learns nothing, so it is quick.
func (c *Client) Tasks(ctx context.Context, dataset string) ([]Task, error) {
	if dataset != "" {
		if err := c.checkDataset(ctx, dataset); err != nil {
			return nil, err
		}
	}
	return collect(ctx, c, pgx.RowToStructByPos[Task], `select dataset, task, positives, negatives, skipped, options, filter, created_at
		from equivocal.task_sizes where $1 in ('', dataset) order by dataset, task`, dataset)
}
