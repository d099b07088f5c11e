package ingest

import (
	"maps"
	"math"
	"slices"

	"equivocal/tracks"
)

// Tally counts what the boxes of one object say, over all the Parts that it is in.
type Tally struct {
	Boxes   int                       `json:"boxes"`
	Values  map[string]map[string]int `json:"values,omitempty"`  // boxes, by key and value
	Numbers map[string]int            `json:"numbers,omitempty"` // parts, by name
}

// Count adds the object's share of a Part, or with a sign of -1 takes it away. It drops the attributes with the ignored keys.
func (t *Tally) Count(o *tracks.Object, sign int, ignored []string) {
	if t.Values == nil {
		t.Values = map[string]map[string]int{}
	}
	if t.Numbers == nil {
		t.Numbers = map[string]int{}
	}
	t.Boxes += sign * len(o.Frames)
	for _, state := range o.States {
		if t.Values[state.Key] == nil {
			t.Values[state.Key] = map[string]int{}
		}
		for _, span := range state.Spans {
			addCount(t.Values[state.Key], state.Value, sign*int(span.Last-span.First+1))
		}
	}
	for _, numbers := range o.Numbers {
		addCount(t.Numbers, numbers.Name, sign)
	}
	maps.DeleteFunc(t.Values, func(key string, values map[string]int) bool { return len(values) == 0 || slices.Contains(ignored, key) })
}

func addCount(counts map[string]int, name string, count int) {
	if counts[name] += count; counts[name] == 0 {
		delete(counts, name)
	}
}

// Outline returns the object that an import would make, without its frames: its properties,
// its states and the names of its numbers. It also returns the keys with too many values to keep.
func (t *Tally) Outline(ignored []string) (outline tracks.Object, crowded []string) {
	var all []*held
	for key, values := range t.Values {
		if slices.Contains(ignored, key) {
			continue
		}
		for value, boxes := range values {
			all = append(all, &held{tracks.State{Attribute: tracks.Attribute{Key: key, Value: value}}, boxes})
		}
	}
	_, crowded = settle(&outline, all, t.Boxes)
	for _, name := range slices.Sorted(maps.Keys(t.Numbers)) {
		outline.Numbers = append(outline.Numbers, tracks.Numbers{Name: name})
	}
	return outline, crowded
}

// Fill gives an outline the boxes of its object's shares of some Parts, which are in order of time.
func Fill(outline tracks.Object, shares []*tracks.Object) tracks.Object {
	n := 0
	for _, share := range shares {
		n += len(share.Frames)
	}
	column := func() []float64 { return make([]float64, 0, n) }
	o := tracks.Object{
		ID: shares[0].ID, Properties: outline.Properties, States: slices.Clone(outline.States), Numbers: slices.Clone(outline.Numbers),
		Frames: make([]int32, 0, n), X1: column(), Y1: column(), X2: column(), Y2: column(),
	}
	for i := range o.Numbers {
		o.Numbers[i].Values = column()
	}
	states := make(map[tracks.Attribute]int, len(o.States))
	for i, state := range o.States {
		states[folded(state.Attribute)] = i
	}
	for _, share := range shares {
		o.Frames = append(o.Frames, share.Frames...)
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, share.X1...), append(o.Y1, share.Y1...), append(o.X2, share.X2...), append(o.Y2, share.Y2...)
		for i := range o.Numbers {
			values := share.Number(o.Numbers[i].Name)
			if values == nil {
				values = slices.Repeat([]float64{math.NaN()}, len(share.Frames))
			}
			o.Numbers[i].Values = append(o.Numbers[i].Values, values...)
		}
		for _, said := range share.States {
			if at, isState := states[folded(said.Attribute)]; isState {
				o.States[at].Spans = joinSpans(o.States[at].Spans, said.Spans)
			}
		}
	}
	return o
}
