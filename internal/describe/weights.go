package describe

import (
	_ "embed"
	"encoding/json"
	"sync"

	"equivocal/internal/weights"
)

// The types that the driver shares.
type (
	Channel  = weights.Channel
	Weights  = weights.Weights
	Labelled = weights.Labelled
)

// The channels.
const (
	Bias       = weights.Bias
	Prominence = weights.Prominence
	Class      = weights.Class
	Appearance = weights.Appearance
	Motion     = weights.Motion
	Place      = weights.Place
	Relation   = weights.Relation
	Timing     = weights.Timing
	Channels   = weights.Channels
)

// features are a pair's channels.
type features [Channels]float64

func (f *features) weighted(w *Weights) (sum float64) {
	for k := range w {
		sum += w[k] * f[k]
	}
	return sum
}

// EvenWeights are those that have not been learned: a pair matches when it falls short by less than half a fact.
var EvenWeights = Weights{1, 0, 2, 2, 2, 2, 2, 2}

//go:embed weights.json
var defaultWeights []byte

// DefaultWeights were learned from generated street scenes, by `go run ./internal/bench/descriptions weights`.
var DefaultWeights = sync.OnceValue(func() (w Weights) {
	if err := json.Unmarshal(defaultWeights, &w); err != nil {
		panic(err)
	}
	return w
})
