package search

import (
	"encoding/json"
	"errors"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/pgcall"
)

// weightsOf returns those that a dataset has learned and from how many examples, or the defaults.
func weightsOf(d *dataset.Dataset) (weights describe.Weights, examples int, err error) {
	var stored json.RawMessage
	err = d.Call.QueryRow("select weights, examples from equivocal.weights where dataset = $1", d.Name).
		Scan(&stored, &examples)
	if errors.Is(err, pgcall.ErrNoRows) {
		return describe.DefaultWeights(), 0, nil
	}
	if err != nil {
		return weights, 0, err
	}
	err = json.Unmarshal(stored, &weights)
	return weights, examples, err
}

// Weights is weights_of.
func Weights(c *pgcall.Call) error {
	d, err := dataset.FromArgs(c)
	if err != nil {
		return err
	}
	weights, examples, err := weightsOf(d)
	if err != nil {
		return err
	}
	return c.Return(weights, examples)
}

// TrainWeights is train_weights.
func TrainWeights(c *pgcall.Call) error {
	var document json.RawMessage
	d, err := dataset.FromArgs(c, &document)
	if err != nil {
		return err
	}
	examples, notes, err := readExamples(d, document)
	if err != nil {
		return err
	}
	// Starting from the defaults makes the weights depend on the examples alone, not on earlier training.
	learned, err := describe.Train(c.Context(), examples, describe.DefaultWeights())
	if err != nil {
		return err
	}
	before, err := describe.Evaluate(c.Context(), examples, describe.DefaultWeights())
	if err != nil {
		return err
	}
	after, err := describe.Evaluate(c.Context(), examples, learned)
	if err != nil {
		return err
	}
	_, err = c.Exec(`insert into equivocal.weights values ($1, $2, $3)
		on conflict (dataset) do update set weights = excluded.weights, examples = excluded.examples`,
		d.Name, struct{ describe.Weights }{learned}, len(examples))
	if err != nil {
		return err
	}
	return c.Return(len(examples), before.F1(), after.F1(), learned, notes)
}

func readExamples(d *dataset.Dataset, document []byte) (examples []describe.Example, notes []string, err error) {
	var labelled []describe.Labelled
	if err := json.Unmarshal(document, &labelled); err != nil {
		return nil, nil, fault.New(fault.Malformed, "cannot read the examples: %v", err).
			WithHint(`write them as [{"segment": "0005:50", "sentence": "a cyclist on the right", "objects": ["34"]}]`)
	}
	if err := describe.CheckCount(len(labelled)); err != nil {
		return nil, nil, err
	}
	var names []string
	for _, example := range labelled {
		names = append(names, example.Segment)
	}
	slices.Sort(names)
	names = slices.Compact(names)
	if err := d.CheckSegments(names); err != nil {
		return nil, nil, err
	}
	l, err := d.Lexicon(nil)
	if err != nil {
		return nil, nil, err
	}
	scenes, err := d.Segments.Fetch(names, true, &l.Catalog.Sites)
	if err != nil {
		return nil, nil, err
	}
	byName := map[string]*scene.Segment{}
	for i, name := range names {
		byName[name] = scenes[i]
	}
	l.Lacks, err = lacksOf(d, &l.Catalog.Sites, l.Reader().DecidingAll(labelled), nil)
	if err != nil {
		return nil, nil, err
	}
	return l.Reader().Examples(labelled, byName)
}
