package synth

import "equivocal/internal/query"

// Learner learns one task's query. Each call takes all the task's labels, and does only the work that new ones need.
type Learner interface {
	// Next returns the segment to label next, or "" when the budget is spent or none is left.
	Next(session Session, labels Labels) (string, error)
	// Learn returns the best queries so far.
	Learn(session Session, labels Labels) (*Outcome, error)
	// State is what to store with the task, so that another learner can go on from here. It may be nil.
	State() []byte
}

// NewLearner makes a learner, from a stored state if there is one that still fits the pool.
func NewLearner(pool *Pool, options Options, state []byte) (Learner, error) {
	if err := options.Check(); err != nil {
		return nil, err
	}
	switch {
	case options.Method == Beam:
		return newBeam(pool, options)
	case options.Method == Posterior, options.Method == Auto && len(options.Vocabulary) > 0: // which only rules keep to
		return newPosterior(pool, options, state)
	}
	return newContest(pool, options, state)
}

func newPosterior(pool *Pool, options Options, state []byte) (*posterior, error) {
	m, err := newPrior(pool, &options)
	if err != nil {
		return nil, err
	}
	p := &posterior{prior: m, options: options}
	p.restore(state)
	return p, nil
}

// Outcome is what has been learned.
type Outcome struct {
	// Answers are minimal, match different segments, and come best first.
	Answers []Answer
	// Explains is false when even the best query fits the labels little better than chance.
	Explains bool
	// Confidence estimates the best query's F1 on segments that were not labelled. Low and High are a range
	// with four chances in five, and History has the estimates from fewer labels.
	Confidence, Low, High float64
	History               []Progress
	// Settled says that more labels are unlikely to change the answer.
	Settled bool
	// Doubts are the labels that are probably mistakes, the likeliest first.
	Doubts []Doubt
	// Voters are the queries still in the running. The weights of those that match a segment add up to its probability.
	Voters []Voter
	// Predicates are those that the queries call, and the dataset does not have yet.
	Predicates []LearnedPredicate
}

// Progress is the Confidence that so many labels gave.
type Progress struct {
	Labels     int     `json:"labels"`
	Confidence float64 `json:"confidence"`
}

// Answer is a learned query.
type Answer struct {
	Query   *query.Query
	Reading string  // in plain English
	Score   float64 // for posterior, the expected fourth power of its F1, less a little for its length; F1 on the labels, less the penalty, for beam
	LabelF1 float64
	Learned bool // it calls a learned predicate, and its Score is its expected F1, as is that of the rule closest to it
}

// Doubt is a label that the queries contradict.
type Doubt struct {
	Label
	Chance float64 // that it is wrong
}

// Voter is a query with its weight.
type Voter struct {
	Query  *query.Query
	Weight float64
}
