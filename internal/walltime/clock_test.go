package walltime

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
	"time"
)

func zone(t *testing.T, name string) *time.Location {
	t.Helper()
	if name == "" {
		return nil
	}
	zone, err := Zone(name)
	if err != nil {
		t.Fatal(err)
	}
	return zone
}

func TestParse(t *testing.T) {
	for _, c := range []struct{ text, zone, want string }{
		{"2026-07-01 08:30:00", "Europe/Berlin", "2026-07-01T08:30:00+02:00 Europe/Berlin"},
		{"2026-01-01T08:30", "Europe/Berlin", "2026-01-01T08:30:00+01:00 Europe/Berlin"},
		{"2026-07-01T06:30:00.25Z", "Europe/Berlin", "2026-07-01T08:30:00.25+02:00 Europe/Berlin"},
		{"2026-07-01 08:30:00+05:30", "", "2026-07-01T08:30:00+05:30 +05:30"},
		{"2026-07-01 08:30:00-04", "", "2026-07-01T08:30:00-04:00 -04:00"},
		{"2026-07-01 08:30:00", "-0330", "2026-07-01T08:30:00-03:30 -03:30"},
		{"1782887400.5", "", "2026-07-01T06:30:00.5Z UTC"},
		{"1782887400500", "", "2026-07-01T06:30:00.5Z UTC"},
		{"2026-07-01 08:30:00", "", "has no time zone"},
		{"2026-03-29 02:30:00", "Europe/Berlin", "skip the time"},
		{"2026-10-25 02:30:00", "Europe/Berlin", "2026-10-25T02:30:00+02:00 or 2026-10-25T02:30:00+01:00"},
		{"01/07/2026 08:30", "UTC", "cannot read"},
		{"12.5", "UTC", "cannot read"},
	} {
		parsed, err := Parse(c.text, zone(t, c.zone))
		got := parsed.Format(time.RFC3339Nano) + " " + parsed.Location().String()
		if err != nil {
			got = err.Error()
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s in %q: got %s, want %s", c.text, c.zone, got, c.want)
		}
	}
	for _, name := range []string{"", "Local", "Berlin", "+25:00"} {
		if _, err := Zone(name); err == nil {
			t.Errorf("zone %q was accepted", name)
		}
	}
}

func TestPattern(t *testing.T) {
	for _, c := range []struct {
		pattern, path, start string
		fields               map[string]string
	}{
		{"{camera}_%Y%m%d_%H%M%S", "2025/north_gate_20260701_083000", "2026-07-01 08:30:00", map[string]string{"camera": "north_gate"}},
		{"{site}/{camera}/%Y-%m-%d/%H", "data/high st/7/2026-07-01/08", "2026-07-01 08:00:00", map[string]string{"site": "high st", "camera": "7"}},
		{"%y%m%dT%H%M%S.%f%z", "cam-260701T083000.250+0200-tracks", "2026-07-01 08:30:00.250+0200", nil},
		{"cam{camera}-*-%s", "cam2-x-1782887400", "1782887400", map[string]string{"camera": "2"}},
		{"{camera}/*", "a/b/c", "", map[string]string{"camera": "b"}},
	} {
		pattern, err := ParsePattern(c.pattern)
		if err != nil {
			t.Fatal(err)
		}
		if start, fields, err := pattern.Match(c.path); err != nil || start != c.start || !maps.Equal(fields, c.fields) {
			t.Errorf("%s on %s: %q, %v, %v", c.pattern, c.path, start, fields, err)
		}
		if _, _, err := pattern.Match("other"); err == nil {
			t.Errorf("%s matches any name", c.pattern)
		}
	}
	for _, bad := range []string{"", "plain", "%H%M", "%Y%m%d%Q", "%Y%m%d%"} {
		if _, err := ParsePattern(bad); err == nil {
			t.Errorf("pattern %q was accepted", bad)
		}
	}
}

func TestPeriodsFollowTheLocalClock(t *testing.T) {
	for _, c := range []struct {
		period      Period
		start, zone string
		hours       float64
		want        []string
	}{
		{Hour, "2026-06-30 23:30", "Asia/Kolkata", 1, []string{"06-30 23:00+05:30 0.5", "07-01 00:00+05:30 0.5"}},
		{Hour, "2026-03-29 01:30", "Europe/Berlin", 1, []string{"03-29 01:00+01:00 0.5", "03-29 03:00+02:00 0.5"}},
		{Hour, "2026-10-25 01:30", "Europe/Berlin", 2, []string{"10-25 01:00+02:00 0.5", "10-25 02:00+02:00 1", "10-25 02:00+01:00 0.5"}},
		{Day, "2026-10-24 23:00", "Europe/Berlin", 27, []string{"10-24 00:00+02:00 1", "10-25 00:00+02:00 25", "10-26 00:00+01:00 1"}},
		{Day, "2026-09-05 23:00", "America/Santiago", 25, []string{"09-05 00:00-04:00 1", "09-06 01:00-03:00 23", "09-07 00:00-03:00 1"}},
		{Hour / 4, "2026-06-30 23:52:30", "Asia/Kathmandu", 0.25, []string{"06-30 23:45+05:45 0.125", "07-01 00:00+05:45 0.125"}},
		{7 * Hour, "2026-06-30 20:00", "UTC", 5, []string{"06-30 14:00+00:00 1", "06-30 21:00+00:00 3", "07-01 00:00+00:00 1"}},
		{2 * Hour, "2026-10-25 01:00", "Europe/Berlin", 5, []string{
			"10-25 00:00+02:00 1", "10-25 02:00+02:00 1", "10-25 02:00+01:00 2", "10-25 04:00+01:00 1",
		}},
		{4 * Hour, "2026-03-29 01:00", "Europe/Berlin", 3, []string{"03-29 00:00+01:00 1", "03-29 03:00+02:00 1", "03-29 04:00+02:00 1"}},
	} {
		start, err := Parse(c.start, zone(t, c.zone))
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for from, end := start, start.Add(time.Duration(c.hours*float64(time.Hour))); from.Before(end); {
			period, next := c.period.Around(from)
			got = append(got, fmt.Sprint(period.Format("01-02 15:04-07:00 "), Earlier(next, end).Sub(from).Hours()))
			from = next
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %s: got %q, want %q", c.start, c.zone, got, c.want)
		}
	}
}
