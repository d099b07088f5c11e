package client

import (
	"context"
	"time"

	"github.com/jackc/pgx/v5"
)

// Defined says what DefinePredicate found.
type Defined struct {
	Usage             string // such as Tailgates(a, b)
	Segments, HoldsIn int    // that were evaluated, and in which it is true of some objects
}

// DefinePredicate gives a name to a SQL expression over the objects a, b and c, or to a function
// of one to three equivocal.box. It is evaluated now and on all later data, always with the
// rights of the role that defines it. Unless replace is set, a name that is already defined is refused.
func (c *Client) DefinePredicate(ctx context.Context, dataset, name, definition string, replace bool) (Defined, error) {
	return one(ctx, c, pgx.RowToStructByPos[Defined],
		"select usage, segments, holds_in from equivocal.define_predicate($1, $2, $3, $4)", dataset, name, definition, replace)
}

// DefinedPredicate is a user-defined predicate.
type DefinedPredicate struct {
	Name       string
	Objects    int
	Expression string
	Owner      string
	DefinedAt  time.Time
	Current    bool // if not, queries refuse it until RefreshPredicates has run
}

// DefinedPredicates lists a dataset's user-defined predicates by name.
func (c *Client) DefinedPredicates(ctx context.Context, dataset string) ([]DefinedPredicate, error) {
	if err := c.checkDataset(ctx, dataset); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowToStructByPos[DefinedPredicate], `select name, objects, expression, owner, defined_at,
		name not in (select equivocal.outdated_predicates($1)) from equivocal.defined_predicates where dataset = $1 order by name`, dataset)
}

// LearnedPredicate is a model that a task learned.
type LearnedPredicate struct {
	Name      string
	Objects   int
	Task      string   // "" for one that was copied, or learned without a task
	Measures  []string // that matter most to it
	Rule      string   // the closest readable query, or ""
	LearnedAt time.Time
}

// LearnedPredicates lists a dataset's, the latest first.
func (c *Client) LearnedPredicates(ctx context.Context, dataset string) ([]LearnedPredicate, error) {
	if err := c.checkDataset(ctx, dataset); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowToStructByPos[LearnedPredicate], `select name, objects, coalesce(task, ''), measures,
		coalesce(rule, ''), learned_at from equivocal.learned_predicates where dataset = $1 order by learned_at desc`, dataset)
}

// DropPredicate deletes a learned predicate, or a user-defined one and its stored answers.
func (c *Client) DropPredicate(ctx context.Context, dataset, name string) error {
	return c.exec(ctx, "select equivocal.drop_predicate($1, $2)", dataset, name)
}

// RefreshPredicates evaluates user-defined predicates again after a function that they call was replaced.
// It returns the number of segments whose answers were out of date.
func (c *Client) RefreshPredicates(ctx context.Context, dataset string) (int, error) {
	return value[int](ctx, c, "select equivocal.refresh_predicates($1)", dataset)
}
