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
	if options.Method == Beam {
		return newBeam(pool, options)
	}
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
	// Confidence is the best query's expected F1, if the event is one that the vocabulary can express.
	Confidence float64
	// Settled says that more labels are unlikely to change the answer.
	Settled bool
	// Doubts are the labels that are probably mistakes, the likeliest first.
	Doubts []Doubt
	// Voters are the queries still in the running. The weights of those that match a segment add up to its probability.
	Voters []Voter
}

// Answer is a learned query.
type Answer struct {
	Query   *query.Query
	Reading string  // in plain English
	Score   float64 // for posterior, the expected fourth power of its F1, less a little for its length; F1 on the labels, less the penalty, for beam
	LabelF1 float64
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
