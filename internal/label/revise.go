package label

import (
	"slices"

	"equivocal/internal/frameset"
	"equivocal/synth"
	"equivocal/tracks"
)

// Revise adds a label to those of its video, and takes from them what it contradicts or repeats.
//
// One that replaces a label of the same segment has that one's place and source. A yes also keeps the objects or
// frames that it leaves nil, and forgets those that it gives empty.
func Revise(stored []Label, given Label) []Label {
	own := func(l Label) bool { return given.Span != nil && l.watched().Equal(given.Span) }
	if given.Verdict == synth.Unknown {
		answers := func(l Label) bool { return own(l) || given.Span == nil && l.Frames.Equal(given.Frames) }
		if slices.ContainsFunc(stored, answers) {
			return stored
		}
		return append(slices.Clip(stored), given)
	}
	if given.Verdict == synth.Yes {
		other := func(l Label) bool { return !own(l) || l.Verdict != synth.Yes }
		events := slices.DeleteFunc(slices.Clone(stored), other)
		if len(events) > 1 && given.Objects == nil && given.Frames == nil {
			return stored
		}
		given.inherit(events)
	}
	forgets := given.Objects != nil && len(given.Objects) == 0
	given.Objects, given.Frames = nilIfEmpty(given.Objects), nilIfEmpty(given.Frames)
	var revised []Label
	for _, old := range stored {
		var stays bool
		switch {
		case old.Verdict == synth.Unknown:
			stays = !own(old)
		case given.Verdict == synth.No:
			stays = old.survivesNo(given)
		case old.Verdict == synth.No:
			stays = old.survivesYes(given, own(old))
		case own(old):
			stays = !given.restates(old) && (!forgets || !mayCoincide(old.Frames, given.Frames))
		default:
			stays = !sameObjects(old, given) || given.Frames == nil || old.lose(given.Span.Union(given.Frames))
		}
		if stays {
			revised = append(revised, old)
		} else if own(old) && old.Verdict != synth.Unknown && given.Ordinal == 0 {
			given.Ordinal, given.Source = old.Ordinal, old.Source
		}
	}
	return append(revised, given)
}

// DenyRest says no of all frames of a video but those of some bouts, which have just been stored.
// It overrules earlier bouts, but nothing that was said of a segment.
func DenyRest(stored []Label, v *Video, bouts frameset.Set) []Label {
	spared := slices.Clone(bouts)
	for _, l := range stored {
		if l.Span != nil && l.Verdict != synth.No {
			spared = append(spared, l.Extent()...)
		}
	}
	no := Label{Video: v, Verdict: synth.No, Source: synth.Example, Frames: v.Frames.Subtract(tracks.Union(spared))}
	if no.Frames == nil {
		return stored
	}
	no.Segment = no.Home()
	stored = slices.DeleteFunc(slices.Clone(stored), func(l Label) bool {
		return l.Span == nil && l.Verdict == synth.Unknown && no.Frames.Covers(l.Frames)
	})
	return Revise(stored, no)
}

// Remove takes back what was said of a segment, or only of the objects and frames that are given.
func Remove(stored []Label, given Label) (rest []Label) {
	for _, old := range stored {
		var stays bool
		switch {
		case len(given.Objects) > 0 && !sameObjects(old, given):
			stays = true
		case len(given.Frames) > 0:
			stays = old.Frames == nil || old.lose(given.Frames)
		case old.Span == nil || old.Segment != given.Segment:
			stays = old.Frames == nil || old.lose(given.Span.Subtract(old.Span))
		}
		if stays {
			rest = append(rest, old)
		}
	}
	return rest
}

// inherit fills in what a yes leaves out from the earlier yes on its segment that it revises.
func (l *Label) inherit(events []Label) {
	alone := len(events) == 1 && mayCoincide(events[0].Frames, l.Frames)
	if alone && l.Objects == nil {
		l.Objects = events[0].Objects
	}
	for _, event := range events {
		if l.Frames == nil && (l.restates(event) || alone && len(l.Objects) == 0) {
			l.Frames = event.Frames
		}
	}
}

// restates reports whether a yes is about the same event as an earlier one on its segment.
func (l *Label) restates(old Label) bool {
	return sameObjects(old, *l) || old.Objects == nil && mayCoincide(old.Frames, l.Frames)
}

func (l *Label) survivesNo(no Label) bool {
	switch {
	case no.Objects != nil && !sameObjects(*l, no):
		return true
	case l.Verdict == synth.No && l.Span != nil && no.Span == nil:
		return true // an answer is worth more than a table that agrees with it
	case l.Verdict == synth.No:
		return !no.Extent().Covers(l.Extent().Intersect(l.Video.Frames))
	}
	return l.lose(no.Extent())
}

// survivesYes is for a no.
func (l *Label) survivesYes(yes Label, sameSegment bool) bool {
	switch {
	case l.Objects != nil && !sameObjects(*l, yes):
		return true
	case sameSegment && l.Frames == nil:
		return false
	case yes.Frames == nil && !l.Extent().Covers(yes.Span):
		return true // the event may be in the segment's other frames
	}
	return l.lose(yes.Extent())
}

// lose takes frames out of a label, and reports whether any of it is left.
func (l *Label) lose(frames frameset.Set) bool {
	if !l.Extent().Overlaps(frames) {
		return true
	}
	if l.Verdict == synth.Yes && l.Frames == nil { // it may be in any of its frames
		return !frames.Covers(l.watched())
	}
	l.Frames = l.Extent().Subtract(frames)
	if l.Span == nil {
		l.Segment = l.Home()
	}
	return l.Frames != nil
}

func sameObjects(a, b Label) bool { return slices.Equal(a.Objects, b.Objects) }

func mayCoincide(a, b frameset.Set) bool { return len(a) == 0 || len(b) == 0 || a.Overlaps(b) }

func nilIfEmpty[List ~[]T, T comparable](list List) List {
	if len(list) == 0 {
		return nil
	}
	return list
}
