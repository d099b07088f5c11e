package match

import (
	"slices"

	"equivocal/internal/scene"
)

// backlog is what a Follower keeps for a query with windows. New frames change what those give in earlier ones,
// so it reads its latest segments again, as one, when its events are next asked for.
type backlog struct {
	segments []*scene.Segment
	from     int            // the first frame whose runs are out of date
	sample   *scene.Segment // any of the video's
}

func (b *backlog) rewind(frame, reach int) {
	b.from = min(b.from, frame-reach)
	b.segments = slices.DeleteFunc(b.segments, func(s *scene.Segment) bool { return s.Origin >= frame })
}

func (b *backlog) forget(frame int) {
	b.segments = slices.DeleteFunc(b.segments, func(s *scene.Segment) bool { return s.Origin+s.Frames <= frame })
}

func (f *Follower) catchUp() error {
	b := &f.backlog
	from := b.from
	if b.from = unlimited; b.sample == nil || from == unlimited {
		return nil
	}
	f.cutTrails(from)
	read := span{from - f.reach, f.added.last}.within(f.added)
	if read.last < read.first {
		return nil
	}
	segments := slices.DeleteFunc(slices.Clone(b.segments), func(s *scene.Segment) bool {
		return s.Origin+s.Frames <= read.first
	})
	if len(segments) == 0 || segments[0].Origin > read.first {
		segments = slices.Insert(segments, 0, b.sample.EmptyFrame(read.first))
	}
	if last := segments[len(segments)-1]; last.Origin+last.Frames <= read.last {
		segments = append(segments, b.sample.EmptyFrame(read.last))
	}
	return f.addRuns(segments, from)
}
