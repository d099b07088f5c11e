package synth

import (
	"math/rand/v2"
	"slices"
)

// question picks, of a sample of segments, the one on which the best-scoring queries disagree most.
func (r *beamRun) question(c *crew, given Labels) (string, error) {
	taken := given.Taken()
	names := slices.DeleteFunc(slices.Clone(r.Names), func(name string) bool { return taken[name] })
	if len(names) == 0 {
		return "", nil
	}
	random := rand.New(rand.NewPCG(uint64(r.options.Seed), mix(uint64(len(given.Given)))))
	for i := range min(len(names), r.options.SampledSegments) {
		j := i + random.IntN(len(names)-i)
		names[i], names[j] = names[j], names[i]
	}
	if names = names[:min(len(names), r.options.SampledSegments)]; r.options.Selection == Random {
		return names[0], nil
	}
	segments, err := r.open(c.Session, names)
	if err != nil {
		return "", err
	}
	queries := r.candidates
	if len(queries) == 0 {
		queries = r.top
	}
	voters := weighted(queries[:min(len(queries), r.options.SampledQueries)])
	hits := make([]bitSet, len(voters))
	err = c.each(len(voters), func(w *worker, v int) error {
		w.use(&voters[v].sketch)
		hits[v] = newBitSet(len(segments))
		for i, segment := range segments {
			hit, err := w.Holds(segment, nil)
			if hits[v].put(i, hit); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	return evenest(names, voters, hits), nil
}

// evenest returns the segment whose vote is nearest a half.
func evenest(names []string, voters []voter, hits []bitSet) (question string) {
	best := -1.0
	for i, name := range names {
		vote := 0.0
		for v := range voters {
			vote += voters[v].weight * flag(hits[v].has(i))
		}
		if score := min(vote, 1-vote) + 1e-6*vote; score > best { // of two as even, the likelier
			question, best = name, score
		}
	}
	return question
}
