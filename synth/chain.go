package synth

import (
	"math"
	"math/rand/v2"
	"slices"
)

// member is one query of the population, with how it fares.
type member struct {
	sketch
	key   uint64
	hits  bitSet
	wrong tally
	share share
	cost  float64
}

// heat is how closely a chain keeps to the evidence: beta is 1 for the posterior and 0 for the prior.
type heat struct {
	beta   float64
	sample int // segments of the reference on which shares are measured
}

// chain walks one member through the space of queries by Metropolis-Hastings.
type chain struct {
	*prior
	*evidence
	heat
	worker *worker
	among  segmentSet
	order  []int // the labels, those that lately refused a move first
	hits   bitSet
	costs  map[tally]float64
}

// mostShrink is the most times fewer segments that one move is taken to match. That lets most bad moves end at their first error.
const mostShrink = 3

func newChain(m *prior, e *evidence, h heat, w *worker) *chain {
	c := &chain{prior: m, evidence: e, heat: h, worker: w, among: firstSegments(h.sample), hits: newBitSet(len(e.labels)), costs: map[tally]float64{}}
	for i := range e.labels {
		c.order = append(c.order, len(e.labels)-1-i)
	}
	return c
}

func (c *chain) errorCost(wrong tally) float64 {
	cost, known := c.costs[wrong]
	if !known {
		cost = c.evidence.errorCost(wrong)
		c.costs[wrong] = cost
	}
	return cost
}

// assess works out afresh how a member fares.
func (c *chain) assess(m *member) (err error) {
	m.key, m.hits = c.prior.key(&m.sketch), newBitSet(len(c.labels))
	c.worker.use(&m.sketch)
	for i := range c.labels {
		hit, err := c.worker.matches(&c.labels[i])
		if err != nil {
			return err
		}
		m.hits.put(i, hit)
	}
	if m.share.known.countIn(&c.among) < c.sample {
		m.share = c.shares.get(m.key)
		_, err = c.measure(c.worker, &m.share, &c.among, &c.among, c.sample)
		c.shares.put(m.key, m.share)
	}
	m.wrong = c.errors(m.hits)
	m.cost = c.errorCost(m.wrong) + c.sizeCost(m.wrong, m.share.hits.countIn(&c.among), c.sample)
	return err
}

func (c *chain) walk(r *rand.Rand, m *member, moves int) error {
	for range moves {
		next := m.sketch
		how, logBias := c.propose(r, &next)
		if next == m.sketch {
			continue
		}
		// The threshold is drawn first, so that scoring can stop as soon as it is passed.
		slack := c.logChange(&m.sketch, &next) - logBias + r.ExpFloat64() +
			c.unnamed(&m.sketch, c.evidence) - c.unnamed(&next, c.evidence)
		if math.IsInf(slack, -1) || math.IsNaN(slack) {
			continue
		}
		if err := c.try(m, &next, how, m.cost+slack/c.beta); err != nil {
			return err
		}
	}
	return nil
}

// try moves the member to the next sketch if that costs no more than the limit.
func (c *chain) try(m *member, next *sketch, how relation, limit float64) error {
	fewest := m.share.hits.countIn(&c.among)
	if how != wider {
		fewest /= mostShrink
	}
	c.worker.use(next)
	wrong, fits, err := c.scoreLabels(m, how, func(wrong tally) bool {
		return c.errorCost(wrong)+c.sizeCost(wrong, fewest, c.sample) <= limit
	})
	if err != nil || !fits {
		return err
	}
	key, errorCost := c.prior.key(next), c.errorCost(wrong)
	found := m.share
	if key != m.key {
		found = c.shares.get(key)
		found.inherit(&m.share, how)
	}
	before := found.known
	fits, err = c.measure(c.worker, &found, &c.among, &m.share.hits, c.mostHits(wrong, c.sample, limit-errorCost))
	if found.known != before {
		c.shares.put(key, found)
	}
	if err != nil || !fits {
		return err
	}
	m.sketch, m.key, m.wrong, m.share, m.hits, c.hits = *next, key, wrong, found, c.hits, m.hits
	m.cost = errorCost + c.sizeCost(wrong, found.hits.countIn(&c.among), c.sample)
	return nil
}

// scoreLabels matches the worker's sketch on the labels, into c.hits, for as long as its errors are bearable.
func (c *chain) scoreLabels(m *member, how relation, bearable func(tally) bool) (wrong tally, fits bool, err error) {
	copy(c.hits, m.hits)
	settled := func(label int) bool { return how != unrelated && m.hits.has(label) == (how == wider) }
	switch how { // errors that the move cannot mend
	case narrower:
		wrong[exampleYes], wrong[answerYes] = m.wrong[exampleYes], m.wrong[answerYes]
	case wider:
		wrong[exampleNo], wrong[answerNo] = m.wrong[exampleNo], m.wrong[answerNo]
	case unrelated:
	}
	if !bearable(wrong) {
		return wrong, false, nil
	}
	for at, label := range c.order {
		if settled(label) {
			continue
		}
		hit, err := c.worker.matches(&c.labels[label])
		if err != nil {
			return wrong, false, err
		}
		if c.hits.put(label, hit); hit == c.labels[label].Positive {
			continue
		}
		c.order[at], c.order[at/2] = c.order[at/2], label
		if wrong[c.kinds[label]]++; !bearable(wrong) {
			return wrong, false, nil
		}
	}
	return wrong, true, nil
}

func cloned(members []member) []member {
	copies := make([]member, len(members))
	for i := range members {
		copies[i] = members[i].clone()
	}
	return copies
}

func (m *member) clone() member {
	copied := *m
	copied.hits = slices.Clone(m.hits)
	return copied
}
