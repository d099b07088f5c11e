package describe

import (
	"equivocal/internal/describe/strict"
)

// accompaniesRoute reports whether a statement is the first of "follows a bus from A to B", which holds at both ends.
func (w *writer) accompaniesRoute(s *strict.Statement) bool {
	return s.Objects != nil && !s.Moment && !s.Place && w.meanwhile(s, func(route *strict.Statement) bool {
		return route.Subject == s.Subject && route.Event && len(route.Zones) > 1
	})
}
