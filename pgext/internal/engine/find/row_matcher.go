package find

import (
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
)

// RowMatcher is segment_match for one bound query.
type RowMatcher struct {
	matcher  *match.Matcher
	passages bool
}

// NewRowMatcher makes a RowMatcher that gives up with match.ErrStopped when stop returns true.
func NewRowMatcher(bound *match.Bound, stop func() bool) *RowMatcher {
	return &RowMatcher{bound.Matcher(stop), bound.PassageSites() != nil}
}

// Holds reports whether the event occurs in a segment. Boxes may be nil, which
// spares fetching them: if they turn out to be needed, the error is scene.ErrBoxesNeeded.
func (m *RowMatcher) Holds(packed, boxes []byte) (bool, error) {
	opened, err := scene.Open(packed, boxes)
	if err != nil {
		return false, err
	}
	opened.Prefetch()
	if !m.passages {
		return m.matcher.Holds(opened)
	}
	var alone predicate.Alone
	opened.SetCarried(&alone)
	holds, err := m.matcher.Holds(opened)
	if err != nil {
		return false, err
	}
	return holds, alone.Refusal
}
