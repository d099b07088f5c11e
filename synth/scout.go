package synth

import (
	"cmp"
	"math"
	"slices"
)

const (
	scoutEvery = 4 // labels
	scoutWidth = 5
	scoutDepth = 5
	// scoutMargin is how many nats worse than the population's best a find may be, and still join it.
	scoutMargin = 3.0
	// While a query is being built, each negative that it still matches costs this many nats.
	strayCost      = 1.5
	lostCost       = 5.0 // and each positive that it has lost
	scoutShortlist = 4   // times the width: so many of a round's queries have their shares measured
	scoutSample    = 128
	sparePerLabels = 8 // one positive in so many may be a mistake
)

// lead is a query under construction that still matches nearly all the positives.
type lead struct {
	sketch
	hits  bitSet
	added int // the term added last, or none
	score float64
}

// scout builds queries greedily from the whole vocabulary. Random moves seldom draw one
// rare term at the right threshold, and cannot trade a long wrong query for a short right one.
type scout struct {
	*posterior
	positives, negatives []int
	spare                int
	common               []int // the terms that hold somewhere in nearly all the positives
}

// recruit lets what a scout finds take places in the population, as far as it deserves them.
func (p *posterior) recruit(c *crew) error {
	finds, err := p.scout(c)
	if err != nil || len(finds) == 0 {
		return err
	}
	if err := p.assess(c, finds, p.heatAt(1)); err != nil {
		return err
	}
	total := func(m member) float64 { return m.cost + p.length(&m.sketch) }
	byTotal := func(a, b member) int { return cmp.Compare(total(a), total(b)) }
	find := slices.MinFunc(finds, byTotal)
	lead := total(slices.MinFunc(p.members, byTotal)) - total(find)
	known := slices.ContainsFunc(p.members, func(m member) bool { return m.share.hits == find.share.hits && total(m) <= total(find)+scoutMargin })
	if lead < -scoutMargin || known {
		return nil
	}
	p.resample(p.random(scoutStream), 1)
	places := max(2, int(float64(len(p.members)-2)/(1+math.Exp(scoutMargin-lead))))
	for i := range places {
		p.members[i*len(p.members)/places] = find.clone()
	}
	return nil
}

func (p *posterior) scout(c *crew) ([]member, error) {
	s := scout{posterior: p}
	root := lead{hits: newBitSet(len(p.evidence.labels))}
	for i, l := range p.evidence.labels {
		if root.hits.put(i, true); l.Positive {
			s.positives = append(s.positives, i)
		} else {
			s.negatives = append(s.negatives, i)
		}
	}
	if s.spare = len(s.positives) / sparePerLabels; len(s.positives) == 0 || len(s.negatives) == 0 {
		return nil, nil
	}
	err := s.findCommon(c, &root)
	var finds []member
	leads := []lead{root}
	for depth := 0; depth < scoutDepth && len(leads) > 0 && err == nil; depth++ {
		leads, err = s.deepen(c, leads)
		for _, l := range leads {
			finds = append(finds, member{sketch: l.sketch})
		}
		leads = slices.DeleteFunc(leads, func(l lead) bool { return !slices.ContainsFunc(s.negatives, l.hits.has) })
	}
	return finds, err
}

func (s *scout) findCommon(c *crew, root *lead) error {
	common := make([]bool, len(s.terms))
	err := c.each(len(s.terms), func(w *worker, term int) (err error) {
		if s.offers(term) && s.terms[term].coarse == term {
			w.use(&sketch{atoms: [maxPredicates]atom{{term: uint16(term), b: 1, used: true}}})
			_, common[term], err = s.keepsPositives(w, root, nil)
		}
		return err
	})
	for term := range common {
		if common[term] {
			s.common = append(s.common, term)
		}
	}
	return err
}

// keepsPositives matches the worker's sketch, which narrows a lead, until it has lost too many. It notes the losses in hits.
func (s *scout) keepsPositives(w *worker, parent *lead, hits bitSet) (lost int, keeps bool, err error) {
	for _, label := range s.positives {
		hit := parent.hits.has(label)
		if hit {
			if hit, err = w.matches(&s.evidence.labels[label]); err != nil {
				return 0, false, err
			}
		}
		if lost += int(flag(!hit)); lost > s.spare {
			return lost, false, nil
		}
		if hits != nil {
			hits.put(label, hit)
		}
	}
	return lost, true, nil
}

