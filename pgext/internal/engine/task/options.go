package task

import (
	"encoding/json"
	"maps"
	"strings"

	"equivocal/fault"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// optionArgs are the optional arguments of a task, in their order. They have the names of synth.Options.
type optionArgs struct {
	Method          *string   `json:"method"`
	Budget          *int      `json:"budget"`
	Starter         *string   `json:"starter"`
	Filter          []byte    `json:"-"`
	Vocabulary      []string  `json:"vocabulary"`
	Seed            *int64    `json:"seed"`
	TopK            *int      `json:"top_k"`
	MaxPredicates   *int      `json:"max_predicates"`
	MaxSteps        *int      `json:"max_steps"`
	MaxVariables    *int      `json:"max_variables"`
	Effort          *float64  `json:"effort"`
	BeamWidth       *int      `json:"beam_width"`
	SampledQueries  *int      `json:"sampled_queries"`
	SampledSegments *int      `json:"sampled_segments"`
	Selection       *string   `json:"selection"`
	DurationStep    *int      `json:"duration_step"`
	MaxDuration     *int      `json:"max_duration"`
	Lambda          *float64  `json:"lambda"`
	Alphas          []float64 `json:"alphas"`
	Sentence        *string   `json:"-"`
}

func (a *optionArgs) targets() []any {
	return []any{
		&a.Method, &a.Budget, &a.Starter, &a.Filter, &a.Vocabulary, &a.Seed, &a.TopK,
		&a.MaxPredicates, &a.MaxSteps, &a.MaxVariables, &a.Effort, &a.BeamWidth, &a.SampledQueries, &a.SampledSegments,
		&a.Selection, &a.DurationStep, &a.MaxDuration, &a.Lambda, &a.Alphas, &a.Sentence,
	}
}

// givenOptions holds only the options that the user set, so that the others follow the defaults.
type givenOptions map[string]json.RawMessage

func (a *optionArgs) given() (given givenOptions, err error) {
	if want := len(synth.Options{}.Alphas); a.Alphas != nil && len(a.Alphas) != want {
		return nil, fault.New(fault.BadValue, "alphas must be %d numbers, not %d", want, len(a.Alphas))
	}
	document, err := json.Marshal(a)
	if err != nil {
		return nil, fault.New(fault.BadValue, "effort, lambda and alphas must be finite numbers")
	}
	err = json.Unmarshal(document, &given)
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return given, err
}

// apply lays options over those that the task has.
func (t *task) apply(given givenOptions) error {
	maps.Copy(t.given, given)
	document, err := json.Marshal(given)
	if err != nil {
		return err
	}
	if err := json.Unmarshal(document, &t.options); err != nil {
		return fault.New(fault.Malformed, "the options of task %q are malformed: %v", t.name, err)
	}
	return nil
}

// configure takes in the arguments that are not NULL.
func (t *task) configure(args *optionArgs) error {
	if err := t.startFromSentence(args); err != nil {
		return err
	}
	if strings.TrimSpace(pgcall.OrZero(args.Starter)) != "" {
		q, err := t.d.Parse(*args.Starter)
		if err != nil {
			return err
		}
		args.Starter = &q.Source // a saved query may be changed or dropped later
	}
	given, err := args.given()
	if err != nil {
		return err
	}
	if args.Filter != nil {
		t.filter, t.sampled = args.Filter, nil
	}
	if err := t.apply(given); err != nil {
		return err
	}
	if err := t.options.Check(); err != nil || args.Starter == nil {
		return err
	}
	starter, err := t.wholeStarter()
	if err != nil || starter == nil {
		return err
	}
	if t.name != "" { // only a stored task needs its starter later
		if err := t.d.AdoptLearned(starter); err != nil {
			return err
		}
	}
	if parts := notLearned(starter.Query); len(parts) > 0 {
		return t.d.Call.Notice("the task starts without the starter's %s, which synthesis does not learn",
			strings.Join(parts, " and "))
	}
	return nil
}
