// Package clock ties frames to the time of day: it reads start times, and
// counts events by hour or day beside the footage that was observed.
package clock

import (
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"
	_ "time/tzdata" // servers and containers often lack the zone files

	"equivocal/fault"
)

var offsetName = regexp.MustCompile(`^([+-])(0\d|1[0-4]):?([0-5]\d)$`)

// Zone returns the time zone with a name such as Europe/Berlin, UTC or +02:00.
func Zone(name string) (*time.Location, error) {
	if parts := offsetName.FindStringSubmatch(name); parts != nil {
		offset, err := time.ParseDuration(parts[1] + parts[2] + "h" + parts[3] + "m")
		return fixedZone(int(offset.Seconds())), err
	}
	zone, err := time.LoadLocation(name)
	if err != nil || name == "" || name == "Local" {
		return nil, fault.New(fault.Unknown, "unknown time zone %q", name).WithHint("give one such as Europe/Berlin, UTC or +02:00")
	}
	return zone, nil
}

// fixedZone is named so that Zone reads the name back.
func fixedZone(offset int) *time.Location {
	if offset == 0 {
		return time.UTC
	}
	return time.FixedZone(time.Time{}.In(time.FixedZone("", offset)).Format("-07:00"), offset)
}

var (
	wallLayouts   = []string{"2006-01-02 15:04:05", "2006-01-02 15:04", "20060102 150405", "2006-01-02"}
	offsetLayouts = []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700"}
)

// Parse reads an ISO 8601 time, or seconds, milliseconds, microseconds or nanoseconds since 1970.
// The result is in the given zone. That may be nil if the text has an offset or counts from 1970.
func Parse(text string, zone *time.Location) (time.Time, error) {
	text = strings.TrimSpace(text)
	if count, err := strconv.ParseFloat(text, 64); err == nil {
		if t, ok := sinceEpoch(count); ok {
			return inZone(t, zone), nil
		}
	}
	spaced := strings.Replace(text, "T", " ", 1)
	for _, layout := range wallLayouts {
		if wall, err := time.Parse(layout, spaced); err == nil {
			return onWall(wall, zone)
		}
		for _, offset := range offsetLayouts {
			if t, err := time.Parse(layout+offset, spaced); err == nil {
				return inZone(t, zone), nil
			}
		}
	}
	return time.Time{}, fault.New(fault.BadValue, "cannot read the time %q", text).
		WithHint("write it as 2026-03-29 14:30:00, with an offset such as +02:00 if you know it")
}

// sinceEpoch tells the unit from the size: only one puts a count between the years 1990 and 2100.
func sinceEpoch(count float64) (time.Time, bool) {
	const earliest, latest = 631152000, 4102444800
	for perSecond := 1.0; perSecond <= 1e9; perSecond *= 1000 {
		if seconds := count / perSecond; seconds >= earliest && seconds < latest {
			return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC(), true
		}
	}
	return time.Time{}, false
}

func inZone(t time.Time, zone *time.Location) time.Time {
	if zone == nil {
		_, offset := t.Zone()
		zone = fixedZone(offset)
	}
	return t.In(zone)
}

// onWall returns the instant at which a zone's clocks show what wall shows in UTC.
// Around a change to or from summer time there may be none, or two.
func onWall(wall time.Time, zone *time.Location) (time.Time, error) {
	text := wall.Format(time.DateTime)
	if zone == nil {
		return time.Time{}, fault.New(fault.NotReady, "the time %s has no time zone", text).
			WithHint("name one, as in --timezone Europe/Berlin")
	}
	var found []time.Time
	for _, days := range []int{-1, 1} {
		_, offset := wall.AddDate(0, 0, days).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := t.Zone(); actual == offset && (found == nil || !found[0].Equal(t)) {
			found = append(found, t)
		}
	}
	switch len(found) {
	case 0:
		return time.Time{}, fault.New(fault.BadValue, "clocks in %s skip the time %s", zone, text).
			WithHint("if the camera ignores summer time, give its offset as the time zone, such as +01:00")
	case 1:
		return found[0], nil
	}
	return time.Time{}, fault.New(fault.BadValue, "clocks in %s show the time %s twice", zone, text).
		WithHint("give this start with its offset: %s or %s", found[0].Format(time.RFC3339), found[1].Format(time.RFC3339))
}

// After returns the time some frames after a start, to the microsecond that PostgreSQL keeps.
func After(start time.Time, frames int64, fps float64) time.Time {
	return time.UnixMicro(start.UnixMicro() + int64(math.Round(float64(frames)/fps*1e6))).In(start.Location())
}
