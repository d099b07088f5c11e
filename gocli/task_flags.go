package main

import (
	"encoding/json"
	"errors"

	"github.com/spf13/cobra"

	"equivocal/client"
)

// optional makes a flag's function, which fills a pointer only if the flag is given.
func optional[T int | int64 | float64](value **T) func(string) error {
	return func(text string) error {
		if *value = new(T); json.Unmarshal([]byte(text), *value) != nil {
			return errors.New("write a number, such as 10")
		}
		return nil
	}
}

func addTaskFlags(command *cobra.Command, o *client.TaskOptions) {
	flags := command.Flags()
	count := func(value **int, name, usage string) { flags.Func(name, usage, optional(value)) }
	flags.StringVar(&o.Method, "method", "", "`NAME` of the method: auto (the default), posterior, model or beam, the paper's")
	count(&o.Budget, "budget", "stop asking at `N` labels, examples included (default: never; 50 for beam)")
	flags.Func("starter", "a `QUERY` to start from, or to go on from; '' removes it", func(query string) error {
		o.Starter = &query
		return nil
	})
	flags.StringVar(&o.Sentence, "sentence", "", "start from an English `DESCRIPTION` of the event instead")
	addWhereFlag(command, &o.Filter)
	flags.StringSliceVar(&o.Vocabulary, "vocabulary", nil, "use only these `NAMES` of predicates, attributes, zones and topics; '' is all")
	flags.Func("seed", "`N` fixes the random numbers (default 0)", optional(&o.Seed))
	count(&o.TopK, "top-k", "keep at most `N` queries (default 100)")
	count(&o.MaxPredicates, "max-predicates", "at most `N` predicates in a query (default 7)")
	count(&o.MaxSteps, "max-steps", "at most `N` steps (default 3)")
	count(&o.MaxVariables, "max-variables", "at most `N` variables (default 3)")
	flags.Func("effort", "posterior: search `N` times as long (default 1)", optional(&o.Effort))
	count(&o.BeamWidth, "beam-width", "beam: expand `N` queries in each iteration (default 10)")
	count(&o.SampledQueries, "sampled-queries", "beam: `N` queries vote on a question (default 100)")
	count(&o.SampledSegments, "sampled-segments", "beam: they vote on `N` segments (default 100)")
	flags.StringVar(&o.Selection, "selection", "", "beam: `HOW` questions are chosen: active (the default) or random")
	count(&o.DurationStep, "duration-step", "beam: a duration grows by `N` frames (default 5)")
	count(&o.MaxDuration, "max-duration", "beam: up to `N` frames (default 15)")
	flags.Func("lambda", "beam: the `WEIGHT` of the penalty (default 0.001; 0.01 for pairs of objects)", optional(&o.Lambda))
	flags.Float64SliceVar(&o.Alphas, "alphas", nil, "beam: the penalty's three `WEIGHTS` (default 1,1,0.1)")
	flags.Lookup("alphas").DefValue = "" // or the help would end in "(default [])"
}
