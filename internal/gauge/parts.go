package gauge

import (
	"math"
	"slices"
	"strings"

	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Division says how events are divided by their first object's zone and direction.
type Division struct {
	ByZone, ByDirection bool
	Zones               []string
	// Passages are those that the query asks for. Only they put an event in their zones.
	Passages []Passage
}

const crosses = "Crosses"

// Passage is a predicate Enters, Leaves, Traverses or Crosses, with its texts and any body part that it follows.
type Passage struct{ Predicate, Zone, Side, Keypoint string }

// Part is an event, or as much of it as lies in one zone.
type Part struct {
	Zone      string        `json:",omitempty"`
	Direction string        `json:",omitempty"`
	First     int32         // its first frame
	Frames    []tracks.Span `json:",omitempty"` // none for a crossing, which takes no time
	Values    []*float64    `json:",omitempty"` // of the summaries
}

// NewDivision takes the named zones or, if names is nil, those of the query's passages. Failing those it takes all.
func NewDivision(byZone, byDirection bool, q *query.Query, sites *predicate.Sites, names []string) (Division, error) {
	d := Division{ByZone: byZone, ByDirection: byDirection}
	var passed []string
	_, err := q.Map(func(call query.Condition) (query.Condition, error) {
		if definition := predicate.Lookup(call.Name); definition == nil || !definition.IsPassage() ||
			!slices.Equal(call.Objects, q.Variables()[:min(1, len(q.Variables()))]) {
			return call, nil
		}
		passage := Passage{Predicate: call.Name, Zone: call.Values[0].Text, Keypoint: call.Keypoint(0)}
		if len(call.Values) > 1 {
			passage.Side = call.Values[1].Text
		}
		d.Passages, passed = append(d.Passages, passage), append(passed, passage.Zone)
		return call, nil
	})
	if err != nil {
		return d, err
	}
	if names == nil && (passed != nil || !byZone) {
		names = append([]string{}, passed...)
	}
	d.Zones, err = ZoneNames(sites, names)
	return d, err
}

func (d *Division) probes(site *predicate.Site) (probes []probe) {
	for _, name := range d.Zones {
		zone := site.Zone(name)
		if zone == nil {
			continue
		}
		elsewhere := func(p Passage) bool { // or where this video has the other kind of zone
			return !tracks.SameName(p.Zone, name) || (p.Predicate == crosses) != zone.Line
		}
		asked := slices.DeleteFunc(slices.Clone(d.Passages), elsewhere)
		if zone.Line && len(asked) == 0 {
			asked = []Passage{{Predicate: crosses}}
		}
		for _, p := range eachOnce(asked) {
			if d.ByZone || p.Predicate == crosses {
				probes = append(probes, probe{zone: name, side: p.Side, passage: p.test(name)})
			}
		}
		if d.ByZone && !zone.Line && len(asked) == 0 {
			probes = append(probes, polygonProbe(name))
		}
	}
	return probes
}

// eachOnce lists the passages of one zone without repeats, and a crossing to either side as two.
func eachOnce(passages []Passage) (distinct []Passage) {
	for _, p := range passages {
		sides := []string{strings.ToLower(p.Side)}
		if p.Predicate == crosses && p.Side == "" {
			sides = []string{"left", "right"}
		}
		for _, side := range sides {
			if one := (Passage{Predicate: p.Predicate, Side: side, Keypoint: p.Keypoint}); !slices.Contains(distinct, one) {
				distinct = append(distinct, one)
			}
		}
	}
	return distinct
}

func (p Passage) test(zone string) *predicate.Test {
	call := query.Call(p.Predicate, []string{"a"}, text(zone))
	if p.Side != "" {
		call.Values = append(call.Values, text(p.Side))
	}
	if p.Keypoint != "" {
		call.Keypoints = []string{p.Keypoint}
	}
	return mustTest(call)
}

// divider divides the events of one video.
type divider struct {
	*Gauge
	Division
	probes    []probe
	visited   map[string][]visit // by object
	right, up *predicate.Test
}

func (g *Gauge) newDivider(d Division) *divider {
	heading := func(way string) *predicate.Test {
		return builtin("Heading", text(way), query.Value{Amount: query.Of(1, query.Degrees)})
	}
	return &divider{g, d, d.probes(g.site()), map[string][]visit{}, heading("right"), heading("up")}
}

// divide gives at least one part.
func (d *divider) divide(id string, event tracks.Span) ([]Part, error) {
	parts, err := d.inZones(id, event)
	if err != nil {
		return nil, err
	}
	if !d.ByZone || parts == nil {
		whole := Part{First: event.First, Frames: []tracks.Span{event}}
		if parts != nil {
			whole.Direction = slices.MinFunc(parts, func(a, b Part) int { return int(a.First - b.First) }).Direction
		}
		parts = []Part{whole}
	}
	for i := range parts {
		if !d.ByDirection || parts[i].Direction != "" {
			continue
		}
		parts[i].Direction, err = d.direction(id, parts[i].Span())
		if err != nil {
			return nil, err
		}
	}
	return parts, nil
}

func (d *divider) inZones(id string, event tracks.Span) (parts []Part, err error) {
	if d.probes != nil && d.visited[id] == nil {
		d.visited[id], err = d.visits(d.Track(id), d.probes)
		if err != nil {
			return nil, err
		}
	}
	for i, v := range d.visited[id] {
		p := d.probes[i]
		if inside := overlap(v.inside, event); inside != nil {
			parts = append(parts, Part{Zone: p.zone, First: inside[0].First, Frames: inside})
		}
		for _, passage := range predicate.PassagesIn(v.passages, int(event.First), int(event.Last)) {
			part := Part{Zone: p.zone, First: int32(passage.Frame)}
			if d.ByDirection && p.side != "" {
				part.Direction = p.side + " side"
			}
			parts = append(parts, part)
		}
	}
	return parts, nil
}

// Span reaches from a part's first frame to its last.
func (p *Part) Span() tracks.Span {
	if p.Frames == nil {
		return tracks.Span{First: p.First, Last: p.First}
	}
	return tracks.Span{First: p.First, Last: p.Frames[len(p.Frames)-1].Last}
}

// direction is the way in the picture that an object mostly moves, or "" if it does not.
func (d *divider) direction(id string, frames tracks.Span) (string, error) {
	var sums [2]float64
	err := d.during([]string{id}, frames, func(s stretch) error {
		for axis, test := range []*predicate.Test{d.right, d.up} {
			err := s.measure(test, func(_ int, degrees []float64) {
				for _, angle := range degrees {
					if isKnown(angle) {
						sums[axis] += math.Cos(angle * (math.Pi / 180))
					}
				}
			})
			if err != nil {
				return err
			}
		}
		return nil
	})
	right, up := sums[0], sums[1]
	switch {
	case right == 0 && up == 0:
		return "", err
	case right >= math.Abs(up):
		return "right", err
	case -right >= math.Abs(up):
		return "left", err
	case up > 0:
		return "up", err
	}
	return "down", err
}
