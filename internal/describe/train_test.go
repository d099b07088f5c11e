package describe_test

import (
	"math"
	"reflect"
	"strings"
	"testing"

	"equivocal/internal/bench/study"
	"equivocal/internal/describe"
	"equivocal/internal/formats"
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

func TestLabelledSentencesAreReadFromATable(t *testing.T) {
	read := func(text string) ([]describe.Labelled, error) {
		records, err := formats.ReadRecords(t.Context(), "-", strings.NewReader(text))
		if err != nil {
			return nil, err
		}
		return describe.LabelledIn(records)
	}
	want := []describe.Labelled{{Segment: "v:0", Sentence: "a car, a van", Objects: []string{"1", "2"}}, {Segment: "v:5", Sentence: "a bus", Objects: []string{}}}
	for _, text := range []string{
		"segment\tsentence\tobjects\nv:0\ta car, a van\t1 2\nv:5\ta bus\n",
		"Sentence,Video,note,Objects\r\n\"a car, a van\",v:0,x,1 2\r\n,,,\r\na bus,v:5,,\r\n",
	} {
		if got, err := read(text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("%q: read %v, error %v", text, got, err)
		}
	}
	for text, cause := range map[string]string{
		"": "header", "v:0\ta car\t1": "header", "segment,sentence\nv,a car": "first line", "segment,sentence,objects\nv,a car, a van,1": "line 2",
	} {
		if _, err := read(text); err == nil || !strings.Contains(err.Error(), cause) {
			t.Errorf("%q: error %v", text, err)
		}
	}
}
