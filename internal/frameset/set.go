// Package frameset has sets of a video's frames, as labels name them.
package frameset

import (
	"fmt"
	"slices"
	"strings"

	"equivocal/tracks"
)

// Set is some frames, as spans that ascend and do not touch.
type Set []tracks.Span

// Of is the frames from first to last, both included.
func Of(first, last int32) Set {
	if last < first {
		return nil
	}
	return Set{{First: first, Last: last}}
}

// Count is the number of frames.
func (s Set) Count() (frames int) {
	for _, span := range s {
		frames += int(span.Last) - int(span.First) + 1
	}
	return frames
}

// Bounds is the first and the last frame of a set that is not empty.
func (s Set) Bounds() tracks.Span { return tracks.Span{First: s[0].First, Last: s[len(s)-1].Last} }

// Union is the frames in either.
func (s Set) Union(other Set) Set { return tracks.Union(s, other) }

// Intersect is the frames in both, or nil.
func (s Set) Intersect(other Set) (both Set) {
	for len(s) > 0 && len(other) > 0 {
		both = append(both, Of(max(s[0].First, other[0].First), min(s[0].Last, other[0].Last))...)
		if s[0].Last < other[0].Last {
			s = s[1:]
		} else {
			other = other[1:]
		}
	}
	return both
}

// Subtract is the frames that the other lacks, or nil.
func (s Set) Subtract(other Set) Set {
	var gaps Set
	next := int32(0)
	for _, span := range other {
		gaps, next = append(gaps, Of(next, span.First-1)...), span.Last+1
	}
	return s.Intersect(append(gaps, Of(next, tracks.MaxFrame)...))
}

// Overlaps reports whether some frame is in both.
func (s Set) Overlaps(other Set) bool { return s.Intersect(other) != nil }

// Covers reports whether it has every frame of the other.
func (s Set) Covers(other Set) bool { return other.Subtract(s) == nil }

// Equal reports whether they are the same frames.
func (s Set) Equal(other Set) bool { return slices.Equal(s, other) }

// String gives "120-151 160-170".
func (s Set) String() string {
	spans := make([]string, len(s))
	for i, span := range s {
		spans[i] = fmt.Sprintf("%d-%d", span.First, span.Last)
	}
	return strings.Join(spans, " ")
}
