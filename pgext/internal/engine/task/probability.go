package task

import (
	"math"
	"slices"

	"equivocal/internal/match"
	"equivocal/pgext/internal/engine/dataset"
	"equivocal/pgext/internal/engine/find"
	"equivocal/pgext/internal/pgcall"
	"equivocal/synth"
)

// ballots is how many equal votes decide a probability. It bounds the queries that are run on each segment.
const ballots = 32

// voter is a query with its share of the ballots.
type voter struct {
	bound   *match.Bound
	workers *find.Workers
	votes   int
}

// SegmentProbabilities is segment_probabilities.
func SegmentProbabilities(c *pgcall.Call) error {
	var want dataset.Selection
	t, labels, err := labelledTask(c, &want.Segments)
	if err != nil {
		return err
	}
	if err := t.checkOwn(want.Segments); err != nil {
		return err
	}
	voters, err := t.voters(labels)
	if err != nil {
		return err
	}
	if want.Segments == nil {
		if want.Videos, err = t.videos(); err != nil {
			return err
		}
	}
	want.Boxes = slices.ContainsFunc(voters, func(v voter) bool { return v.bound.NeedsBoxes() })
	if slices.ContainsFunc(voters, func(v voter) bool { return v.bound.ReadsNeighbours() }) {
		if want.WholeVideos = true; want.Segments != nil {
			wanted := dataset.Among(want.Segments)
			return t.d.Segments.ScanVideosOf(want.Segments, func(batch dataset.Batch) error {
				others := func(s *dataset.Segment) bool { return !wanted(s.Name) }
				return returnProbabilities(c, voters, slices.DeleteFunc(slices.Clone(batch), others))
			})
		}
	}
	if slices.ContainsFunc(voters, func(v voter) bool { return v.bound.PassageSites() != nil }) {
		want.Passages, err = t.d.Sites()
		if err != nil {
			return err
		}
	}
	return t.d.Segments.Scan(want, func(batch dataset.Batch) error { return returnProbabilities(c, voters, batch) })
}

// voters shares the ballots among the task's queries by weight.
func (t *task) voters(labels synth.Labels) (voters []voter, err error) {
	outcome, err := t.learn(labels)
	if err != nil {
		return nil, err
	}
	if !outcome.Explains {
		err := t.d.Call.Notice("%s, so these probabilities mean little: %s", unexplained, unexplainedCures)
		if err != nil {
			return nil, err
		}
	}
	weight, given := 0.0, 0
	for _, candidate := range outcome.Voters {
		weight += candidate.Weight
		due := int(math.Round(weight * ballots))
		if due <= given {
			continue
		}
		bound, err := t.bindQuery(candidate.Query)
		if err != nil {
			return nil, err
		}
		voters, given = append(voters, voter{bound, find.NewWorkers(t.d.Call, bound), due - given}), due
	}
	return voters, nil
}

func returnProbabilities(c *pgcall.Call, voters []voter, batch dataset.Batch) error {
	votes := make([]int, len(batch))
	for _, v := range voters {
		holds, err := v.workers.Holds(batch)
		if err != nil {
			return err
		}
		for i := range batch {
			if holds[i] {
				votes[i] += v.votes
			}
		}
	}
	for i := range batch {
		if err := c.Return(batch[i].Name, float64(votes[i])/ballots); err != nil {
			return err
		}
	}
	return nil
}
