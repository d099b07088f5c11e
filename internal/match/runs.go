package match

import (
	"sort"

	"equivocal/internal/mask"
)

// longWords is the length past which a mask is worth keeping for other assignments. Tests lower it.
var longWords = 64

const maxCachedRuns = 1 << 19 // 8 MB

// runCache keeps the runs of steps whose objects live long, and so meet many assignments of the other variables.
type runCache struct {
	runs  map[runKey][]span
	total int
}

type runKey struct {
	step    int
	objects tuple
}

func (c *runCache) reset() {
	if c.total > 0 {
		*c = runCache{}
	}
}

func (c *runCache) keep(key runKey, runs []span) {
	const overhead = 8 // of an entry, in runs
	if c.total > maxCachedRuns || c.runs == nil {
		*c = runCache{runs: map[runKey][]span{}}
	}
	c.runs[key] = runs
	c.total += overhead + len(runs)
}

// loadTimeline hands the timeline each step's runs under the present assignment.
func (s *search) loadTimeline() *timeline {
	t := &s.timeline
	t.reset(s.plan.timings, s.plan.window)
	for step, c := range s.plan.levels[s.plan.variables].checks {
		masks := s.masks[c.from:c.to]
		common := masks[0]
		for _, m := range masks[1:] {
			common = common.Over(m)
		}
		if len(common.Words) <= longWords {
			for first, last := range s.intersect(common, masks[1:]).Runs() {
				t.addRun(step, span{first, last})
			}
			continue
		}
		runs := s.longRuns(step, common, masks[1:])
		from := sort.Search(len(runs), func(i int) bool { return runs[i].last >= s.horizon.first })
		to := sort.Search(len(runs), func(i int) bool { return runs[i].first > s.horizon.last })
		t.steps[step].runs = runs[from:max(from, to)]
	}
	if s.plan.timed {
		t.shareFrames(s.plan.nodes, s.passagesAt)
	}
	return t
}

func (s *search) intersect(first mask.Mask, others []mask.Mask) mask.Mask {
	frames := first.Clone(&s.space)
	for _, other := range others {
		frames.And(other)
	}
	s.work += len(frames.Words)
	return frames
}

// longRuns returns those of a step that last long enough.
func (s *search) longRuns(step int, first mask.Mask, others []mask.Mask) []span {
	key := runKey{step: step}
	for variable := range key.objects {
		if s.plan.stepNames[step].has(slot(variable)) {
			key.objects[variable] = int32(s.chosen[variable])
		}
	}
	runs, ok := s.runs.runs[key]
	if !ok {
		for from, to := range s.intersect(first, others).Runs() {
			if to-from+1 >= s.plan.timings[step].least {
				runs = append(runs, span{from, to})
			}
		}
		s.runs.keep(key, runs)
	}
	return runs
}
