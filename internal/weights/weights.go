// Package weights holds the weights that descriptions are scored with, and the sentences that they are learned from.
// It is apart from package describe, so that the driver need not link the English parser.
package weights

import (
	"encoding/json"
	"math"
	"slices"

	"equivocal/fault"
)

// Labelled is a sentence about a segment, with the ids of the objects that it is about.
type Labelled struct {
	Segment  string   `json:"segment"`
	Sentence string   `json:"sentence"`
	Objects  []string `json:"objects"`
}

// Channel is one way in which a node is scored against a track.
type Channel int

// The channels. Bias is always 1, and Prominence is up to 1 for a track that is long in view. The others
// are shortfalls: 0 when all that is said on the channel is true, and less by up to 1 for each fact that is not.
const (
	Bias Channel = iota
	Prominence
	Class
	Appearance
	Motion
	Place
	Relation
	Timing
	Channels // how many there are
)

var channelNames = [Channels]string{"bias", "prominence", "class", "appearance", "motion", "place", "relation", "timing"}

func (c Channel) String() string { return channelNames[c] }

// Weights turn a pair's channels into its score. A pair can match only if that is above 0.
type Weights [Channels]float64

// MarshalJSON writes the weights by the names of their channels.
func (w Weights) MarshalJSON() ([]byte, error) {
	named := map[string]float64{}
	for k, name := range channelNames {
		named[name] = w[k]
	}
	return json.Marshal(named)
}

// UnmarshalJSON refuses weights under which a false fact could raise a score, or nothing could match.
func (w *Weights) UnmarshalJSON(data []byte) error {
	var named map[string]float64
	if err := json.Unmarshal(data, &named); err != nil {
		return fault.New(fault.Malformed, "the weights are not numbers by channel: %v", err)
	}
	for k, name := range channelNames {
		w[k] = named[name]
	}
	if w[Bias] <= 0 || slices.Min(w[:]) < 0 || slices.Max(w[:]) > math.MaxFloat32 {
		return fault.New(fault.BadValue, "weights must not be negative, and the bias must be above 0").WithHint("train them again")
	}
	return nil
}
