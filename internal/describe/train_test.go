package describe_test

import (
	"math"
	"testing"

	"equivocal/internal/bench/study"
	"equivocal/internal/describe"
)

func TestTrainingRepairsPoorWeights(t *testing.T) {
	training, err := study.Generated(5, 4)
	if err != nil {
		t.Fatal(err)
	}
	unseen, err := study.Generated(6, 4)
	if err != nil {
		t.Fatal(err)
	}
	poor := describe.Weights{describe.Bias: 1} // the noun alone
	learned, err := describe.Train(t.Context(), training, poor)
	if err != nil {
		t.Fatal(err)
	}
	before, _ := describe.Evaluate(t.Context(), unseen, poor)
	after, err := describe.Evaluate(t.Context(), unseen, learned)
	if err != nil || before.F1() > 0.6 || after.F1() < 0.85 {
		t.Errorf("F1 went from %.3f to %.3f with %v, error %v", before.F1(), after.F1(), learned, err)
	}
}

func TestShippedWeightsAreWhatTheirCommandMakes(t *testing.T) {
	made, err := study.DefaultWeights(t.Context())
	if err != nil {
		t.Fatal(err)
	}
	for channel, shipped := range describe.DefaultWeights() {
		if math.Abs(made[channel]-shipped) > 0.5 { // so that a small change to the scenes or a predicate needs no new file
			t.Fatalf("shipped %v, made %v; run: go run ./internal/bench/descriptions weights, and keep that as weights.json", describe.DefaultWeights(), made)
		}
	}
}
