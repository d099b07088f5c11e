package synth

import (
	"math/bits"

	"equivocal/internal/match"
)

// panel is the segments on which queries are compared: the reference, some more, and then the labelled ones.
type panel struct {
	*Pool
	extra  []*match.Tabled
	labels []labelled
}

func (p *Pool) panel(labels []labelled, extra []*match.Tabled) *panel {
	return &panel{p, extra, labels}
}

func (p *panel) unlabelled() int { return len(p.reference) + len(p.extra) }
func (p *panel) size() int       { return p.unlabelled() + len(p.labels) }

func (p *panel) holds(w *worker, i int) (bool, error) {
	switch {
	case i < len(p.reference):
		return w.Holds(p.reference[i], nil)
	case i < p.unlabelled():
		return w.Holds(p.extra[i-len(p.reference)], nil)
	}
	return w.matches(&p.labels[i-p.unlabelled()])
}

func (p *panel) match(w *worker, s *sketch) (bitSet, error) {
	known, err := p.hits(w, s)
	hits := newBitSet(p.size())
	copy(hits, known[:])
	w.use(s)
	for i := len(p.reference); i < p.size() && err == nil; i++ {
		var hit bool
		hit, err = p.holds(w, i)
		hits.put(i, hit)
	}
	return hits, err
}

func (p *panel) matchAll(c *crew, voters []voter) ([]bitSet, error) {
	hits := make([]bitSet, len(voters))
	return hits, c.each(len(voters), func(w *worker, i int) (err error) {
		hits[i], err = p.match(w, &voters[i].sketch)
		return err
	})
}

// agreement is the F1 of one query's matches against another's, among the segments that are not the labelled ones.
func (p *panel) agreement(a, b bitSet) float64 {
	both, either := 0, 0
	for i := range a {
		keep := uint64(1)<<uint(min(max(p.unlabelled()-64*i, 0), 64)) - 1
		both += bits.OnesCount64(a[i] & b[i] & keep)
		either += bits.OnesCount64(a[i]&keep) + bits.OnesCount64(b[i]&keep)
	}
	if either == 0 {
		return 1
	}
	return 2 * float64(both) / float64(either)
}
