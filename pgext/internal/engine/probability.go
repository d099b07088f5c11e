package engine

import (
	"math"

	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

func init() { pgcall.Register("segment_probabilities", segmentProbabilities) }

// ballots is how many equal votes decide a probability. It bounds the queries that are run on each segment.
const ballots = 32

// elector is a query with its share of the ballots.
type elector struct {
	*finder
	votes int
}

func segmentProbabilities(c *pgcall.Call) error {
	var want selection
	t, labels, err := labelledTask(c, &want.segments)
	if err == nil {
		err = t.checkOwn(want.segments)
	}
	if err != nil {
		return err
	}
	electors, err := t.electors(labels)
	if err != nil {
		return err
	}
	if want.segments == nil {
		want.videos = electors[0].want.videos
	}
	for _, e := range electors {
		want.boxes = want.boxes || e.want.boxes
	}
	for batch, err := range t.scan(want) {
		if err == nil {
			err = returnProbabilities(c, electors, batch)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// electors shares the ballots among the task's queries by weight.
func (t *task) electors(labels synth.Labels) (electors []elector, err error) {
	outcome, err := t.learn(labels)
	if err == nil && !outcome.Explains {
		err = t.call.Notice("%s, so these probabilities mean little: %s", unexplained, unexplainedCures)
	}
	if err != nil {
		return nil, err
	}
	videos, err := t.videos()
	if err != nil {
		return nil, err
	}
	weight, given := 0.0, 0
	for _, voter := range outcome.Voters {
		weight += voter.Weight
		if due := int(math.Round(weight * ballots)); due > given {
			bound, err := t.bindQuery(voter.Query)
			if err != nil {
				return nil, err
			}
			electors, given = append(electors, elector{t.finder(bound, videos), due - given}), due
		}
	}
	return electors, nil
}

func returnProbabilities(c *pgcall.Call, electors []elector, batch []stored) error {
	votes := make([]int, len(batch))
	for _, e := range electors {
		holds, err := e.holds(batch)
		if err != nil {
			return err
		}
		for i := range batch {
			if holds[i] {
				votes[i] += e.votes
			}
		}
	}
	for i := range batch {
		if err := c.Return(batch[i].name, float64(votes[i])/ballots); err != nil {
			return err
		}
	}
	return nil
}
