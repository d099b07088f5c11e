package model

import (
	"reflect"
	"slices"
	"testing"
)

func sampleModel() *Model {
	m := &Model{
		Objects: 1, Inputs: []string{"X(a) >= 0px", "Y(a) >= 0px"}, Step: 0.2, Threshold: 0.5,
		Features: []Feature{{0, Mean, 0, 10, 5}, {1, Spread, 1, 0, 1}, {1, Least, 2, 0, 1}},
	}
	m.Weights = slices.Repeat([]float32{1e-5}, RowWidth(len(m.Features)))
	m.Trees = []Tree{{{Feature: 0, Cut: 100, Children: 1}, {Cut: 0}, {Cut: Full}}, {{Cut: Full / 2}}}
	return m
}

func TestAModelIsStoredWhole(t *testing.T) {
	if again, err := Decode(sampleModel().Encode()); err != nil || !reflect.DeepEqual(again, sampleModel()) {
		t.Errorf("got %+v, %v", again, err)
	}
}

// FuzzDecode holds any bytes to an error, or to a model that can be run.
func FuzzDecode(f *testing.F) {
	packed := sampleModel().Encode()
	for at := range packed {
		for _, value := range []byte{0, 1, 0x7f, 0xff} {
			f.Add(slices.Replace(slices.Clone(packed), at, at+1, value))
		}
	}
	f.Fuzz(func(t *testing.T, packed []byte) {
		m, err := Decode(packed)
		if err != nil {
			return
		}
		row, inputs := make([]int16, len(m.Weights)), slices.Repeat([][]float64{{1, 20, 3}}, len(m.Inputs))
		new(Summarizer).Fill([][]int16{row}, m.Features, inputs, []int{1}, 10)
		if m.Score(make([]float32, 1), row); row[len(row)-1] != Full {
			t.Error("the row has no intercept")
		}
	})
}
