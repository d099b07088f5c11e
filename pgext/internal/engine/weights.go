package engine

import (
	"encoding/json"
	"errors"
	"slices"

	"equivocal/fault"
	"equivocal/internal/describe"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
)

func init() {
	pgcall.Register("train_weights", trainWeights)
	pgcall.Register("weights_of", weightsOf)
}

// weights returns those that the dataset has learned and from how many examples, or the defaults.
func (d *dataset) weights() (weights describe.Weights, examples int, err error) {
	var stored json.RawMessage
	err = d.call.QueryRow("select weights, examples from equivocal.weights where dataset = $1", d.name).Scan(&stored, &examples)
	if errors.Is(err, pgcall.ErrNoRows) {
		return describe.DefaultWeights(), 0, nil
	}
	if err == nil {
		err = json.Unmarshal(stored, &weights)
	}
	return weights, examples, err
}

func weightsOf(c *pgcall.Call) error {
	d, err := datasetFromArgs(c)
	if err != nil {
		return err
	}
	weights, examples, err := d.weights()
	if err != nil {
		return err
	}
	return c.Return(weights, examples)
}

func trainWeights(c *pgcall.Call) error {
	var name string
	var text json.RawMessage
	if err := c.Args(&name, &text); err != nil {
		return err
	}
	var labelled []describe.Labelled
	if err := json.Unmarshal(text, &labelled); err != nil {
		return fault.New(fault.Malformed, "cannot read the examples: %v", err).
			WithHint(`write them as [{"segment": "0005:50", "sentence": "a cyclist on the right", "objects": ["34"]}]`)
	}
	d, err := openDataset(c, name)
	if err != nil {
		return err
	}
	examples, notes, err := d.examples(labelled)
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
		on conflict (dataset) do update set weights = excluded.weights, examples = excluded.examples`, name, struct{ describe.Weights }{learned}, len(examples))
	if err != nil {
		return err
	}
	return c.Return(len(examples), before.F1(), after.F1(), learned, notes)
}

func (d *dataset) examples(labelled []describe.Labelled) ([]describe.Example, []string, error) {
	if err := describe.CheckCount(len(labelled)); err != nil {
		return nil, nil, err
	}
	var names []string
	for _, example := range labelled {
		names = append(names, example.Segment)
	}
	slices.Sort(names)
	if names = slices.Compact(names); len(names) > 0 {
		if err := d.checkSegments(names); err != nil {
			return nil, nil, err
		}
	}
	all, err := d.gather(selection{segments: names, boxes: true})
	if err != nil {
		return nil, nil, err
	}
	segments := map[string]*scene.Segment{}
	for i := range all {
		segments[all[i].name] = &all[i].scene
	}
	reader, err := d.reader(nil)
	if err != nil {
		return nil, nil, err
	}
	return reader.Examples(labelled, segments)
}
