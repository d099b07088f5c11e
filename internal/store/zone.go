package store

import (
	"time"

	"equivocal/internal/walltime"
)

// zoneName is the name of a time's zone or, if that could not be read back, its offset from UTC.
func zoneName(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	if _, err := walltime.Zone(t.Location().String()); err == nil {
		return t.Location().String()
	}
	return t.Format("-07:00")
}

// InZone puts a time in the zone whose name is stored with it. A zone that is not known leaves it as it is.
func InZone(t time.Time, name string) time.Time {
	if t.IsZero() {
		return t
	}
	if zone, err := walltime.Zone(name); err == nil {
		return t.In(zone)
	}
	return t
}
