// Package label has the rules of a task's labels, which belong to a video, frames and objects:
// how a new one revises those that are stored, and what they say of each segment, however the video is cut.
package label

import (
	"iter"

	"equivocal/internal/frameset"
	"equivocal/internal/segment"
	"equivocal/synth"
)

// Label is a row of equivocal.labels.
type Label struct {
	Ordinal int64 // 0 until it is stored
	Video   *Video
	Segment string        // under which it is listed
	Verdict synth.Verdict // Unknown for a skip
	Source  synth.Source
	Objects []string
	Span    frameset.Set // the frames of the segment on which it was given; nil for one that was scored elsewhere
	Frames  frameset.Set
}

// Extent is the frames that the label is about.
func (l *Label) Extent() frameset.Set {
	if l.Frames != nil {
		return l.Frames
	}
	return l.Span
}

// Home names the segment under which to list a label that was not given on one, as move_labels would.
func (l *Label) Home() string {
	frames := l.Extent().Intersect(l.Video.Frames)
	if frames == nil {
		return l.Segment
	}
	bounds := frames.Bounds()
	if l.Frames == nil {
		bounds.First += (bounds.Last - bounds.First) / 2
	}
	return l.Video.SegmentAt(bounds.First)
}

// watched is the part of Span that the video still has.
func (l *Label) watched() frameset.Set { return l.Span.Intersect(l.Video.Frames) }

// Video says how a video is now cut.
type Video struct {
	Name          string
	Frames        frameset.Set // from its first box to its last; nil if it is gone
	SegmentFrames int          // 0 if it is one segment
	FPS           float64
	StartFrame    int32 // the first of its footage
}

// SegmentAt names the segment that a frame would be in.
func (v *Video) SegmentAt(frame int32) string {
	if v.SegmentFrames == 0 {
		return v.Name
	}
	return segment.Name(v.Name, int(frame), v.SegmentFrames)
}

// Segments yields the name and frames of each segment that some frames would be in. Those without boxes do not exist.
func (v *Video) Segments(frames frameset.Set) iter.Seq2[string, frameset.Set] {
	return func(yield func(string, frameset.Set) bool) {
		next := int32(0)
		for _, span := range frames.Intersect(v.Frames) {
			for next = max(next, span.First); next <= span.Last; {
				whole := v.segmentFrames(next)
				if !yield(v.SegmentAt(next), whole) {
					return
				}
				next = whole.Bounds().Last + 1
			}
		}
	}
}

func (v *Video) segmentFrames(frame int32) frameset.Set {
	if v.SegmentFrames == 0 {
		return v.Frames
	}
	first := int(frame) / v.SegmentFrames * v.SegmentFrames
	last := min(first+v.SegmentFrames-1, int(v.Frames.Bounds().Last))
	return frameset.Of(int32(first), int32(last)).Intersect(v.Frames)
}
