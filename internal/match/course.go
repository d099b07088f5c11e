package match

import (
	"slices"

	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// course is what a Follower keeps of one object for one passage test.
type course struct {
	passages    []predicate.Passage
	checkpoints []checkpoint // one for each of its segments to which the Follower may rewind
}

// checkpoint is the progress after the segment that starts at a frame.
type checkpoint struct {
	origin   int
	progress predicate.Progress
}

// addPassages follows every object, since one that the query passes over in this segment may matter in a later one.
func (f *Follower) addPassages(segment *scene.Segment, numbers []int32) error {
	if len(f.bound.passages) == 0 {
		return nil
	}
	var stage predicate.Stage
	f.work.Reset()
	stage.Open(segment, &f.bound.sites, &f.work)
	for object, number := range numbers {
		o := f.byNumber[number]
		if o.courses == nil {
			o.courses = map[int32]*course{}
		}
		for _, n := range f.bound.passages {
			if o.courses[n.testID] == nil {
				o.courses[n.testID] = &course{}
			}
			if err := o.courses[n.testID].add(&stage, n.test, object); err != nil {
				return err
			}
		}
	}
	return nil
}

// passagesOf returns those of an object, which has none if it is nil.
func (f *Follower) passagesOf(test *predicate.Test, o *followed) []predicate.Passage {
	if o == nil {
		return nil
	}
	at := slices.IndexFunc(f.bound.passages, func(n *node) bool { return n.test == test })
	return o.courses[f.bound.passages[at].testID].passages
}

func (c *course) add(stage *predicate.Stage, test *predicate.Test, object int) (err error) {
	next := checkpoint{origin: stage.Origin}
	if n := len(c.checkpoints); n > 0 {
		if c.checkpoints[n-1].origin == stage.Origin { // the query has the test twice
			return nil
		}
		next.progress = c.checkpoints[n-1].progress
	}
	c.passages, err = stage.Passages(c.passages, test, object, &next.progress)
	c.checkpoints = append(c.checkpoints, next)
	return err
}

func (c *course) rewind(frame int) {
	c.passages = predicate.PassagesIn(c.passages, 0, frame-1)
	c.checkpoints = slices.DeleteFunc(c.checkpoints, func(k checkpoint) bool { return k.origin >= frame })
}

// forget keeps just one checkpoint from before a frame.
func (c *course) forget(frame int) {
	for len(c.checkpoints) > 1 && c.checkpoints[1].origin < frame {
		c.checkpoints = c.checkpoints[1:]
	}
}
