package match

import (
	"slices"
	"sync"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// maxTrails bounds what a Follower keeps for one step.
const maxTrails = 4_000_000

func tooManyTrails() error {
	return fault.New(fault.OverLimit, "one step of the query holds of more than %d sets of objects", maxTrails).
		WithHint("narrow each step, for example by naming its objects' classes there too")
}

// Standing is a query prepared for growing videos of one frame rate. It is safe to share between goroutines.
type Standing struct {
	// Slack is how far before a change the events that it can alter or settle may end.
	Slack int
	// Anchored says that each event lies within the track of an object that is seen at its end,
	// so a Follower need only start where the tracks that it is asked about do.
	Anchored bool

	bound    *Bound
	parts    []part
	timings  []timing
	forms    []form
	reach    int                     // of its windows, to each side
	merge    int                     // -1 if events are not merged
	lag      int                     // frames that must follow one before the conditions in it are final
	unvaried bool                    // every step names every variable
	outlived [query.MaxVariables]int // how long after a variable's object has left an event may end
}

// form is the steps, from one up to another, of a query in a union.
type form struct{ from, to, window int }

// part is one step as a query of its own, without its times.
type part struct {
	variables      []int // those that it names
	matchers       *sync.Pool
	holdsOfNothing bool // in the frames between segments
}

// Standing prepares the query for Followers of videos with the given frame rate.
func (b *Bound) Standing(fps float64) (*Standing, error) {
	s := &Standing{bound: b, merge: -1, unvaried: true, Anchored: !b.countsOverTime}
	for _, one := range b.Forms() {
		s.addForm(one, fps)
	}
	var tolerance, most int
	for _, t := range s.timings {
		tolerance, most = max(tolerance, t.tolerance), max(most, t.most%unlimited)
	}
	if len(s.parts) > 1 {
		s.lag += tolerance // a drop-out that is bridged later can let an event end sooner
	}
	s.lag += s.reach
	s.Slack = s.lag + s.reach + tolerance + most + 3
	if gap := mergeGap(b.Query, fps); gap >= 0 {
		return s, s.allowMerging(gap)
	}
	return s, nil
}

func (s *Standing) addForm(b *Bound, fps float64) {
	own := form{len(s.parts), len(s.parts) + len(b.steps), limitOf(b.Query.Within, fps)}
	s.forms = append(s.forms, own)
	var named [query.MaxVariables]int
	for i, step := range b.Query.Steps {
		p := b.part(i)
		for _, variable := range p.variables {
			named[variable]++
		}
		t := timingOf(step, fps)
		t.sharesFrame = i > 0 && mayShareFrame(b.steps[i-1], b.steps[i], t)
		s.parts, s.timings = append(s.parts, p), append(s.timings, t)
		s.unvaried = s.unvaried && len(p.variables) == len(b.variables)
		s.lag, s.reach = max(s.lag, lagOf(b.steps[i], fps)), max(s.reach, reachOf(b.steps[i], fps))
	}
	s.Anchored = s.Anchored && slices.Contains(named[:], len(b.steps))
	last := namesOf(b.steps[len(b.steps)-1])
	for _, n := range b.passages { // a passage needs its object's whole track, so that too must be seen at the end
		s.Anchored = s.Anchored && last.has(n.args[0])
	}
	for variable := range b.variables {
		if !last.has(slot(variable)) {
			s.outlived[variable] = own.window
		}
	}
}

func (s *Standing) allowMerging(gap int) error {
	var longest int // that a new event can reach back
	for _, form := range s.forms {
		if form.to-form.from > 1 {
			longest = max(longest, form.window)
		} else {
			longest = max(longest, s.timings[form.from].least)
		}
	}
	if longest == unlimited {
		return fault.New(fault.Unsupported, "a standing query cannot merge events of several steps that have no bound on their length").
			WithHint("put Within(..., TIME) around the steps, inside Merge or Union")
	}
	s.merge, s.Slack = gap, s.Slack+longest+gap
	if !s.unvaried { // the same objects in other roles can carry a merged event on
		s.Anchored = false
		for variable := range s.outlived {
			s.outlived[variable] = unlimited
		}
	}
	return nil
}

// part makes a query of one step, which shares its nodes with the whole.
func (b *Bound) part(step int) part {
	conditions := b.Query.Steps[step].Conditions
	own := &Bound{Query: &query.Query{Steps: []query.Step{{Conditions: conditions}}}, sites: b.sites}
	p := part{matchers: &sync.Pool{New: func() any { return own.Matcher(nil) }}}
	own.compiled = b.compiled
	own.steps = b.steps[step : step+1]
	names := namesOf(b.steps[step])
	for variable := range b.variables {
		if names.has(slot(variable)) {
			p.variables = append(p.variables, variable)
		}
	}
	p.holdsOfNothing = holdsInEmptyFrames(b.steps[step])
	return p
}

// holdsOfNothing reports whether nodes that name no object hold in a frame where none is seen.
func holdsOfNothing(nodes []*node) bool {
	return !slices.ContainsFunc(nodes, func(n *node) bool {
		if n.op == query.Count {
			return n.least > 0
		}
		if n.op == query.Compare { // of counts
			return !n.inequality.HoldsOfZeros()
		}
		return slices.ContainsFunc(n.parts, holdsOfNothing) == (n.op == query.Not)
	})
}

// lagOf returns how many frames must follow one before the nodes' truth in it is final.
func lagOf(nodes []*node, fps float64) (lag int) {
	_, after := scene.Context(fps)
	for _, n := range nodes {
		for _, part := range n.parts {
			lag = max(lag, lagOf(part, fps))
		}
		switch {
		case n.op == query.Count: // the rest of the newest frame's boxes may be on their way
			lag = max(lag, lagOf(n.parts[0], fps)+1)
		case n.test == nil:
		case n.test.Name == "Disappears": // a track that drops out for longer is taken to have ended
			lag = max(lag, 2*after)
		case n.test.Name == "Inside":
		case n.test.Calibrated(), !slices.Contains([]predicate.Topic{predicate.Stored, predicate.Position, predicate.Extent}, n.test.Topic):
			lag = max(lag, after+1)
		}
	}
	return lag
}
