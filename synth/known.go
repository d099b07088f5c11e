package synth

import (
	"slices"

	"equivocal/tracks"
)

// Verdict says whether a segment shows the event anywhere.
type Verdict int8

// The verdicts.
const (
	Unknown Verdict = iota
	No
	Yes
)

// Mark says who and when, within one segment.
//
// A yes with objects and frames says that those objects do it in those frames, and not in the segment's others.
// Of other objects it says nothing. A no covers only its own objects and frames.
type Mark struct {
	Positive bool
	// Objects are ids in the order of their roles, or a whole group. With none, a yes is about some objects,
	// and a no about all. The segment may lack some of them, as when a bout goes on while one is hidden.
	Objects []string
	// Frames have the video's numbers, and lie within the segment. With none, a yes is about some of its frames,
	// and a no about all.
	Frames []tracks.Span
}

// Known is what a task's labels say of one segment.
type Known struct {
	// Segment is a name that Fetch opens. It need not be among the pool's Names: a label that was given before
	// its video was cut anew comes with an excerpt of just the frames that were watched.
	Segment string
	Source  Source
	// Verdict is Unknown where the marks do not settle it: a no on one event, or the last few frames of a bout.
	Verdict Verdict
	// Marks is empty for a No, which covers everything, and for a Yes that names neither objects nor frames.
	Marks []Mark
}

// LabelsOf gathers what is known, in the order in which it was first told, and the segments not to ask about.
func LabelsOf(known []Known, skipped []string) Labels {
	labels := Labels{Known: known, Skipped: slices.Clip(skipped)}
	for _, k := range known {
		if k.Verdict == Unknown {
			labels.Skipped = append(labels.Skipped, k.Segment)
			continue
		}
		label := Label{Segment: k.Segment, Positive: k.Verdict == Yes, Source: k.Source}
		if mark, ok := k.longestYes(); ok {
			label.Objects = slices.Sorted(slices.Values(mark.Objects))
		}
		labels.Given = append(labels.Given, label)
	}
	return labels
}

func (k Known) longestYes() (longest Mark, found bool) {
	most := -1
	for _, mark := range k.Marks {
		frames := 0
		for _, span := range mark.Frames {
			frames += int(span.Last-span.First) + 1
		}
		if mark.Positive && frames > most {
			longest, most = mark, frames
		}
	}
	return longest, most >= 0
}