// deepen returns the most promising narrowings of the leads.
func (s *scout) deepen(c *crew, parents []lead) ([]lead, error) {
	const pieces = 4 // of each parent's work, to share among threads
	found := make([][]lead, len(parents)*pieces)
	err := c.each(len(found), func(w *worker, item int) (err error) {
		found[item], err = s.narrowings(w, &parents[item/pieces], item%pieces, pieces)
		return err
	})
	if err != nil {
		return nil, err
	}
	leads := s.varied(slices.Concat(found...), scoutShortlist*scoutWidth)
	among := firstSegments(min(scoutSample, len(s.reference)))
	err = c.each(len(leads), func(w *worker, i int) error {
		var matched share
		w.use(&leads[i].sketch)
		_, err := s.measure(w, &matched, &among, &among, scoutSample)
		leads[i].score += float64(min(len(s.positives), 3)) * math.Log(float64(matched.hits.countIn(&among))+1)
		return err
	})
	return s.varied(leads, scoutWidth), err
}

// narrowings tries one of so many pieces of all the ways to add a predicate or a time to a lead.
func (s *scout) narrowings(w *worker, parent *lead, piece, pieces int) (kept []lead, err error) {
	hits := slices.Clone(parent.hits)
	try := func(child sketch, added int) {
		if err != nil {
			return
		}
		w.use(&child)
		lost, keeps, failure := s.keepsPositives(w, parent, hits)
		if err = failure; !keeps {
			return
		}
		strays, dropped := 0, false
		for _, label := range s.negatives {
			hit := false
			if parent.hits.has(label) && err == nil {
				hit, err = w.matches(&s.evidence.labels[label])
				dropped = dropped || !hit
			}
			hits.put(label, hit)
			strays += int(flag(hit))
		}
		// A stored fact says which objects are meant, so it is worth following up before it rules anything out.
		if dropped || added != none && s.terms[added].test != nil && s.terms[added].test.Attribute {
			kept = append(kept, lead{child, slices.Clone(hits), added, strayCost*float64(strays) + lostCost*float64(lost) + s.length(&child)})
		}
	}
	var terms []int
	for i := piece; i < len(s.common); i += pieces {
		terms = append(terms, s.common[i])
	}
	s.withPredicate(&parent.sketch, terms, try)
	if piece == 0 {
		s.tightened(&parent.sketch, func(child sketch) { try(child, none) })
	}
	return kept, err
}

// tightened visits a sketch with each threshold a little tighter, each longer duration, and each window.
func (s *scout) tightened(parent *sketch, visit func(sketch)) {
	for slot, a := range parent.atoms {
		child := *parent
		for places := 1; a.used && places < fineParts && s.terms[child.atoms[slot].term].tighter != none; places++ {
			child.atoms[slot].term = uint16(s.terms[child.atoms[slot].term].tighter)
			visit(child)
		}
	}
	used := s.shapeOf(parent).steps
	for step := 0; used>>step != 0; step++ {
		for _, frames := range s.durations[step].frames {
			if child := *parent; frames > child.durations[step] {
				child.durations[step] = frames
				visit(child)
			}
		}
	}
	for _, frames := range s.windows.frames[1:] {
		if child := *parent; used > 1 && child.window == 0 {
			child.window = frames
			visit(child)
		}
	}
}

// varied keeps the best leads, but not many that differ only in a threshold or a placing.
func (s *scout) varied(leads []lead, n int) []lead {
	const perKind = 2
	slices.SortStableFunc(leads, func(a, b lead) int { return cmp.Compare(a.score, b.score) })
	var kept []lead
	kinds, keys := map[int]int{}, map[uint64]bool{}
	for i := 0; i < len(leads) && len(kept) < n; i++ {
		kind := leads[i].added
		for kind != none && s.terms[kind].tighter != none {
			kind = s.terms[kind].tighter
		}
		if key := s.key(&leads[i].sketch); kinds[kind] < perKind && !keys[key] {
			kinds[kind]++
			keys[key], kept = true, append(kept, leads[i])
		}
	}
	return kept
}
