package tally

import (
	"slices"
	"strings"
	"time"
	"unicode"

	"equivocal/fault"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// Grouping is what events are counted by.
type Grouping struct {
	Interval time.Duration // 0 does not divide time
	Clock    bool          // the interval was named hour or day, which need the camera's clock
	Elapsed  bool          // intervals run from the start of each video, even if it has a clock

	Camera, Video, Object, Class, Zone, Direction bool
	Metadata                                      []string // keys
}

// metadataPrefix reaches a key that has the name of a grouping.
const metadataPrefix = "metadata."

// ParseGrouping reads a list such as "15min, class, weather", given the keys of the videos' metadata.
func ParseGrouping(text string, keys []string) (g Grouping, err error) {
	for name := range strings.SplitSeq(text, ",") {
		name = strings.TrimSpace(name)
		words := []string{name}
		if _, err := walltime.ParseDuration(name); err != nil && findKey(keys, name) == "" {
			words = strings.Fields(name)
		}
		for _, word := range words {
			if err := g.add(word, keys); err != nil {
				return g, err
			}
		}
	}
	if g.Elapsed && g.Interval == 0 {
		return g, fault.New(fault.BadValue, "elapsed needs an interval").WithHint("give one, as in 5min,elapsed")
	}
	g.Video = g.Video || g.Object // ids are a video's own
	return g, nil
}

func (g *Grouping) add(name string, keys []string) error {
	switches := map[string]*bool{
		"camera": &g.Camera, "video": &g.Video, "object": &g.Object, "class": &g.Class,
		"zone": &g.Zone, "direction": &g.Direction, "elapsed": &g.Elapsed,
	}
	periods := map[string]walltime.Period{"hour": walltime.Hour, "day": walltime.Day}
	switch lower, key := strings.ToLower(name), findKey(keys, name); {
	case switches[lower] != nil:
		*switches[lower] = true
	case periods[lower] != 0:
		g.Clock = true
		return g.setInterval(time.Duration(periods[lower]))
	case key != "":
		if !slices.Contains(g.Metadata, key) {
			g.Metadata = append(g.Metadata, key)
		}
	case unicode.IsDigit(rune(name[0])):
		length, err := walltime.ParseDuration(name)
		if err != nil || strings.Trim(name, "0123456789.") == "" || length%time.Second != 0 || length > 24*time.Hour {
			return fault.New(fault.BadValue, "invalid interval %q", name).
				WithHint("give whole seconds, up to a day, with a unit: 30s, 15min or 2h")
		}
		return g.setInterval(length)
	default:
		known := []string{"hour", "day", "camera", "video", "object", "class", "zone", "direction", "elapsed"}
		return fault.NotFound("grouping", name, append(known, keys...))
	}
	return nil
}

func (g *Grouping) setInterval(length time.Duration) error {
	if g.Interval != 0 && g.Interval != length {
		return fault.New(fault.BadValue, "count by one interval, not by both %v and %v", g.Interval, length)
	}
	g.Interval = length
	return nil
}

// findKey prefers the key that is spelled just so. It returns "" for none.
func findKey(keys []string, name string) string {
	name = strings.TrimPrefix(name, metadataPrefix)
	if slices.Contains(keys, name) {
		return name
	}
	if at := slices.IndexFunc(keys, func(key string) bool { return tracks.SameName(key, name) }); at >= 0 {
		return keys[at]
	}
	return ""
}
