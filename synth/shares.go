package synth

import (
	"math/bits"
	"sync"
)

// segmentSet has a bit for each segment of the reference.
type segmentSet [mostReference / 64]uint64

func firstSegments(n int) (set segmentSet) {
	for i := range set {
		set[i] = 1<<uint(min(max(n-64*i, 0), 64)) - 1
	}
	return set
}

func (s *segmentSet) countIn(other *segmentSet) (n int) {
	for i := range s {
		n += bits.OnesCount64(s[i] & other[i])
	}
	return n
}

// share is what is known of a query's matches in the reference.
type share struct{ known, hits segmentSet }

// shares remembers them by the query's key. What it holds saves time and changes no result.
type shares [16]struct {
	sync.Mutex
	byKey map[uint64]*share
}

const sharesPerShard = 1 << 12

func (s *shares) get(key uint64) (found share) {
	shard := &s[key%uint64(len(s))]
	shard.Lock()
	defer shard.Unlock()
	if kept := shard.byKey[key]; kept != nil {
		found = *kept
	}
	return found
}

func (s *shares) put(key uint64, found share) {
	shard := &s[key%uint64(len(s))]
	shard.Lock()
	defer shard.Unlock()
	if shard.byKey == nil || len(shard.byKey) >= sharesPerShard {
		shard.byKey = map[uint64]*share{}
	}
	shard.byKey[key] = &found
}

func (s *shares) bytes() int64 { return int64(len(s)) * sharesPerShard * 160 }

// relation says how a changed query's matches compare with those of the original.
type relation uint8

const (
	unrelated relation = iota
	narrower
	wider
)

// inherit takes what follows from the matches of a related query.
func (s *share) inherit(from *share, how relation) {
	for i := range s.known {
		switch how {
		case narrower:
			s.known[i] |= from.known[i] &^ from.hits[i]
		case wider:
			s.known[i] |= from.hits[i]
			s.hits[i] |= from.hits[i]
		case unrelated:
		}
	}
}

// measure matches the worker's sketch on some segments of the reference, the likely hits first.
// It gives up, and returns false, once there are more hits than most.
func (p *Pool) measure(w *worker, s *share, among, likely *segmentSet, most int) (bool, error) {
	count := s.hits.countIn(among)
	for _, flip := range []uint64{0, ^uint64(0)} {
		for i := range among {
			for todo := among[i] & (likely[i] ^ flip) &^ s.known[i]; todo != 0 && count <= most; todo &= todo - 1 {
				hit, err := w.Holds(p.reference[i<<6+bits.TrailingZeros64(todo)], nil)
				if err != nil {
					return false, err
				}
				if s.known[i] |= todo & -todo; hit {
					s.hits[i] |= todo & -todo
					count++
				}
			}
		}
	}
	return count <= most, nil
}

// hits returns a sketch's matches in the whole reference.
func (p *Pool) hits(w *worker, s *sketch) (segmentSet, error) {
	key, all := p.key(s), firstSegments(len(p.reference))
	found := p.shares.get(key)
	if found.known == all {
		return found.hits, nil
	}
	w.use(s)
	_, err := p.measure(w, &found, &all, &all, mostReference)
	p.shares.put(key, found)
	return found.hits, err
}
