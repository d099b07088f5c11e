package synth

import (
	"cmp"
	"slices"
)

// beam is Algorithm 1 of EQUI-VOCAL. It stores nothing: the labels are enough to replay it.
type beam struct {
	*prior
	options Options
	usable  []int // the terms that it adds
	lambda  float64
	paused  *beamRun // at the last question
}

// beamRun is one pass through the algorithm's iterations.
type beamRun struct {
	*beam
	labels     []labelled // those taken in so far
	examples   int
	round      int
	expanded   bool
	candidates []candidate // the beam or, once expanded, its children
	top        []candidate
	seen       map[uint64]bool
}

// candidate is a query with its matches on the labels.
type candidate struct {
	sketch
	key   uint64
	hits  bitSet
	score float64
}

func newBeam(pool *Pool, o Options) (*beam, error) {
	m, err := newPrior(pool, &o)
	if err != nil {
		return nil, err
	}
	b := &beam{prior: m, options: o, lambda: 0.001}
	if b.options.Budget = o.Limit(); o.Lambda != nil {
		b.lambda = *o.Lambda
	} else if pool.objects == 2 {
		b.lambda = 0.01
	}
	for i, t := range pool.terms { // the paper's kinds of predicate, unless others are asked for
		if m.offers(i) && (t.plain() || t.usual && len(o.Vocabulary) > 0) {
			b.usable = append(b.usable, i)
		}
	}
	if len(b.usable) == 0 {
		return nil, errNoTerms()
	}
	return b, nil
}

func (b *beam) State() []byte { return nil }

func (b *beam) start(labels []labelled) *beamRun {
	r := &beamRun{beam: b, seen: map[uint64]bool{}, candidates: []candidate{{}}}
	for r.examples < len(labels) && labels[r.examples].Source == Example {
		r.examples++
	}
	if b.starter != nil {
		r.candidates[0] = candidate{sketch: *b.starter, key: b.key(b.starter)}
		r.top, r.seen[r.candidates[0].key] = slices.Clone(r.candidates), true
	}
	return r
}

func (b *beam) Next(session Session, given Labels) (string, error) {
	labels, err := b.openLabels(session, given.Given)
	if err != nil || len(labels) >= b.options.Budget {
		return "", err
	}
	r, fresh := b.paused, b.start(labels)
	if b.paused = nil; r == nil || r.examples != fresh.examples || len(r.labels) > len(labels) ||
		!slices.EqualFunc(r.labels, labels[:len(r.labels)], func(x, y labelled) bool { return x.equal(y.Label) }) {
		r = fresh
	}
	c := b.crew(session)
	if err := r.run(c, labels, true); err != nil {
		return "", err
	}
	b.paused = r
	return r.question(c, given)
}

func (b *beam) Learn(session Session, given Labels) (*Outcome, error) {
	labels, err := b.openLabels(session, given.Given)
	if err != nil {
		return nil, err
	}
	c, r := b.crew(session), b.start(labels)
	if err := r.run(c, labels, false); err != nil {
		return nil, err
	}
	panel, voters := b.panel(labels, nil), weighted(r.top)
	votes, err := panel.matchAll(c, voters)
	if err != nil {
		return nil, err
	}
	candidates := make([]ranked, len(r.top))
	for i, top := range r.top {
		candidates[i] = ranked{top.sketch, votes[i], top.score}
	}
	return panel.conclude(c, b.prior, candidates, voters, votes, b.options.TopK)
}

// run goes through the iterations, each of which takes an even share of the budget.
// When the labels run out, it pauses if it may ask for more, and else goes on without.
func (r *beamRun) run(c *crew, labels []labelled, asking bool) error {
	rounds := r.slots + r.steps*(r.options.MaxDuration/r.options.DurationStep)
	for ; r.round < rounds && len(r.candidates) > 0; r.round++ {
		due := r.examples + (max(r.options.Budget-r.examples, 0)*(r.round+1)+rounds-1)/rounds
		if !r.expanded {
			if err := r.expand(c); err != nil {
				return err
			}
			r.expanded = true
		}
		if err := r.takeIn(c, labels[:min(due, len(labels))]); err != nil || asking && len(labels) < due {
			return err
		}
		r.top = best(append(r.top, r.candidates[:min(len(r.candidates), r.options.TopK)]...), r.options.TopK)
		r.candidates, r.expanded = r.candidates[:min(len(r.candidates), r.options.BeamWidth)], false
	}
	r.candidates = nil
	return r.takeIn(c, labels)
}

// takeIn scores the queries on the labels that are new to them, and ranks them again.
func (r *beamRun) takeIn(c *crew, labels []labelled) error {
	had := len(r.labels)
	r.labels = labels
	for _, queries := range [][]candidate{r.candidates, r.top} {
		err := c.each(len(queries), func(w *worker, i int) error {
			q := &queries[i]
			if had < len(labels) {
				q.hits = append(slices.Clone(q.hits), newBitSet(len(labels))[len(q.hits):]...)
				w.use(&q.sketch)
			}
			for l := had; l < len(labels); l++ {
				hit, err := w.matches(&labels[l])
				if q.hits.put(l, hit); err != nil {
					return err
				}
			}
			q.score = f1(labels, q.hits.has) - r.lambda*r.complexity(&q.sketch)
			return nil
		})
		if err != nil {
			return err
		}
		best(queries, len(queries))
	}
	return nil
}

// best sorts queries by score, with ties in the order of their keys, which is as good as random.
func best(queries []candidate, n int) []candidate {
	slices.SortFunc(queries, func(a, b candidate) int { return cmp.Or(cmp.Compare(b.score, a.score), cmp.Compare(a.key, b.key)) })
	return queries[:min(len(queries), n)]
}

// complexity is the paper's R(q).
func (b *beam) complexity(s *sketch) (total float64) {
	var predicates [maxSteps]float64
	for _, a := range s.atoms {
		predicates[a.step] += flag(a.used)
	}
	for step, n := range predicates {
		scale, alpha := float64(s.durations[step])/float64(b.options.DurationStep), b.options.Alphas
		total += alpha[0]*n + alpha[1]*scale + alpha[2]*scale*n
	}
	return total
}

// weighted gives each query a vote in proportion to its score.
func weighted(queries []candidate) []voter {
	const least = 1e-9
	voters, total := make([]voter, len(queries)), 0.0
	for _, q := range queries {
		total += max(q.score, least)
	}
	for i, q := range queries {
		voters[i] = voter{q.sketch, max(q.score, least) / total}
	}
	return voters
}
