package label

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"equivocal/internal/frameset"
	"equivocal/synth"
)

// usualFPS stands in for a frame rate that is not known.
const usualFPS = 25

// Window is frames that are learned from together: a segment, or an excerpt.
type Window struct {
	Name   string
	Video  *Video
	Frames frameset.Set
	// ListedUnder is set for an excerpt, which is what was a segment before its video was cut anew.
	// It is the Segment of its label.
	ListedUnder string
	// Watched is false for a segment that only a bout, or the rest of a video, reaches into.
	Watched bool
}

// Compare orders windows by video and time.
func (w Window) Compare(other Window) int {
	return cmp.Or(cmp.Compare(w.Video.Name, other.Video.Name), cmp.Compare(w.Frames[0].First, other.Frames[0].First))
}

// Index has a task's labels by the segments that they reach.
type Index struct {
	labels  []Label
	reached map[string]reach
}

type reach struct {
	frames frameset.Set
	labels []*Label
}

// NewIndex takes labels in the order in which they were given.
func NewIndex(labels []Label) *Index {
	x := &Index{labels: labels, reached: map[string]reach{}}
	for i := range labels {
		l := &labels[i]
		for name, frames := range l.Video.Segments(l.Span.Union(l.Frames)) {
			x.reached[name] = reach{frames, append(x.reached[name].labels, l)}
		}
	}
	return x
}

// Segments names those that the labels reach, if they exist.
func (x *Index) Segments() []string { return slices.Collect(maps.Keys(x.reached)) }

// Keep forgets all segments but those that do exist.
func (x *Index) Keep(existing []string) {
	kept := make(map[string]reach, len(existing))
	for _, name := range existing {
		kept[name] = x.reached[name]
	}
	x.reached = kept
}

// Reaches reports whether there are tracks where a label is.
func (x *Index) Reaches(l *Label) bool { return x.exists(l.Video, l.Span.Union(l.Frames)) }

func (x *Index) exists(v *Video, frames frameset.Set) bool {
	for name := range v.Segments(frames) {
		if x.reached[name].labels != nil {
			return true
		}
	}
	return false
}

// near lists, in order, the labels that reach the segments of a window.
func (x *Index) near(w Window) (labels []*Label) {
	for name := range w.Video.Segments(w.Frames) {
		labels = append(labels, x.reached[name].labels...)
	}
	slices.SortFunc(labels, func(a, b *Label) int { return cmp.Compare(a.Ordinal, b.Ordinal) })
	return slices.Compact(labels)
}

// Windows lists those of which something is known, in the order in which that was first told.
func (x *Index) Windows() (windows []Window) {
	places := map[string]int{}
	add := func(w Window) {
		if at, seen := places[w.Name]; seen {
			windows[at].Watched = windows[at].Watched || w.Watched
			return
		}
		places[w.Name], windows = len(windows), append(windows, w)
	}
	for i := range x.labels {
		l := &x.labels[i]
		if l.Verdict == synth.Unknown {
			continue
		}
		if x.exists(l.Video, l.Span) {
			add(l.window())
		}
		for name, frames := range l.Video.Segments(l.Frames.Subtract(l.Span)) {
			if x.reached[name].labels != nil {
				add(Window{Name: name, Video: l.Video, Frames: frames})
			}
		}
	}
	return windows
}

// window is the one on which the label was given.
func (l *Label) window() Window {
	w := Window{Video: l.Video, Frames: l.watched(), Watched: true}
	first := w.Frames[0].First
	if w.Frames.Equal(l.Video.segmentFrames(first)) {
		w.Name = l.Video.SegmentAt(first)
	} else {
		w.Name, w.ListedUnder = fmt.Sprintf("%s (frames %s)", l.Video.Name, w.Frames), l.Segment
	}
	return w
}

// Answered lists the segments that are not to be asked about:
// those under which a label is listed, and those of which at least half has been labelled or skipped.
func (x *Index) Answered() (names []string) {
	for name, r := range x.reached {
		var seen frameset.Set
		for _, l := range r.labels {
			seen = seen.Union(l.Span.Intersect(r.frames)).Union(l.Frames.Intersect(r.frames))
		}
		listed := slices.ContainsFunc(r.labels, func(l *Label) bool { return l.Segment == name })
		if listed || 2*seen.Count() >= r.frames.Count() {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

// Known sums up the labels that bear on a window.
func (x *Index) Known(w Window) synth.Known {
	known := synth.Known{Segment: w.Name}
	var denied frameset.Set // to all objects
	for _, l := range x.near(w) {
		part := l.Extent().Intersect(w.Frames)
		somewhere := l.Verdict == synth.Yes && l.Frames == nil
		if part == nil || l.Verdict == synth.Unknown || somewhere && !w.Frames.Covers(l.watched()) {
			continue
		}
		known.Source = cmp.Or(known.Source, l.Source)
		switch {
		case l.Verdict == synth.No && l.Objects == nil:
			denied = denied.Union(part)
		case l.Verdict == synth.Yes && (somewhere || w.Frames.Equal(l.watched()) || w.shows(l.Frames)):
			known.Verdict = synth.Yes
		}
		if somewhere || l.Verdict == synth.No && part.Equal(w.Frames) {
			part = nil
		}
		if l.Objects != nil || part != nil {
			mark := synth.Mark{Positive: l.Verdict == synth.Yes, Objects: l.Objects, Frames: part}
			known.Marks = addMark(known.Marks, mark)
		}
	}
	known.Source = cmp.Or(known.Source, synth.Example)
	marksYes := slices.ContainsFunc(known.Marks, func(m synth.Mark) bool { return m.Positive })
	if known.Verdict != synth.Yes && !marksYes && denied.Covers(w.Frames) {
		known.Verdict, known.Marks = synth.No, nil
	}
	return known
}

// shows reports whether the window has enough of an event to tell it: half of one bout, or a second of it.
func (w Window) shows(frames frameset.Set) bool {
	for i := range frames {
		bout := frames[i : i+1]
		shown := bout.Intersect(w.Frames).Count()
		if 2*shown >= bout.Count() || float64(shown) >= cmp.Or(w.Video.FPS, usualFPS) {
			return true
		}
	}
	return false
}

// addMark joins marks that differ only in their frames.
func addMark(marks []synth.Mark, mark synth.Mark) []synth.Mark {
	for i, other := range marks {
		alike := other.Positive == mark.Positive && slices.Equal(other.Objects, mark.Objects)
		if alike && (other.Frames == nil) == (mark.Frames == nil) {
			marks[i].Frames = frameset.Set(other.Frames).Union(mark.Frames)
			return marks
		}
	}
	return append(marks, mark)
}
