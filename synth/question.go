package synth

import (
	"cmp"
	"slices"

	"equivocal/internal/match"
)

const (
	// goodSplit is a minority large enough to make a question worth asking without looking further.
	goodSplit = 0.3
	// With a minority under agreement, rivals are sought at a higher temperature, and given a share of the vote.
	agreement  = 0.1
	rivalHeat  = 0.5
	rivalMoves = 100
	rivalShare = 0.3
	// leastStake is what it is worth to part two queries that nearly agree, where 1 is for two that share no segment.
	leastStake = 0.05
)

// Next asks about the segment on which the population is split to most effect.
func (p *posterior) Next(session Session, labels Labels) (string, error) {
	if limit := p.options.Limit(); limit > 0 && len(labels.Given) >= limit {
		return "", nil
	}
	c := p.crew(session)
	if err := p.catchUp(c, labels.Given); err != nil {
		return "", err
	}
	taken, voters := labels.Taken(), votersOf(p.members, p.chances())
	question, split, err := p.mostDisputed(c, voters, p.depth(), taken)
	if err != nil || split >= agreement {
		return question, err
	}
	rivals := make([]member, (len(p.members)+1)/2)
	for i := range rivals {
		rivals[i] = p.members[2*i].clone()
	}
	if err := p.move(c, rivals, heat{rivalHeat, len(p.reference)}, rivalMoves, rivalStream); err != nil {
		return "", err
	}
	for i := range voters {
		voters[i].weight *= 1 - rivalShare
	}
	for i := range rivals {
		voters = append(voters, voter{rivals[i].sketch, rivalShare / float64(len(rivals))})
	}
	question, _, err = p.mostDisputed(c, voters, p.depth(), taken)
	return cmp.Or(question, p.firstOpen(taken)), err
}

// votersOf joins the members that are the same query.
func votersOf(members []member, weights []float64) []voter {
	var voters []voter
	places := map[uint64]int{}
	for i := range members {
		if _, seen := places[members[i].key]; !seen {
			places[members[i].key], voters = len(voters), append(voters, voter{sketch: members[i].sketch})
		}
		voters[places[members[i].key]].weight += weights[i]
	}
	return voters
}

// mostDisputed looks for a question in the reference and, if that has no good one, beyond it.
func (p *Pool) mostDisputed(c *crew, voters []voter, depth int, taken map[string]bool) (question string, split float64, err error) {
	among := func(more []string, segments []*match.Tabled) {
		var hits []bitSet
		panel := p.panel(nil, segments)
		if hits, err = panel.matchAll(c, voters); err == nil {
			question, split = panel.mostTelling(slices.Concat(p.Names[:len(p.reference)], more), voters, hits, taken)
		}
	}
	if among(nil, nil); err != nil || split >= goodSplit || len(p.Names) == len(p.reference) {
		return question, split, err
	}
	more, segments, err := p.shortlist(c, voters, 0.5, depth, taken)
	if err == nil {
		among(more, segments)
	}
	return question, split, err
}

// mostTelling returns the open segment whose label best parts the voters, and the minority's share there.
// Parting two counts for more the more they differ, so that doubts about many segments are settled first.
func (p *panel) mostTelling(names []string, voters []voter, hits []bitSet, taken map[string]bool) (question string, split float64) {
	stakes := make([][]float64, len(voters))
	for i := range voters {
		for j := range voters {
			stakes[i] = append(stakes[i], voters[i].weight*voters[j].weight*(1-p.agreement(hits[i], hits[j])+leastStake))
		}
	}
	best := -1.0
	var yes, no []int
	for at, name := range names {
		vote := 0.0
		yes, no = yes[:0], no[:0]
		for v := range voters {
			if hits[v].has(at) {
				yes, vote = append(yes, v), vote+voters[v].weight
			} else {
				no = append(no, v)
			}
		}
		parted := 1e-9 * vote // where all agree, a match is the better check
		for _, i := range yes {
			for _, j := range no {
				parted += stakes[i][j]
			}
		}
		if parted > best && !taken[name] {
			question, split, best = name, min(vote, 1-vote), parted
		}
	}
	return question, split
}
