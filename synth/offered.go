package synth

import (
	"slices"
	"strconv"
	"strings"

	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Shares of the prior. A predicate of the paper has the weight 1.
const (
	mostChoices     = 48   // values of an attribute, or zones: the commonest, or first, are learned
	choicesInFull   = 3    // so many zones, relationships or attributes each weigh as a predicate; more share that
	attributeWeight = 1.5  // events nearly always say what their objects are
	defaultShare    = 0.5  // of a predicate's weight, for its default threshold
	paperShare      = 0.75 // the same, for Near and Far
	egoShare        = 0.5
	negationShare   = 0.1
	countWeight     = 0.15 // of all absences together, and of all counts
)

// Each gap in the grid of a common predicate is divided, so that thresholds are learned to a few percent.
const (
	fineParts     = 4
	fineShare     = 0.2 // of the weight of a threshold on the grid
	finelyLearned = 8   // the greatest Rarity
	leastFineGrid = 4
)

// newVocabulary lists every term that a dataset offers, with its weight in the prior.
func newVocabulary(catalog *predicate.Catalog) *vocabulary {
	v := &vocabulary{catalog: catalog, byText: map[string]int{}}
	for _, d := range predicate.All() {
		if d.Rarity == 0 || d.Mirror != "" {
			continue
		}
		weight := 1 / d.Rarity
		if mirrorOf(d.Name) != "" {
			weight *= 2
		}
		v.addTexts(d, nil, weight)
	}
	v.addCounts()
	return v
}

// mirrorOf names the predicate that is the given one with its objects swapped, if there is one.
func mirrorOf(name string) string {
	for _, d := range predicate.All() {
		if d.Mirror == name {
			return d.Name
		}
	}
	return ""
}

// addTexts adds a predicate with each choice for its remaining texts.
func (v *vocabulary) addTexts(d *predicate.Definition, texts []query.Value, weight float64) {
	if len(texts) == len(d.Texts) {
		v.addObjects(d, texts, weight)
		return
	}
	text, choices := d.Texts[len(texts)], d.Choices(v.catalog, texts)
	if text.Optional {
		weight /= 2
		v.addObjects(d, texts, weight)
	}
	choices = choices[:min(len(choices), mostChoices)]
	if len(texts) == 0 && text.Choices == nil {
		weight *= float64(min(len(choices), choicesInFull))
	}
	for _, choice := range choices {
		v.addTexts(d, append(slices.Clone(texts), query.Value{Text: choice}), weight/float64(len(choices)))
	}
}

func (v *vocabulary) addObjects(d *predicate.Definition, texts []query.Value, weight float64) {
	n := d.Arity(v.catalog, texts)
	if n > len(match.TermVariables) {
		return
	}
	v.addThresholds(d, query.Call(d.Name, match.TermVariables[:n], texts...), weight)
	withEgo := [][]string{{query.Ego}}
	if n == 2 {
		withEgo = [][]string{{"a", query.Ego}, {query.Ego, "a"}}
		if d.Symmetric {
			withEgo = withEgo[:1]
		}
	}
	for _, objects := range withEgo {
		v.addThresholds(d, query.Call(d.Name, objects, texts...), weight*egoShare)
	}
}

func (v *vocabulary) addThresholds(d *predicate.Definition, call query.Condition, weight float64) {
	if len(d.Scales) == 0 {
		v.addPredicate(call, weight, true)
		return
	}
	for _, scale := range slices.Backward(d.Scales) { // metres, if the data has them
		grid := scale.Grid
		if grid == nil && v.catalog.Has()&(predicate.BoxSize|predicate.Metres) == 0 {
			for _, times := range []float64{0.1, 0.2, 0.4, 0.6, 1, 1.5, 2, 3, 5, 8} { // points have no widths to count
				grid = append(grid, scale.Default*times)
			}
		}
		if v.addGrid(d, call, scale, grid, weight) && !d.Paper {
			return
		}
	}
}

// addGrid adds a predicate at each threshold, and reports whether the dataset can answer it.
func (v *vocabulary) addGrid(d *predicate.Definition, call query.Condition, scale predicate.Scale, grid []float64, weight float64) bool {
	if len(grid) == 0 {
		return false
	}
	favoured := 0.0
	if slices.Contains(grid, scale.Default) {
		if favoured = defaultShare; d.Paper && scale.Dimension == query.Plain {
			favoured = paperShare
		}
	}
	parts := 1
	if d.Rarity <= finelyLearned && len(grid) > leastFineGrid {
		parts = fineParts
	}
	previous, coarse := none, none
	for i := range (len(grid)-1)*parts + 1 {
		threshold, share := grid[i/parts], (1-favoured)/float64(len(grid))
		if part := i % parts; part > 0 {
			threshold, share = rounded(threshold+(grid[i/parts+1]-threshold)*float64(part)/fineParts), share*fineShare
		} else if threshold == scale.Default {
			share += favoured
		}
		at := call
		at.Values = append(slices.Clone(call.Values), query.Value{Amount: query.Of(threshold, scale.Dimension)})
		next := v.addPredicate(at, weight*share, threshold == scale.Default)
		if next == none {
			return false
		}
		if i%parts == 0 {
			coarse = next
		}
		v.terms[next].coarse = coarse
		switch {
		case previous == none:
		case d.Comparison == predicate.Below:
			v.terms[previous].looser, v.terms[next].tighter = next, previous
		default:
			v.terms[previous].tighter, v.terms[next].looser = next, previous
		}
		previous = next
	}
	return true
}

// rounded keeps three significant digits.
func rounded(x float64) float64 {
	short, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', 3, 64), 64)
	return short
}

// addPredicate adds a call, and perhaps its negation, if the dataset can answer it.
func (v *vocabulary) addPredicate(call query.Condition, weight float64, usual bool) int {
	call, err := v.catalog.Resolve(call)
	if err != nil {
		return none
	}
	test, _ := predicate.NewTest(call) // it has just been resolved
	has := v.catalog.Has()
	if has&predicate.FixedCamera == 0 && test.Pictured(has) && (test.Topic == predicate.Zones || test.Needs&predicate.FrameRate != 0) {
		return none // on a moving camera these are no facts about the world
	}
	words := slices.Concat([]string{test.Name, mirrorOf(test.Name), string(test.Topic)}, test.Aliases, test.Texts)
	negatable := test.Topic == predicate.Stored || test.Name == "Inside" || test.Name == "Overlaps" && usual
	if test.Attribute {
		weight *= attributeWeight
		negatable = len(test.Choices(v.catalog, call.Values[:1])) != 2
	}
	if negatable {
		v.add(query.Condition{Op: query.Not, Parts: [][]query.Condition{{call}}}, weight*negationShare, words...)
	}
	index := v.add(call, weight, words...)
	v.terms[index].usual = usual
	v.terms[index].class = test.Attribute && test.Texts[0] == tracks.Class && len(v.catalog.Attributes[tracks.Class]) > 1
	return index
}

// addCounts adds, for each of the commonest classes, "none near a" and "several in view".
func (v *vocabulary) addCounts() {
	const mostClasses = 6
	classes := v.catalog.Attributes[tracks.Class]
	classes = classes[:min(len(classes), mostClasses)]
	distances := []string{"1", "2", "4"}
	if v.catalog.Has()&predicate.Metres != 0 {
		distances = []string{"3m", "6m", "12m"}
	}
	add := func(kinds []string, word string, variants []string, spell func(kind, variant string) string) {
		for _, kind := range kinds {
			for _, variant := range variants {
				if q, err := v.resolve(spell(kind, variant)); err == nil {
					v.add(q.Steps[0].Conditions[0], countWeight/float64(len(kinds)*len(variants)), word)
				}
			}
		}
	}
	kinds := []string{""}
	for _, class := range classes {
		kinds = append(kinds, "Attribute(p, 'class', "+query.Value{Text: class}.String()+"), ")
	}
	add(kinds, "No", distances, func(kind, distance string) string { return "No(p, " + kind + "Near(a, p, " + distance + "))" })
	add(kinds[1:], "AtLeast", []string{"2", "3", "5", "8"}, func(kind, n string) string {
		return "AtLeast(" + n + ", p, " + strings.TrimSuffix(kind, ", ") + ")"
	})
}
