package tally

import (
	"cmp"
	"slices"

	"equivocal/internal/gauge"
	"equivocal/internal/match"
	"equivocal/internal/store"
	"equivocal/tracks"
)

// AddEvents takes all that was found in a video: its events, any details of each and, to count by object, its tracks.
func (t *Tally) AddEvents(video string, events []match.Event, details []gauge.Detail, objects []gauge.Track) error {
	f := t.footage[video]
	if f == nil {
		return store.Unlisted(video)
	}
	for i, o := range objects {
		if err := t.observe(f, &objects[i], f.within(o.First), f.at(o.Last+1)); err != nil {
			return err
		}
	}
	busy := map[group]map[string][]tracks.Span{} // the frames of each first object
	for i, e := range events {
		var detail gauge.Detail
		if details != nil {
			detail = details[i]
		}
		if detail.Parts == nil {
			detail.Parts = []gauge.Part{{First: e.First, Frames: []tracks.Span{e.Span}}}
		}
		subject := gauge.Subject(e)
		for _, part := range detail.Parts {
			kind := Kind{Direction: part.Direction, Class: keep(t.By.Class, detail.Class)}
			g := group{keep(t.By.Object, subject), part.Zone, kind}
			if busy[g] == nil {
				busy[g] = map[string][]tracks.Span{}
			}
			busy[g][subject] = append(busy[g][subject], part.Frames...)
			t.addPart(f, g, part)
		}
		if err := t.ctx.Err(); err != nil {
			return err
		}
	}
	for g, bySubject := range busy {
		t.addOccupancy(f, g, bySubject)
	}
	return nil
}

func (t *Tally) addPart(f *footage, g group, part gauge.Part) {
	b := bout{footage: f, group: g, frames: part.Span(), seconds: float64(gauge.Frames(part.Frames)) / cmp.Or(f.FPS, 1)}
	t.addValues(f, g, b.frames, part.Values)
	if t.By.Video || t.By.Elapsed || !t.seams.hold(b) {
		t.count(f, g, part.First, b.seconds)
	}
}

// addOccupancy follows how many objects are in an event, from frame to frame. One that is in two counts once.
func (t *Tally) addOccupancy(f *footage, g group, bySubject map[string][]tracks.Span) {
	type change struct{ frame, by int32 }
	var changes []change
	for _, spans := range bySubject {
		for _, span := range tracks.Union(spans) {
			changes = append(changes, change{span.First, 1}, change{span.Last + 1, -1})
		}
	}
	slices.SortFunc(changes, func(a, b change) int { return cmp.Compare(a.frame, b.frame) })
	objects := 0
	for i, c := range changes {
		if objects += int(c.by); objects <= 0 || i+1 == len(changes) || changes[i+1].frame == c.frame {
			continue
		}
		for in, length := range f.split(f.at(c.frame), f.at(changes[i+1].frame)) {
			sum := t.totals(f, in, g)
			sum.busy += float64(objects) * length.Seconds()
			sum.occupied, sum.most = sum.occupied+length.Seconds(), max(sum.most, objects)
		}
	}
}
