package synth

import (
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
)

// Types that are shared with package sqlgen, which names their parts too.
type (
	Query   = query.Query
	Amount  = query.Amount
	Catalog = predicate.Catalog
)

// Segment is a segment that is open for reading. It has none of the matcher's methods, which are not public.
type Segment scene.Segment

// SegmentFlags say what a segment holds.
type SegmentFlags = scene.Flags

// OpenSegment reads the columns scene and boxes of a row of equivocal.segments, which must not change afterwards.
// The boxes may be nil where a Fetch is not asked for them.
func OpenSegment(packed, boxes []byte) (*Segment, error) {
	opened, err := scene.Open(packed, boxes)
	return (*Segment)(opened), err
}

func (s Session) stopped() bool { return s.Context.Err() != nil }

func (s Session) fetch(names []string, boxes bool) ([]*scene.Segment, error) {
	if len(names) == 0 {
		return nil, nil
	}
	fetched, err := s.Fetch(names, boxes)
	return scenes(fetched), err
}

func scenes(segments []*Segment) []*scene.Segment {
	opened := make([]*scene.Segment, len(segments))
	for i, segment := range segments {
		opened[i] = (*scene.Segment)(segment)
	}
	return opened
}

// Link joins the segments of one video, given in order, as Session.Videos must.
func Link(segments []*Segment) {
	opened := scenes(segments)
	for i := 1; i < len(opened); i++ {
		opened[i].SetEarlier(opened[i-1])
	}
}
