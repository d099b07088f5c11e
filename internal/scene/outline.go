package scene

// Outline is all that Open reads of a scene value to make a view of it. It has no pointers, so a file can hold it.
type Outline struct {
	header header
	ever   [Standards]uint64
}

// Outline returns that of the value which the segment was opened from.
func (s *Segment) Outline(scene []byte) Outline {
	return Outline{take[header](&reader{rest: scene}, 1)[0], s.ever}
}

// Reopen is Open for values that it has accepted before. It does not touch them, so it waits for no memory.
func (s *Segment) Reopen(o *Outline, scene, boxes []byte) {
	r := reader{rest: scene}
	take[header](&r, 1)
	s.view(&o.header, &r, boxes)
	s.ever = o.ever
}

// Facts returns all that hold somewhere in the segment.
func (s *Segment) Facts() []Fact { return s.facts }

// BoxesBytes is the size of its boxes value, or 0 if it was opened without.
func (s *Segment) BoxesBytes() int { return len(s.boxes) }
