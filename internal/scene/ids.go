package scene

import (
	"slices"

	"equivocal/fault"
)

// CheckIDs refuses an id that none of the segment's objects has. The name is for the message.
func (s *Segment) CheckIDs(name string, ids []string) error {
	known := make([]string, s.Objects)
	for object := range known {
		known[object] = s.ID(object)
	}
	for _, id := range ids {
		if !slices.Contains(known, id) {
			return fault.New(fault.Unknown, "segment %q has no object %q", name, id).WithHint("it has: %s", fault.List(known))
		}
	}
	return nil
}
