package synth

import (
	"math"
	"slices"
)

// bet is the chances of a yes that the two gave the last question.
type bet struct {
	Segment string  `json:"segment"`
	Model   float64 `json:"model"`
	Rules   float64 `json:"rules"`
}

func (c *contest) placeBet(session Session, t *taught, question string) error {
	const humility = 0.1 // the rules' vote is that of few, and labels have mistakes
	peak, err := t.PeakOf(session.work(), question)
	if err != nil {
		return err
	}
	vote, err := c.rules.vote(session, question)
	c.Bet = &bet{question, min(max(t.Chance(peak), humility), 1-humility), humility + (1-2*humility)*vote}
	return err
}

func (c *contest) settleBet(labels []Label) {
	at := slices.IndexFunc(labels, func(l Label) bool { return c.Bet != nil && l.Segment == c.Bet.Segment })
	if at < 0 {
		return
	}
	if labels[at].Positive {
		c.Foresight += math.Log(c.Bet.Model / c.Bet.Rules)
	} else {
		c.Foresight += math.Log((1 - c.Bet.Model) / (1 - c.Bet.Rules))
	}
	c.Bet = nil
}

// dispute returns the segment on which the two differ most, if they differ much. Its answer shows best which is right.
func (c *contest) dispute(t *taught) (question string) {
	most, chances, weights := 0.5, map[string]float64{}, c.rules.chances()
	for _, peak := range t.peaks {
		chances[peak.Name] = t.Chance(peak.Score)
	}
	for at, name := range c.pool.Names[:len(c.pool.reference)] {
		apart, open := chances[name]
		for i := 0; i < len(weights) && open; i++ {
			apart -= weights[i] * flag(bitSet(c.rules.members[i].share.hits[:]).has(at))
		}
		if math.Abs(apart) > most {
			question, most = name, math.Abs(apart)
		}
	}
	return question
}
