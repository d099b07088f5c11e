package train

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"equivocal/internal/model"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Model returns the fit as it is stored.
func (f *Fit) Model(threshold float32) *model.Model {
	return &model.Model{
		Objects: 1 + int(flag(f.Within.Given)), Inputs: f.inputs, Features: f.features, Scorer: f.Scorer,
		Step: f.step, Threshold: threshold,
	}
}

// roles are the variables of a learned query.
var roles = []string{"a", "b", "c", "d"}

// Partners returns the variables after the first, for a model of pairs whose marks name so many objects.
func Partners(objects int) []string { return roles[1:min(max(objects, 2), len(roles))] }

// Query puts a condition on one object or two into a whole query, of so many objects if the marks name more.
// Its tolerance keeps an event whole where the condition wavers.
func (f *Fit) Query(objects int, conditions func(variables []string) []query.Condition) *query.Query {
	step := query.Step{Tolerance: f.tolerance(), Conditions: isA(roles[0], f.Subject)}
	if !f.Within.Given {
		step.Conditions = append(step.Conditions, conditions(roles[:1])...)
		return &query.Query{Steps: []query.Step{step}}
	}
	for _, partner := range Partners(objects) {
		pair := []string{roles[0], partner}
		near := query.Comparison(query.Condition{Op: query.Measure, Name: "Distance", Objects: pair}, "<", f.Within)
		step.Conditions = slices.Concat(step.Conditions, isA(partner, f.Partner),
			[]query.Condition{near}, conditions(pair))
	}
	seen := map[string]bool{}
	step.Conditions = slices.DeleteFunc(step.Conditions, func(c query.Condition) bool {
		defer func() { seen[c.String()] = true }()
		return seen[c.String()]
	})
	return &query.Query{Steps: []query.Step{step}}
}

// isA keeps a model to the class that it was trained on, if that is not "".
func isA(variable, class string) []query.Condition {
	if class == "" {
		return nil
	}
	return []query.Condition{
		query.Call("Attribute", []string{variable}, query.Value{Text: tracks.Class}, query.Value{Text: class}),
	}
}

// tolerance is a quarter of the usual length of the marked events, or two steps if none has frames.
func (f *Fit) tolerance() query.Amount {
	const longest = 2 // seconds
	var lengths []float64
	for _, e := range f.examples {
		for _, mark := range e.Marks {
			for _, span := range mark.Frames {
				if mark.Positive {
					lengths = append(lengths, float64(span.Last-span.First+1)*1000/float64(model.Frames(1000, e.FPS)))
				}
			}
		}
	}
	seconds := 2 * float64(f.step)
	if slices.Sort(lengths); lengths != nil {
		seconds = min(longest, lengths[len(lengths)/2]/4)
	}
	if slices.ContainsFunc(f.examples, func(e *example) bool { return e.FPS == 0 }) {
		return query.Of(float64(max(1, model.Frames(seconds, 0))), query.Plain)
	}
	return query.Of(max(0.1, math.Round(10*seconds)/10), query.Seconds)
}

// Measures lists those that matter most to the model, most first.
func (f *Fit) Measures() []string {
	const most = 5
	gains := map[string]float32{}
	for i, feature := range f.features {
		measure, _, _ := strings.Cut(f.inputs[feature.Input], " >= 0")
		gains[measure] += f.gains[i]
	}
	names := slices.Sorted(maps.Keys(gains))
	slices.SortStableFunc(names, func(a, b string) int { return cmp.Compare(gains[b], gains[a]) })
	return names[:min(len(names), most)]
}

// Held visits each label that is a yes or a no, with its peak from models that did not see it.
func (f *Fit) Held(visit func(l Label, peak float32)) {
	for _, e := range f.examples {
		if peak, _ := highest(e.held); e.Yes || e.No {
			visit(e.Label, peak)
		}
	}
}

// LabelF1 is that of the model on the segments that it was trained on.
func (f *Fit) LabelF1(threshold float32) float64 {
	var scores []float32
	return f.labelF1(func(b *Block) bool {
		scores = b.score(&f.Scorer, f.Subject, scores)
		peak, _ := highest(scores)
		return peak > threshold
	})
}

func (f *Fit) labelF1(holds func(*Block) bool) float64 {
	var both, either float64
	for _, e := range f.examples {
		if e.Yes || e.No {
			held := holds(e.Block)
			both, either = both+flag(held && e.Yes), either+flag(held)+flag(e.Yes)
		}
	}
	return 2 * both / max(1, either)
}

// FrameF1 is that of the held scores on the frames of the yeses that mark any.
func (f *Fit) FrameF1(threshold float32) float64 {
	return f.frameF1(func(e *example, row int) bool { return e.held[row] > threshold })
}

func (f *Fit) frameF1(holds func(e *example, row int) bool) float64 {
	var both, either float64
	for _, e := range f.examples {
		if !e.timed {
			continue
		}
		marked, found := map[int32]bool{}, map[int32]bool{}
		for row := range e.eachRow(f.Subject) {
			frame := e.frames[row]
			marked[frame], found[frame] = marked[frame] || e.roles[row] == candidate, found[frame] || holds(e, row)
		}
		for frame, yes := range marked {
			both, either = both+flag(yes && found[frame]), either+flag(yes)+flag(found[frame])
		}
	}
	return 2 * both / max(1, either)
}
