// Package walltime ties frames to the time of day: it reads start times, and
// counts events by hour or day beside the footage that was observed.
package walltime

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"time"
	_ "time/tzdata" // servers and containers often lack the zone files

	"equivocal/fault"
	"equivocal/internal/hint"
)

var offsetName = regexp.MustCompile(`^([+-])(0\d|1[0-4]):?([0-5]\d)$`)

// Zone returns the time zone with a name such as Europe/Berlin, UTC or +02:00.
func Zone(name string) (*time.Location, error) {
	if zone, ok := zones.Load(name); ok {
		return zone.(*time.Location), nil
	}
	zone, err := loadZone(name)
	if err == nil {
		zones.Store(name, zone)
	}
	return zone, err
}

var zones sync.Map // by name, since loading one reads a file

func loadZone(name string) (*time.Location, error) {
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

// Reading is a time as it was written.
type Reading struct {
	Wall   float64 // what the clock shows, in seconds since it showed the start of 1970
	Offset float64 // seconds by which that clock is ahead of UTC, or NaN if that was not said
}

// Read reads a date and time in any spelling that has one meaning,
// or seconds, milliseconds, microseconds or nanoseconds since 1970.
func Read(text string) (Reading, error) {
	text = strings.TrimSpace(text)
	if count, err := strconv.ParseFloat(text, 64); err == nil {
		// The size tells the unit: only one puts a count between the years 1990 and 2100.
		const earliest, latest = 631152000, 4102444800
		for perSecond := 1.0; perSecond <= 1e9; perSecond *= 1000 {
			if wall := count / perSecond; wall >= earliest && wall < latest {
				return Reading{Wall: wall}, nil
			}
		}
	}
	if reading, ok := readISO(text); ok {
		return reading, nil
	}
	iso, err := DateOrder(0).ISO(text)
	if err != nil {
		return Reading{}, err
	}
	if reading, ok := readISO(iso); ok {
		return reading, nil
	}
	return Reading{}, fault.New(fault.BadValue, "cannot read the time %q", text).WithHint(spellingHint)
}

const spellingHint = "write it as 2026-03-29 14:30:00, with an offset such as +02:00 if you know it"

func readISO(text string) (Reading, bool) {
	spaced := strings.Replace(text, "T", " ", 1)
	for _, layout := range wallLayouts {
		if wall, err := time.Parse(layout, spaced); err == nil {
			return Reading{seconds(wall), math.NaN()}, true
		}
		for _, suffix := range offsetLayouts {
			if t, err := time.Parse(layout+suffix, spaced); err == nil {
				_, offset := t.Zone()
				return Reading{seconds(t) + float64(offset), float64(offset)}, true
			}
		}
	}
	return Reading{}, false
}

func seconds(t time.Time) float64 { return float64(t.UnixMicro()) / 1e6 }

func sinceEpoch(seconds float64) time.Time {
	return time.UnixMicro(int64(math.Round(seconds * 1e6))).UTC()
}

// Parse reads a time, as an instant in a zone. That may be nil if the text has an offset or counts from 1970.
func Parse(text string, zone *time.Location) (time.Time, error) {
	reading, err := Read(text)
	if err != nil {
		return time.Time{}, err
	}
	return reading.In(zone)
}

// In returns the one instant that a reading stands for, in a zone that may be nil if it has an offset.
func (r Reading) In(zone *time.Location) (time.Time, error) {
	found := r.instants(zone)
	if len(found) == 1 {
		return found[0], nil
	}
	text := sinceEpoch(r.Wall).Format(time.DateTime)
	switch {
	case zone == nil:
		return time.Time{}, fault.New(fault.NotReady, "the time %s has no time zone", text).
			WithHint("name one, as in %s", hint.Either(`"timezone": "Europe/Berlin"`, "--timezone Europe/Berlin"))
	case len(found) == 0:
		return time.Time{}, fault.New(fault.BadValue, "clocks in %s skip the time %s", zone, text).
			WithHint("if the camera ignores summer time, give its offset as the time zone, such as +01:00")
	}
	return time.Time{}, fault.New(fault.BadValue, "clocks in %s show the time %s twice", zone, text).
		WithHint("give this start with its offset, in %s: %s or %s",
			hint.Either("the manifest", "--start or a manifest"),
			found[0].Format(time.RFC3339), found[1].Format(time.RFC3339))
}

// instants lists when a zone's clocks show the reading. Around a change to or from summer time that is never, or twice.
func (r Reading) instants(zone *time.Location) (found []time.Time) {
	if !math.IsNaN(r.Offset) {
		return []time.Time{sinceEpoch(r.Wall - r.Offset).In(cmp.Or(zone, fixedZone(int(r.Offset))))}
	} else if zone == nil {
		return nil
	}
	wall := sinceEpoch(r.Wall)
	for _, days := range []int{-1, 1} {
		_, offset := wall.AddDate(0, 0, days).In(zone).Zone()
		t := wall.Add(-time.Duration(offset) * time.Second).In(zone)
		if _, actual := t.Zone(); actual == offset && (found == nil || !found[0].Equal(t)) {
			found = append(found, t)
		}
	}
	return found
}

// After returns the time some frames after a start, to the microsecond that PostgreSQL keeps.
func After(start time.Time, frames int64, fps float64) time.Time {
	return time.UnixMicro(start.UnixMicro() + int64(math.Round(float64(frames)/fps*1e6))).In(start.Location())
}

// Longest is the most footage that one video may stand for.
const Longest = 400 * 24 * time.Hour

// ParseDuration reads a length of footage: seconds, or as in 1h30m or 01:30:00.
func ParseDuration(text string) (time.Duration, error) {
	spelled := strings.Replace(strings.ReplaceAll(text, " ", ""), "min", "m", 1)
	if parts := strings.Split(spelled, ":"); len(parts) == 3 {
		spelled = parts[0] + "h" + parts[1] + "m" + parts[2] + "s"
	} else if _, err := strconv.ParseFloat(spelled, 64); err == nil {
		spelled += "s"
	}
	duration, err := time.ParseDuration(spelled)
	if err != nil || duration <= 0 || duration > Longest {
		return 0, fault.New(fault.BadValue, "invalid duration %q", text).WithHint("give seconds, or a length such as 1h30m or 01:30:00")
	}
	return duration, nil
}
