package client

import (
	"context"

	"github.com/jackc/pgx/v5"

	"equivocal/internal/weights"
)

// Word is a word or phrase of the user's, and the words that it stands for in descriptions.
type Word struct{ Word, Meaning string }

// SetWord adds a word to a dataset, or changes its meaning.
func (c *Client) SetWord(ctx context.Context, dataset, word, meaning string) error {
	return c.exec(ctx, "select equivocal.set_word($1, $2, $3)", dataset, word, meaning)
}

// RemoveWord removes a word.
func (c *Client) RemoveWord(ctx context.Context, dataset, word string) error {
	return c.exec(ctx, "select equivocal.set_word($1, $2, null)", dataset, word)
}

// Words lists a dataset's own words.
func (c *Client) Words(ctx context.Context, dataset string) ([]Word, error) {
	if err := c.exec(ctx, "select equivocal.check_dataset($1)", dataset); err != nil {
		return nil, err
	}
	return collect(ctx, c, pgx.RowToStructByPos[Word], "select word, meaning from equivocal.words where dataset = $1 order by word", dataset)
}

// Weights holds a weight for each channel on which a phrase is scored against an object.
type Weights = weights.Weights

// WeightChannel indexes Weights.
type WeightChannel = weights.Channel

// The channels of Weights.
const (
	WeightBias       = weights.Bias
	WeightProminence = weights.Prominence
	WeightClass      = weights.Class
	WeightAppearance = weights.Appearance
	WeightMotion     = weights.Motion
	WeightPlace      = weights.Place
	WeightRelation   = weights.Relation
	WeightTiming     = weights.Timing
)

// LabelledSentence is a sentence about a segment, with the ids of the objects that it is about.
type LabelledSentence = weights.Labelled

// Training is the outcome of learning weights. Its F1 is on the examples themselves.
type Training struct {
	Examples          int
	F1Before, F1After float64 // with the default weights, and with those learned
	Weights           Weights
	Notes             []string
}

// TrainWeights learns the weights that a dataset's searches use from then on.
func (c *Client) TrainWeights(ctx context.Context, dataset string, examples []LabelledSentence) (Training, error) {
	return one(ctx, c, pgx.RowToStructByPos[Training], "select * from equivocal.train_weights($1, coalesce($2::jsonb, '[]'))", dataset, examples)
}

// StoredWeights are those that a dataset's searches use. The defaults have no examples.
type StoredWeights struct {
	Weights  Weights
	Examples int
}

// Weights returns a dataset's weights.
func (c *Client) Weights(ctx context.Context, dataset string) (StoredWeights, error) {
	return one(ctx, c, pgx.RowToStructByPos[StoredWeights], "select * from equivocal.weights_of($1)", dataset)
}

// ResetWeights goes back to the default weights.
func (c *Client) ResetWeights(ctx context.Context, dataset string) error {
	return c.exec(ctx, "with gone as (delete from equivocal.weights where dataset = $1) select equivocal.check_dataset($1)", dataset)
}
