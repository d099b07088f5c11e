package watch

import (
	"maps"
	"slices"
	"strings"

	"equivocal/internal/match"
	"equivocal/tracks"
)

// revision gathers the rows of equivocal.events that a batch adds or changes.
type revision struct {
	events []event
	last   *int64 // the number of the last message
}

// castOf names a set of objects, whatever their roles.
func castOf(ids []string) string { return strings.Join(slices.Sorted(slices.Values(ids)), "\x00") }

// compare pairs a finding with the stored events that it covers. An event stays the same one while it has the
// same objects and its frames overlap what they were. New events are announced if they have settled by the
// frame that is reached; compare reports whether all have.
func (r *revision) compare(f finding, variables []string, stored []event, reached int) (settled bool) {
	type exactly struct {
		cast   string
		frames tracks.Span
	}
	found := make(map[exactly]bool, len(f.events))
	for _, e := range f.events {
		found[exactly{castOf(e.Objects), e.Span}] = true
	}
	same, changed := map[exactly]*event{}, map[string][]*event{}
	for i := range stored {
		e := &stored[i]
		if key := (exactly{castOf(slices.Collect(maps.Values(e.Objects))), e.span()}); found[key] && same[key] == nil {
			same[key] = e
		} else {
			changed[key.cast] = append(changed[key.cast], e)
		}
	}
	settled = true
	kept := map[*event]bool{}
	for _, sighting := range f.events {
		cast := castOf(sighting.Objects)
		was := same[exactly{cast, sighting.Span}]
		if at := slices.IndexFunc(changed[cast], func(e *event) bool { return overlap(e.span(), sighting.Span) }); was == nil && at >= 0 {
			was = changed[cast][at]
			changed[cast] = slices.Delete(changed[cast], at, at+1)
		}
		now := eventOf(f, sighting, variables)
		switch {
		case was != nil:
			if kept[was], now.Event = true, was.Event; was.span() != now.span() || !maps.Equal(was.Objects, now.Objects) {
				r.events = append(r.events, now)
			}
		case sighting.Settles <= reached:
			now.Event = r.number()
			r.events = append(r.events, now)
		default:
			settled = false
		}
	}
	for i := range stored {
		if !kept[&stored[i]] {
			stored[i].Query, stored[i].Video, stored[i].Withdrawal = f.query, f.video.row.Name, r.number()
			r.events = append(r.events, stored[i])
		}
	}
	return settled
}

func (r *revision) number() int64 {
	*r.last++
	return *r.last
}

func eventOf(f finding, sighting match.Sighting, variables []string) event {
	e := event{Query: f.query, Video: f.video.row.Name, First: sighting.First, Last: sighting.Last, Objects: make(map[string]string, len(variables))}
	for i, variable := range variables {
		e.Objects[variable] = sighting.Objects[i]
	}
	return e
}
