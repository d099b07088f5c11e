package train

import (
	"math"
	"slices"

	"equivocal/internal/model"
	"equivocal/internal/scene"
)

// probe is what the first segments of a dataset say of the rest.
type probe struct {
	rowsEach float64
	cut      bool
}

// scale sets the table's step, and its features' centres and scales. It drops those that tell nothing.
func (t *Table) scale(w Work, names []string) (found probe, err error) {
	r, err := t.reader(w)
	if err != nil {
		return found, err
	}
	values, segments, rows, units := make([][]float32, len(t.features)), 0, 0, 0
	for batch := 16; units < scalingUnits && segments < min(len(names), scalingSegments); batch *= 4 {
		wanted := names[segments:min(len(names), segments+batch)]
		segments += len(wanted)
		err := stretches(w, wanted, 1, func(all []stretch) error {
			if t.step == 0 {
				t.step = stepOf(all)
			}
			for _, s := range all {
				blocks, err := r.layOut(s, nil)
				if err != nil {
					return err
				}
				for _, block := range blocks {
					rows += len(block.frames)
				}
				found.cut = found.cut || s.segments[0].Flags&(scene.CutBefore|scene.CutAfter) != 0
				n, err := r.sampleValues(blocks, values, max(4, 2*scalingUnits/len(wanted)))
				if units += n; err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return found, err
		}
	}
	t.keepTelling(values)
	found.rowsEach = float64(rows) / float64(segments)
	return found, nil
}

func stepOf(all []stretch) float32 {
	var longest float64
	for _, s := range all {
		for _, segment := range s.segments {
			longest = max(longest, float64(segment.Frames)/float64(model.Frames(1000, segment.FPS))*1000)
		}
	}
	return float32(min(longestStep, longest/rowsPerSegment))
}

// sampleValues adds the features' values in the middle row of at most so many units, and counts those.
func (r *reader) sampleValues(blocks []*Block, values [][]float32, most int) (units int, err error) {
	err = r.eachUnit(blocks, most, func(inputs [][]float64, places []int, _ [][]int16) {
		units++
		r.Each(r.features, inputs, places[len(places)/2:][:1], blocks[0].FPS, func(i int, value []float32) {
			values[i] = append(values[i], value[0])
		})
	})
	return units, err
}

func (t *Table) keepTelling(values [][]float32) {
	var inputs []string
	var features []model.Feature
	for i, f := range t.features {
		known := slices.DeleteFunc(values[i], func(v float32) bool { return math.IsNaN(float64(v - v)) })
		slices.Sort(known)
		at := func(percent int) float32 { return known[(len(known)-1)*percent/100] }
		switch input := t.inputs[f.Input]; {
		case len(known) == 0:
			continue
		case at(0) != at(100):
			f.Centre, f.Scale = at(50), (at(85)-at(15))/2
			if floor := (at(99) - at(1)) / 50; f.Scale < floor || f.Scale == 0 { // it is mostly the same
				f.Scale = max(5*floor, (at(100)-at(0))/100)
			}
		case isCondition(input): // which may be rare
			f.Centre, f.Scale = at(0), 0.1
		default:
			continue
		}
		if input := t.inputs[f.Input]; len(inputs) == 0 || inputs[len(inputs)-1] != input {
			inputs = append(inputs, input)
		}
		f.Input = uint16(len(inputs) - 1)
		features = append(features, f)
	}
	t.inputs, t.features = inputs, features
}

// isCondition tells an input that is one from a measure, which ends in its unit.
func isCondition(input string) bool { return input[len(input)-1] == ')' }
