// Package synth learns a query from labelled segments.
//
// Make a Pool of the segments that may be asked about, and a Learner on it.
// Give the learner all of a task's labels, in order, to get the Next question or the Answers so far.
package synth

import (
	"cmp"
	"slices"

	"equivocal/fault"
)

// The methods.
const (
	Auto      = "auto" // Posterior or Model, whichever accounts for the labels better
	Model     = "model"
	Posterior = "posterior"
	Beam      = "beam"
)

// How beam chooses its questions.
const (
	Active = "active"
	Random = "random"
)

// Limits on a task.
const (
	MaxLabels     = 20_000
	maxPredicates = 12
	maxSteps      = 5
	maxVariables  = 4
)

// Options are a task's settings. Start from Defaults.
type Options struct {
	Method     string   `json:"method"`
	Budget     int      `json:"budget"`     // labels in all, examples included; 0 is none, or 50 for beam
	Starter    string   `json:"starter"`    // a query to start from
	Vocabulary []string `json:"vocabulary"` // names of the predicates, attributes, zones and topics to use; empty is all
	Seed       int64    `json:"seed"`
	TopK       int      `json:"top_k"`
	Event      string   `json:"-"` // what it is called, for the name of a learned predicate

	MaxPredicates int `json:"max_predicates"`
	MaxSteps      int `json:"max_steps"`
	MaxVariables  int `json:"max_variables"`

	// Effort scales the moves that posterior makes.
	Effort float64 `json:"effort"`

	// The hyperparameters of beam.
	BeamWidth       int        `json:"beam_width"`
	SampledQueries  int        `json:"sampled_queries"`
	SampledSegments int        `json:"sampled_segments"`
	Selection       string     `json:"selection"`
	DurationStep    int        `json:"duration_step"`
	MaxDuration     int        `json:"max_duration"`
	Lambda          *float64   `json:"lambda"` // nil is 0.001, or 0.01 where segments are pairs of objects
	Alphas          [3]float64 `json:"alphas"`
}

const defaultBeamBudget = 50

// Defaults returns the default settings; those of beam are the paper's.
func Defaults() Options {
	return Options{
		Method: Auto, TopK: 100, MaxPredicates: 7, MaxSteps: 3, MaxVariables: 3, Effort: 1,
		BeamWidth: 10, SampledQueries: 100, SampledSegments: 100, Selection: Active,
		DurationStep: 5, MaxDuration: 15, Alphas: [3]float64{1, 1, 0.1},
	}
}

// Limit is the number of labels from which no more are asked for, or 0 if there is none.
func (o *Options) Limit() int {
	if o.Method == Beam {
		return cmp.Or(o.Budget, defaultBeamBudget)
	}
	return o.Budget
}

// Check refuses settings that are out of range.
func (o *Options) Check() error {
	if methods := []string{Auto, Posterior, Model, Beam}; !slices.Contains(methods, o.Method) {
		return fault.NotFound("method", o.Method, methods)
	}
	if selections := []string{Active, Random}; !slices.Contains(selections, o.Selection) {
		return fault.NotFound("selection", o.Selection, selections)
	}
	return cmp.Or(
		within("budget", o.Budget, 0, MaxLabels), within("top_k", o.TopK, 1, 10_000),
		within("max_predicates", o.MaxPredicates, 1, maxPredicates), within("max_steps", o.MaxSteps, 1, maxSteps),
		within("max_variables", o.MaxVariables, 1, maxVariables), within("effort", o.Effort, 0.01, 1000),
		within("beam_width", o.BeamWidth, 1, 1000), within("sampled_queries", o.SampledQueries, 1, 10_000),
		within("sampled_segments", o.SampledSegments, 1, 10_000), within("duration_step", o.DurationStep, 1, 1_000_000),
		within("max_duration", o.MaxDuration, 0, 100*o.DurationStep), within("lambda", *cmp.Or(o.Lambda, new(0.0)), 0, 1),
		within("alphas", slices.Min(o.Alphas[:]), 0, 100), within("alphas", slices.Max(o.Alphas[:]), 0, 100),
	)
}

func within[T int | float64](name string, value, least, most T) error {
	if value >= least && value <= most {
		return nil
	}
	return fault.New(fault.BadValue, "%s is %v, and must be from %v to %v", name, value, least, most)
}
