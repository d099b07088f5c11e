package predicate

import (
	"equivocal/internal/calibration"
	"equivocal/internal/query"
)

var (
	polygonName = Text{Name: "zone", known: func(c *Catalog, _ []query.Value) []string { return c.Sites.Names(false) }}
	lineName    = Text{Name: "line", known: func(c *Catalog, _ []query.Value) []string { return c.Sites.Names(true) }}

	zoneOrLineName = Text{Name: "zone", known: func(c *Catalog, _ []query.Value) []string {
		return append(c.Sites.Names(false), c.Sites.Names(true)...)
	}}
)

func zonePredicates() []*Definition {
	return []*Definition{{
		Name: "Inside", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 1,
		Selectivity: 0.4, measure: inside,
		Doc: "a's anchor is in the zone", Reading: "{a} is in {1}",
	}, {
		Name: "Enters", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 4,
		Selectivity: 0.2, measure: passes, passage: entry,
		Doc: "a comes into the zone from outside", Reading: "{a} enters {1}",
	}, {
		Name: "Leaves", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above, Rarity: 4,
		Selectivity: 0.2, measure: passes, passage: exit,
		Doc: "a goes out of the zone", Reading: "{a} leaves {1}",
	}, {
		Name: "Traverses", Topic: Zones, Objects: 1, Texts: []Text{polygonName}, Comparison: Above,
		Selectivity: 0.2, measure: passes, passage: farExit,
		Doc: "a goes out of the zone, but not by the side that it was seen to enter by", Reading: "{a} leaves {1} by another side",
	}, {
		Name: "Crosses", Topic: Zones, Objects: 1, Comparison: Above, Rarity: 2, Selectivity: 0.2,
		measure: passes, passage: crossing,
		Texts:   []Text{lineName, {Name: "side", Optional: true, Choices: []string{"left", "right"}}},
		Doc:     "a goes across the line, to its 'left' or 'right' as seen from its first point",
		Reading: "{a} crosses {1} to {2} side",
	}}
}

// anchorY chooses the height of an anchor, for one box or for a column of them. Across, every anchor is at the centre.
func anchorY[Y float64 | *column](anchor Anchor, centre, bottom Y) Y {
	if anchor == Centre {
		return centre
	}
	return bottom
}

// ContainsBox reports whether a box's anchor is inside the polygon, as Inside does.
func (z *Zone) ContainsBox(x1, y1, x2, y2 float64) bool {
	return !z.Line && z.Contains(calibration.Point{X: (x1 + x2) / 2, Y: anchorY(z.Anchor, (y1+y2)/2, y2)})
}

// zone returns the test's zone or line, or nil where the video has none of the kind.
func (s *Stage) zone(t *Test) *Zone {
	zone := s.site.Zone(t.Texts[0])
	if zone == nil || zone.Line != (t.passage == crossing) {
		return nil
	}
	return zone
}

func inside(out []float64, a, _ rows, t *Test) {
	clear(out)
	if zone := a.stage.zone(t); zone != nil {
		zone.contains(out, a.of(centreX), a.of(anchorY(zone.Anchor, centreY, bottom)))
	}
}

// passageKind says which of an object's changes of side a predicate is true of.
type passageKind uint8

const (
	entry passageKind = iota + 1
	exit
	farExit
	crossing
)

// IsPassage reports whether the predicate is true where an object changes sides. That depends on
// where it came from, however long ago, so Stage.Mask needs the segment's Earlier or Carried.
func (d *Definition) IsPassage() bool { return d.passage != 0 }

// RecallsEntry reports whether it also depends on where the object came in, which only the segment's Earlier can tell.
func (d *Definition) RecallsEntry() bool { return d.passage == farExit }

// wants reports whether a passage test is true of a change to the inside or the right, or of one back.
func (t *Test) wants(inward bool) bool {
	if t.passage == crossing {
		return len(t.Texts) == 1 || inward == (t.Texts[1] == "right")
	}
	return inward == (t.passage == entry)
}

// Passages appends an object's passages in the segment, for a test that IsPassage. It goes on from
// the Progress that the object's earlier segments left, which is zero for its first, and updates that.
func (s *Stage) Passages(found []Passage, t *Test, object int, progress *Progress) ([]Passage, error) {
	if s.work.numbers.Len() > workspaceValues {
		s.work.Reset()
	}
	track, err := s.pointTrack(t, 0, object)
	if err != nil {
		return nil, err
	}
	return track.passages(found, t, progress), nil
}

// passes is the measure of the passages in a segment.
func passes(out []float64, a, _ rows, t *Test) {
	if a.passed != t { // a track is measured once for each of its runs
		a.passed, a.ownPassages = t, a.passages(a.ownPassages[:0], t, nil)
	}
	clear(out)
	first := int(a.frames()[a.from])
	for _, p := range PassagesIn(a.ownPassages, first, first+a.n-1) {
		out[p.Frame-first] = 1
	}
}
