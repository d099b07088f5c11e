package scene

// A crossing depends on the side that an object came from, however long ago. So whoever opens a segment to ask
// for crossings gives it the one before it, or what stands in for that, before sharing it. A window reads
// the segments on both sides, and nothing stands in for those.

// Carried stands in for a segment's earlier ones. Package predicate makes and reads it.
type Carried interface{ Bytes() int64 }

// Earlier returns the segment before this one in its video, or nil if that is not at hand.
func (s *Segment) Earlier() *Segment { return s.earlier }

// Later is the opposite of Earlier.
func (s *Segment) Later() *Segment { return s.later }

// SetEarlier links the segment with the one before it.
func (s *Segment) SetEarlier(earlier *Segment) { s.earlier, earlier.later = earlier, s }

// Carried returns what stands in for the earlier segments, or nil.
func (s *Segment) Carried() Carried { return s.carried }

// SetCarried sets what Carried returns.
func (s *Segment) SetCarried(carried Carried) { s.carried = carried }
