package match

import (
	"slices"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// Follower finds a query's events in a video that is still growing, in time that does not grow with the video.
//
// It keeps a trail for each step and each tuple of objects: the runs in which the step's
// conditions hold of them. Events come from joining trails, so no segment is read twice.
// It serves one goroutine and one video, which has no ego.
type Follower struct {
	*Standing
	steps    []stepTrails
	byID     map[string]*followed
	byNumber map[int32]*followed
	numbered int32
	added    span // frames; empty before any
	start    int  // of the footage, if that is known
	stop     func() bool
	timeline timeline
	work     predicate.Workspace
	backlog  backlog
}

// followed is an object, and a frame after which it has not been seen.
type followed struct {
	id      string
	number  int32
	last    int
	courses map[int32]*course // by testID
}

// tuple gives each variable an object's number, or 0.
type tuple [query.MaxVariables]int32

type trail struct {
	objects tuple
	runs    []span // before any tolerance or duration
}

type stepTrails struct {
	trails []trail
	index  map[tuple]int
}

// Follower starts on a video. Stop is as for a Matcher.
func (s *Standing) Follower(stop func() bool) *Follower {
	f := &Follower{
		Standing: s, steps: make([]stepTrails, len(s.parts)), stop: stop, added: span{0, -1}, start: unlimited,
		backlog: backlog{from: unlimited},
		byID:    map[string]*followed{}, byNumber: map[int32]*followed{},
	}
	for i := range f.steps {
		f.steps[i].index = map[tuple]int{}
	}
	return f
}

// StartAt, before the first Add of all of a video's segments, says that its footage starts at a frame.
func (f *Follower) StartAt(frame int) { f.start = frame }

// Add reads the video's next segment.
func (f *Follower) Add(segment *scene.Segment) error {
	if f.added.last < f.added.first {
		f.added = span{min(f.start, segment.Origin), min(f.start, segment.Origin) - 1}
	}
	numbers := make([]int32, segment.Objects)
	for i := range numbers {
		_, last := segment.Visible(i).Bounds()
		numbers[i] = f.see(segment.ID(i), segment.Origin+last)
	}
	if err := f.addPassages(segment, numbers); err != nil {
		return err
	}
	f.AddEmpty(segment.Origin - 1)
	if f.reach > 0 {
		f.backlog.segments, f.backlog.sample = append(f.backlog.segments, segment), segment
		f.AddEmpty(segment.Origin + segment.Frames - 1)
		return nil
	}
	f.added.last = segment.Origin + segment.Frames - 1
	return f.addRuns([]*scene.Segment{segment}, segment.Origin)
}

// AddEmpty reads footage that has no boxes, up to a frame.
func (f *Follower) AddEmpty(until int) {
	if until <= f.added.last {
		return
	}
	f.backlog.from = min(f.backlog.from, f.added.last+1-f.reach)
	for i, part := range f.parts {
		if part.holdsOfNothing && f.reach == 0 {
			f.steps[i].trailOf(tuple{}).extend(span{f.added.last + 1, until})
		}
	}
	f.added.last = until
}

// addRuns adds each step's runs in some consecutive segments, from a frame on.
func (f *Follower) addRuns(segments []*scene.Segment, from int) error {
	for i := range f.parts {
		if err := f.addStepRuns(&f.parts[i], &f.steps[i], segments, from); err != nil {
			return err
		}
	}
	return nil
}

func (f *Follower) addStepRuns(part *part, step *stepTrails, segments []*scene.Segment, from int) error {
	m := part.matchers.Get().(*Matcher)
	defer part.matchers.Put(m)
	if err := m.accept(segments[len(segments)-1]); err != nil {
		return err
	}
	m.source.openVideo(segments)
	origin := segments[0].Origin
	known := make([]*followed, m.source.objects) // nil for one that is forgotten, and so left before the frame
	for object := range known {
		known[object] = f.byID[m.source.id(object)]
	}
	m.source.followed = func(test *predicate.Test, object int) []predicate.Passage {
		return predicate.PassagesIn(f.passagesOf(test, known[object]), origin, origin+m.source.frames-1)
	}
	m.stop, m.found = f.stop, func() bool {
		runs := m.loadTimeline().steps[0].runs
		if len(runs) == 0 || origin+runs[len(runs)-1].last < from {
			return false
		}
		var objects tuple
		for _, variable := range part.variables {
			if known[m.chosen[variable]] == nil {
				return false
			}
			objects[variable] = known[m.chosen[variable]].number
		}
		t := step.trailOf(objects)
		for _, run := range runs {
			if origin+run.last >= from {
				t.extend(span{max(from, origin+run.first), origin + run.last})
			}
		}
		if len(step.trails) > maxTrails {
			m.err = tooManyTrails()
		}
		return m.err != nil
	}
	m.match()
	return m.err
}

func (f *Follower) see(id string, last int) int32 {
	o := f.byID[id]
	if o == nil {
		f.numbered++
		o = &followed{id: id, number: f.numbered}
		f.byID[id], f.byNumber[o.number] = o, o
	}
	o.last = last
	return o.number
}

func (s *stepTrails) trailOf(objects tuple) *trail {
	at, known := s.index[objects]
	if !known {
		at = len(s.trails)
		s.index[objects], s.trails = at, append(s.trails, trail{objects: objects})
	}
	return &s.trails[at]
}

func (t *trail) extend(run span) {
	if n := len(t.runs); n > 0 && t.runs[n-1].last+1 == run.first {
		t.runs[n-1].last = run.last
	} else {
		t.runs = append(t.runs, run)
	}
}

// reaches reports whether the trail has a frame at or after the given one.
func (t *trail) reaches(frame int) bool {
	return len(t.runs) > 0 && t.runs[len(t.runs)-1].last >= frame
}

// Rewind takes back what was added from a frame on. The segments before that frame must be as they were.
func (f *Follower) Rewind(frame int) {
	if f.added.last < frame {
		return
	}
	f.added.last = frame - 1
	for _, o := range f.byID {
		o.last = min(o.last, frame-1)
		for _, c := range o.courses {
			c.rewind(frame)
		}
	}
	f.backlog.rewind(frame, f.reach)
	f.cutTrails(frame)
}

// cutTrails drops the runs' frames from one on.
func (f *Follower) cutTrails(frame int) {
	for i := range f.steps {
		for j := range f.steps[i].trails {
			for t := &f.steps[i].trails[j]; t.reaches(frame); {
				n := len(t.runs) - 1
				if t.runs[n].last = frame - 1; t.runs[n].first >= frame {
					t.runs = t.runs[:n]
				}
			}
		}
	}
}

// Forget drops what no event that ends at or after a frame can need. From then on, Events must not be asked
// about earlier ones, nor Rewind go further back than that frame plus Slack. If an object that was last seen
// before it returns, a new Follower must take over.
func (f *Follower) Forget(frame int) error {
	if err := f.catchUp(); err != nil {
		return err
	}
	f.backlog.forget(frame)
	if f.unvaried {
		if err := f.trimTrails(frame); err != nil {
			return err
		}
	}
	used := map[int32]bool{}
	for i := range f.steps {
		step := &f.steps[i]
		step.trails = slices.DeleteFunc(step.trails, func(t trail) bool { return len(t.runs) == 0 || f.spent(t.objects, frame) })
		clear(step.index)
		for at, t := range step.trails {
			step.index[t.objects] = at
			for _, variable := range f.parts[i].variables {
				used[t.objects[variable]] = true
			}
		}
	}
	for number, o := range f.byNumber {
		for _, c := range o.courses {
			c.forget(frame)
		}
		if o.last >= frame {
			continue
		}
		if f.byID[o.id] == o {
			delete(f.byID, o.id)
		}
		if !used[number] {
			delete(f.byNumber, number)
		}
	}
	return nil
}

// spent reports whether one of the objects left too early to be in an event that ends at or after a frame.
func (f *Follower) spent(objects tuple, frame int) bool {
	for variable, number := range objects {
		if number != 0 && f.byNumber[number].last < frame-f.outlived[variable] {
			return true
		}
	}
	return false
}

// trimTrails drops old runs, where each trail serves one assignment. An event depends on the one
// before it, so the runs of the last event that is over stay: from them, the same later events follow.
func (f *Follower) trimTrails(frame int) error {
	open := map[cast]int{} // the start of each merged event that reaches the frame
	if f.merge >= 0 {
		events, err := f.sightings(frame)
		if err != nil {
			return err
		}
		for _, e := range slices.Backward(events) {
			open[e.cast] = min(frame, int(e.First))
		}
	}
	return f.eachAssignment(0, func(form form, objects tuple, trails []*trail) error {
		over, merged := open[f.castOf(objects)]
		if !merged {
			over = frame
		}
		var kept []span
		for frames, runs := range f.load(form, trails).occurrences() {
			if frames.last >= over {
				break
			}
			kept = append(kept[:0], runs...)
		}
		for i, t := range trails {
			tolerance, needed := f.timings[form.from+i].tolerance, over-form.window
			if i == len(trails)-1 {
				needed = over
			}
			t.bridge(tolerance, frame)
			t.runs = slices.DeleteFunc(t.runs, func(run span) bool {
				if kept != nil && run.first <= kept[i].last {
					return run.last < kept[i].first
				}
				return run.last+tolerance+1 < needed
			})
		}
		return nil
	})
}

// bridge joins the runs that start by a frame and lie within a tolerance of one another.
func (t *trail) bridge(tolerance, frame int) {
	joined := t.runs[:0]
	for _, run := range t.runs {
		if n := len(joined); n > 0 && run.first <= frame && run.first-joined[n-1].last-1 <= tolerance {
			joined[n-1].last = run.last
		} else {
			joined = append(joined, run)
		}
	}
	t.runs = joined
}
