package synth

import (
	"math"
	"slices"
)

// labeller is one way in which a user may err.
type labeller struct {
	chance        float64
	miss, mistake float64 // how often an event is labelled negative, and a segment without one positive
}

// Users who are asked may be careful or not; their answers show which. Examples that they chose are seldom wrong.
var (
	answering = []labeller{{0.8, 0.005, 0.003}, {0.1, 0.1, 0.02}, {0.1, 0.3, 0.04}}
	choosing  = []labeller{{0.9, 0.003, 0.003}, {0.1, 0.1, 0.1}}
)

// A query's share of the dataset counts for less than in full.
const (
	fewExamples    = 1.5  // what so few have in common is often chance
	mostSizeWeight = 20.0 // for all examples together, as the share is measured on a sample
)

// In a large dataset it counts for more while the examples are few. A narrow guess can be tested there, and each
// positive that it finds teaches much, whereas wide guesses at a rare event draw only negatives.
const (
	boldnessPerDecade = 1.8 // examples' worth, for each tenfold of the reference
	boldnessHalvedBy  = 4   // positive answers
)

// tally counts labels, or a query's errors on them, by kind.
type tally [4]int

// The kinds of label.
const (
	exampleNo = iota
	exampleYes
	answerNo
	answerYes
)

func kindOf(l *Label) int {
	kind := answerNo
	if l.Source == Example {
		kind = exampleNo
	}
	return kind + int(flag(l.Positive))
}

// evidence turns a query's errors and its share of the dataset into a cost: minus the log likelihood of the labels.
type evidence struct {
	labels     []labelled
	kinds      []int
	given      tally
	sizeWeight float64 // for each positive example
	segments   float64
	named      int // the objects that most positive labels name
}

func newEvidence(labels []labelled, segments int) *evidence {
	e := &evidence{labels: labels, segments: float64(segments)}
	for i := range labels {
		e.kinds = append(e.kinds, kindOf(&labels[i].Label))
		e.given[e.kinds[i]]++
	}
	examples := float64(e.given[exampleYes])
	e.sizeWeight = exampleWeight(examples)
	boldness := boldnessPerDecade * math.Log10(e.segments/mostReference) / (1 + float64(e.given[answerYes])/boldnessHalvedBy)
	e.sizeWeight = max(e.sizeWeight, boldness/max(1, examples))
	var named []int
	for i := range labels {
		if n := len(labels[i].involved); n > 0 {
			named = append(named, n)
		}
	}
	if slices.Sort(named); named != nil {
		e.named = named[len(named)/2]
	}
	return e
}

// exampleWeight is what each of so many positive examples counts for.
func exampleWeight(examples float64) float64 {
	return min(examples/(examples+fewExamples), mostSizeWeight/max(1, examples))
}

// excess is the part of a member's cost that only steers the search, when each example counts for so much.
func (e *evidence) excess(m *member, sample int, weight float64) float64 {
	size := e.sizeCost(m.wrong, m.share.hits.countIn(&m.share.hits), sample)
	return size * (1 - weight/max(e.sizeWeight, 1e-9))
}

func (e *evidence) errors(hits bitSet) (wrong tally) {
	for i, kind := range e.kinds {
		if hits.has(i) != e.labels[i].Positive {
			wrong[kind]++
		}
	}
	return wrong
}

// errorCost sums over the ways in which the user may err. It grows with each error.
func (e *evidence) errorCost(wrong tally) float64 {
	return mixture(choosing, e.given[exampleNo], e.given[exampleYes], wrong[exampleNo], wrong[exampleYes]) +
		mixture(answering, e.given[answerNo], e.given[answerYes], wrong[answerNo], wrong[answerYes])
}

func mixture(labellers []labeller, no, yes, missed, mistaken int) float64 {
	total := math.Inf(-1)
	for _, l := range labellers {
		log := math.Log(l.chance) + float64(missed)*math.Log(l.miss) + float64(yes-mistaken)*math.Log1p(-l.miss) +
			float64(mistaken)*math.Log(l.mistake) + float64(no-missed)*math.Log1p(-l.mistake)
		total = max(total, log) + math.Log1p(math.Exp(-math.Abs(total-log)))
	}
	return -total
}

// size estimates how many segments a query matches, from its hits among a sample of them.
func (e *evidence) size(hits, sample int) float64 {
	each := max(1, e.segments/float64(sample))
	return float64(hits)*each + (each+1)/2
}

// sizeCost is below zero by as much as a query makes the examples likelier than chance would.
// They are drawn from the event's own segments, so the fewer it matches the better it explains those that it does.
func (e *evidence) sizeCost(wrong tally, hits, sample int) float64 {
	return e.sizeWeight * float64(e.given[exampleYes]-wrong[exampleYes]) * math.Log(e.size(hits, sample)/e.segments)
}

// mostHits is the most hits for which the size cost stays within a limit; below zero if none does.
func (e *evidence) mostHits(wrong tally, sample int, limit float64) int {
	weight := e.sizeWeight * float64(e.given[exampleYes]-wrong[exampleYes])
	if weight == 0 {
		return int(flag(limit >= 0))*(sample+1) - 1
	}
	size := e.segments * math.Exp(min(limit/weight, 10))
	return int(math.Floor((size - e.size(0, sample)) / (e.size(1, sample) - e.size(0, sample))))
}
