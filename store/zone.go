package store

import (
	"sync"
	"time"

	"equivocal/clock"
)

// zoneName is the name of a time's zone or, if that could not be read back, its offset from UTC.
func zoneName(t time.Time) string {
	if t.IsZero() {
		return ""
	}
	if name := t.Location().String(); loadZone(name) != nil {
		return name
	}
	return t.Format("-07:00")
}

// inZone undoes zoneName. A zone that is not known leaves the instant as it is.
func inZone(t time.Time, name string) time.Time {
	if zone := loadZone(name); zone != nil && !t.IsZero() {
		return t.In(zone)
	}
	return t
}

var zones sync.Map // name to *time.Location, since loading one reads a file

func loadZone(name string) *time.Location {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location)
	}
	zone, err := clock.Zone(name)
	if err != nil {
		return nil
	}
	zones.Store(name, zone)
	return zone
}
