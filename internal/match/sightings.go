package match

import (
	"cmp"
	"slices"

	"equivocal/internal/predicate"
	"equivocal/tracks"
)

// Sighting is an event in a video that is still growing.
type Sighting struct {
	tracks.Span
	Objects []string // the id of each of Bound.Variables
	// Settles is the frame that the video must reach before frames that follow can no longer undo the event.
	Settles int
}

type castSighting struct {
	Sighting
	cast cast
}

// Events returns what Matcher.Events would of the video so far, less the events that end before a frame.
func (f *Follower) Events(since int) ([]Sighting, error) {
	found, err := f.sightings(since)
	events := make([]Sighting, len(found))
	for i := range found {
		events[i] = found[i].Sighting
	}
	slices.SortFunc(events, compareSightings)
	return events, err
}

func compareSightings(a, b Sighting) int {
	return compareEvents(Event{Span: a.Span, Objects: a.Objects}, Event{Span: b.Span, Objects: b.Objects})
}

// sightings are ordered by cast and then by frames.
func (f *Follower) sightings(since int) ([]castSighting, error) {
	if err := f.catchUp(); err != nil {
		return nil, err
	}
	from := since
	if f.merge >= 0 { // earlier events may be parts of later ones
		from = 0
	}
	var found []castSighting
	err := f.eachAssignment(from, func(form form, objects tuple, trails []*trail) error {
		var ids []string
		settles := 0
		for frames, runs := range f.load(form, trails).occurrences() {
			if settles = max(settles, f.settles(f.timings[form.from:form.to], frames, runs)); frames.last < from {
				continue
			}
			for _, number := range objects[len(ids):len(f.bound.variables)] {
				ids = append(ids, f.byNumber[number].id)
			}
			found = append(found, castSighting{Sighting{tracks.Span{First: int32(frames.first), Last: int32(frames.last)}, ids, settles}, f.castOf(objects)})
		}
		if len(found) > MaxEvents {
			return TooManyEvents()
		}
		return nil
	})
	slices.SortFunc(found, func(a, b castSighting) int {
		return cmp.Or(slices.Compare(a.cast[:], b.cast[:]), compareSightings(a.Sighting, b.Sighting))
	})
	distinct := found[:0]
	for _, e := range found {
		if n := len(distinct) - 1; n < 0 || !f.absorbs(&distinct[n], e) {
			distinct = append(distinct, e)
		}
	}
	return slices.DeleteFunc(distinct, func(e castSighting) bool { return int(e.Last) < since }), err
}

// absorbs adds an event to the one before it, if they have the same objects and either the same frames or a gap that is merged.
func (f *Follower) absorbs(into *castSighting, e castSighting) bool {
	if into.cast != e.cast || into.Span != e.Span && (f.merge < 0 || int(e.First)-int(into.Last)-1 > f.merge) {
		return false
	}
	into.Last, into.Settles = max(into.Last, e.Last), min(into.Settles, e.Settles)
	return true
}

func (f *Follower) castOf(objects tuple) cast {
	slices.Sort(objects[:len(f.bound.variables)])
	return cast(objects)
}

// settles returns the frame by which an occurrence is sure.
func (f *Follower) settles(timings []timing, frames span, runs []span) int {
	decided := frames.last
	if len(runs) == 1 {
		decided = frames.first + timings[0].least - 1
	}
	for i, t := range timings {
		if t.most != unlimited { // the run must be over, in a frame that is complete
			decided = max(decided, runs[i].last+t.tolerance+2)
		}
	}
	return decided + f.lag
}

// load hands the timeline the runs of an assignment's trails, as Matcher.reshape would leave them.
func (f *Follower) load(form form, trails []*trail) *timeline {
	f.timeline.reset(f.timings[form.from:form.to], form.window)
	for step, t := range trails {
		times := &f.timings[form.from+step]
		for i := 0; i < len(t.runs); {
			run := t.runs[i]
			for i++; i < len(t.runs) && t.runs[i].first-run.last-1 <= times.tolerance; i++ {
				run.last = t.runs[i].last
			}
			if run.last-run.first < times.most && times.least <= form.window {
				f.timeline.addRun(step, run)
			}
		}
	}
	f.timeline.shareFrames(f.bound.steps[form.from:form.to], func(step int, n *node, frame int) []predicate.Passage {
		return predicate.PassagesIn(f.byNumber[trails[step].objects[n.args[0]]].courses[n.testID].passages, frame, frame)
	})
	return &f.timeline
}

// join assigns variables by taking a trail from each step, last step first.
type join struct {
	*Follower
	form   form
	steps  []stepTrails
	trails []*trail
	// byShared has, for a step that brings new variables, its trails by the objects that later steps have decided.
	byShared []map[tuple][]*trail
	visit    func(form, tuple, []*trail) error
}

// eachAssignment visits the assignments that have a trail in every step of a form, the last of which reaches a frame.
func (f *Follower) eachAssignment(frame int, visit func(form form, objects tuple, trails []*trail) error) error {
	for _, form := range f.forms {
		steps := f.steps[form.from:form.to]
		last := len(steps) - 1
		j := join{f, form, steps, make([]*trail, len(steps)), make([]map[tuple][]*trail, last), visit}
		for i := range steps[last].trails {
			if t := &steps[last].trails[i]; t.reaches(frame) {
				j.trails[last] = t
				if err := j.extend(last-1, t.objects); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (j *join) extend(step int, objects tuple) error {
	if step < 0 {
		return j.visit(j.form, objects, j.trails)
	}
	var shared tuple
	decided := true
	for _, variable := range j.parts[j.form.from+step].variables {
		shared[variable], decided = objects[variable], decided && objects[variable] != 0
	}
	if decided {
		at, found := j.steps[step].index[shared]
		if !found {
			return nil
		}
		j.trails[step] = &j.steps[step].trails[at]
		return j.extend(step-1, objects)
	}
	if j.stop != nil && j.stop() {
		return ErrStopped
	}
	for _, t := range j.sharing(step, shared) {
		if wider, distinct := objects.with(t.objects); distinct {
			j.trails[step] = t
			if err := j.extend(step-1, wider); err != nil {
				return err
			}
		}
	}
	return nil
}

func (j *join) sharing(step int, shared tuple) []*trail {
	if j.byShared[step] == nil {
		j.byShared[step] = map[tuple][]*trail{}
		for i := range j.steps[step].trails {
			t := &j.steps[step].trails[i]
			key := t.objects
			for variable, number := range shared {
				if number == 0 {
					key[variable] = 0
				}
			}
			j.byShared[step][key] = append(j.byShared[step][key], t)
		}
	}
	return j.byShared[step][shared]
}

// with fills in the variables that only another tuple has, and reports whether all the objects differ.
func (t tuple) with(other tuple) (tuple, bool) {
	for variable, number := range other {
		if number != 0 && t[variable] == 0 {
			if slices.Contains(t[:], number) {
				return t, false
			}
			t[variable] = number
		}
	}
	return t, true
}
