package synth

import (
	"cmp"
	"math"
	"slices"

	"equivocal/internal/match"
	"equivocal/internal/scene"
)

const (
	screenChunk     = 4096
	screenVoters    = 12
	shortlistLength = 192
)

// voter is a sketch with its weight.
type voter struct {
	sketch
	weight float64
}

// outline is the part of a query that stored masks can answer. It matches all that the query does.
type outline struct {
	bound *match.Bound // nil if nothing is left
	// weight is the voter's, halved if part of the query is left out.
	weight float64
}

// outlineOf keeps a sketch's stored facts and, if the segments have them, the standard masks.
func (p *Pool) outlineOf(v voter, masked bool) (o outline, err error) {
	o.weight = v.weight
	for i, a := range v.atoms {
		test := p.terms[a.term].test
		if a.used && (test == nil || test.NeedsBoxes() || test.Measured() && !masked) {
			v.atoms[i], o.weight = atom{}, v.weight/2
		}
	}
	if p.shapeOf(&v.sketch).predicates > 0 {
		o.bound, err = match.Bind(p.queryOf(&v.sketch), p.Catalog)
	}
	return o, err
}

type screened struct {
	index int
	miss  float64 // how far its estimated vote is from the one sought
}

// shortlist looks beyond the reference, as far as a depth, for segments whose vote may be near the one sought, and opens them.
// It reads no boxes to do so, and stops early once it has enough good ones.
func (p *Pool) shortlist(c *crew, voters []voter, sought float64, depth int, taken map[string]bool) (names []string, segments []*match.Tabled, err error) {
	voters = thinned(voters, screenVoters)
	outlines := make([][2]outline, len(voters))
	for i, v := range voters {
		for masked := range outlines[i] {
			if outlines[i][masked], err = p.outlineOf(v, masked == 1); err != nil {
				return nil, nil, err
			}
		}
	}
	var found []screened
	good, length := 0, max(16, int(shortlistLength/p.crowding))
	end := min(len(p.Names), int(float64(depth)/p.crowding))
	for from := len(p.reference); from < end && good < length/2 && p.bytes < p.Memory/2; from += screenChunk {
		votes, err := p.screen(c, outlines, from, min(from+screenChunk, end))
		if err != nil {
			return nil, nil, err
		}
		for i, vote := range votes {
			if miss := math.Abs(vote - sought); vote > 0 && !taken[p.Names[from+i]] {
				found, good = append(found, screened{from + i, miss}), good+int(flag(miss < 0.15))
			}
		}
	}
	slices.SortStableFunc(found, func(a, b screened) int { return cmp.Compare(a.miss, b.miss) })
	for _, s := range found[:min(len(found), length)] {
		names = append(names, p.Names[s.index])
	}
	segments, err = p.open(c.Session, names)
	return names, segments, err
}

// thinned keeps at most n voters, spread evenly by weight.
func thinned(voters []voter, n int) []voter {
	var kept []voter
	owed := 0.5
	for _, v := range voters {
		owed += v.weight * float64(n)
		if whole := math.Floor(owed); whole > 0 {
			kept, owed = append(kept, voter{v.sketch, whole / float64(n)}), owed-whole
		}
	}
	return kept
}

// screen estimates the votes for the segments of Names from one up to another.
func (p *Pool) screen(c *crew, outlines [][2]outline, from, to int) ([]float64, error) {
	if have := len(p.reference) + len(p.scenes); have < to {
		fetched, err := c.fetch(p.Names[have:to], false)
		if err != nil {
			return nil, err
		}
		for _, s := range fetched {
			p.scenes, p.bytes = append(p.scenes, s), p.bytes+s.Bytes()
		}
	}
	const turn = 512
	scenes, votes := p.scenes[from-len(p.reference):to-len(p.reference)], make([]float64, to-from)
	return votes, c.each((len(scenes)+turn-1)/turn, func(_ *worker, piece int) error {
		matchers := make([][2]*match.Matcher, len(outlines))
		for i := piece * turn; i < min((piece+1)*turn, len(scenes)); i++ {
			scenes[min(i+2, len(scenes)-1)].Prefetch()
			masked := int(flag(scenes[i].Flags&scene.Masked != 0))
			for v := range outlines {
				o, hit := outlines[v][masked], true
				if o.bound != nil {
					if matchers[v][masked] == nil {
						matchers[v][masked] = o.bound.Matcher(c.stopped)
					}
					var err error
					if hit, err = matchers[v][masked].Holds(scenes[i]); err != nil {
						return err
					}
				}
				votes[i] += o.weight * flag(hit)
			}
		}
		return nil
	})
}
