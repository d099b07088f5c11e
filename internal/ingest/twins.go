package ingest

import (
	"cmp"
	"math"
	"slices"
	"sort"
	"strings"

	"equivocal/tracks"
)

const (
	// Twins have this mean IoU in the frames that they share, of which there are at least twinFrames.
	twinIoU    = 0.8
	twinFrames = 3
	// A detector suppresses the second of two such boxes of one class, but an annotator may draw a close couple so.
	drawnTwinIoU = 0.9
	// mostCandidates bounds the tracks that a new one is compared with, or time would be quadratic.
	mostCandidates = 500
)

// likeness is what two tracks' boxes say of them.
type likeness int

const (
	unrelated likeness = iota // they are never seen together
	distinct
	sameObject
)

// mergeTwins makes one object of tracks that have the same boxes, or of which one goes on as the other in a new class.
func (b *builder) mergeTwins(all []track) []track {
	slices.SortStableFunc(all, func(x, y track) int { return cmp.Compare(x.first(), y.first()) })
	slack := int32(max(2, b.second()/2))
	leader := make([]int, len(all)) // the first track of each one's object
	members := map[int][]int{}      // by leader, where there are several
	var active []int
	for i := range all {
		t := &all[i]
		leader[i] = i
		active = slices.DeleteFunc(active, func(k int) bool { return all[k].last() < t.first()-slack })
		active = active[max(0, len(active)-mostCandidates):]
		start := b.rect(t.entries[0])
		twin := slices.IndexFunc(active, func(k int) bool {
			last := all[k].entries[all[k].latest(t.first())]
			return (b.rect(last).touches(start) || last.frame < t.first() && b.leadsTo(last, t.entries)) &&
				b.compareTracks(&all[k], t, slack) == sameObject
		})
		if twin >= 0 {
			first := leader[active[twin]]
			differs := func(k int) bool { return leader[k] == first && b.compareTracks(&all[k], t, slack) == distinct }
			if !slices.ContainsFunc(active, differs) {
				leader[i], members[first] = first, append(members[first], i)
			}
		}
		active = append(active, i)
	}
	for first, others := range members {
		b.merge(all, append([]int{first}, others...))
	}
	return slices.DeleteFunc(all, func(t track) bool { return t.entries == nil })
}

// latest returns the index of the last entry up to a frame, which is not before the first.
func (t *track) latest(frame int32) int {
	if i := int(frame - t.first()); i < len(t.entries) && t.entries[i].frame == frame {
		return i
	}
	return sort.Search(len(t.entries), func(i int) bool { return t.entries[i].frame > frame }) - 1
}

// merge gives the first of some tracks the best box of each frame, and empties the others.
func (b *builder) merge(all []track, members []int) {
	heir := &all[members[0]]
	entries := slices.Clone(heir.entries)
	for _, i := range members[1:] {
		entries, all[i].entries = append(entries, all[i].entries...), nil
		put(&b.collector.renames.heirs, all[i].id, heir.id)
	}
	b.sortByFrame(entries)
	heir.entries = slices.CompactFunc(entries, func(x, y entry) bool { return x.frame == y.frame })
	report := &b.collector.Report
	report.Change("ids merged into an earlier one, whose boxes they duplicate or go on from in another class",
		len(members)-1)
	report.Change("duplicate boxes of merged ids, of which the higher score was kept", len(entries)-len(heir.entries))
}

// meeting is what is seen where two tracks share frames, or take turns.
type meeting struct {
	shared, turns, misses int
	iou                   float64 // summed over the shared frames
}

// compareTracks judges a track and one that starts no earlier.
func (b *builder) compareTracks(early, late *track, slack int32) likeness {
	at := early.latest(late.first())
	m := b.meet(early.entries[at:], late.entries, slack)
	one, other := b.class(early.entries[at]), b.class(late.entries[0])
	reclassed := one != other && one != "" && other != ""
	leastIoU := twinIoU
	if !reclassed && math.IsNaN(b.numberNamed(late.entries[0], tracks.Score)) {
		leastIoU = drawnTwinIoU
	}
	alike := 10*m.misses <= m.shared+m.turns && m.iou >= leastIoU*float64(m.shared)
	switch {
	case !alike && m.shared > 0:
		return distinct
	case !alike || m.shared+m.turns == 0 || reclassed && isPerson(one) != isPerson(other):
		return unrelated
	case b.apartOnGround(early.entries[at], late.entries[0]):
		return distinct
	case m.shared >= twinFrames && (reclassed || !b.arePlaceholders(early, late)):
		return sameObject
	case reclassed && b.goesOn(early.entries[:at+1], late.entries):
		return sameObject
	}
	return unrelated
}

// meet compares the boxes of one frame, and those where one track takes over from the other within slack frames.
func (b *builder) meet(x, y []entry, slack int32) (m meeting) {
	most := min(len(x), len(y))
	for len(x) > 0 && len(y) > 0 && 5*m.misses <= most {
		if y[0].frame < x[0].frame {
			x, y = y, x
		}
		switch {
		case x[0].frame == y[0].frame:
			iou := b.rect(x[0]).iou(b.rect(y[0]))
			if m.shared, m.iou = m.shared+1, m.iou+iou; iou < 0.6 {
				m.misses++
			}
			y = y[1:]
		case y[0].frame-x[0].frame <= slack && (len(x) == 1 || x[1].frame > y[0].frame):
			if m.turns++; b.rect(x[0]).iou(b.rect(y[0])) < 0.5 && !b.leadsTo(x[0], y) {
				m.misses++
			}
		}
		x = x[1:]
	}
	return m
}

// leadsTo reports whether an earlier box is where some entries came from, at the speed with which they start.
func (b *builder) leadsTo(earlier entry, entries []entry) bool {
	if len(entries) < twinFrames {
		return false
	}
	first := entries[0]
	velocity := b.velocity(first, entries[min(len(entries), sideBoxes)-1])
	return b.carried(earlier, velocity, first.frame).coincides(b.rect(first))
}

// carried is where a box would be in another frame, at some velocity.
func (b *builder) carried(e entry, velocity vector, frame int32) rect {
	elapsed := float64(frame - e.frame)
	return b.rect(e).moved(velocity.x*elapsed, velocity.y*elapsed)
}

// goesOn tells a change of class from one object leaving where another comes in, and from a table of single boxes.
func (b *builder) goesOn(before, after []entry) bool {
	before, after = before[max(0, len(before)-sideBoxes):], after[:min(len(after), sideBoxes)]
	leaving, arriving := b.usualVelocity(before), b.usualVelocity(after)
	jitter := b.rect(after[0]).size() / 40
	turnsBack := leaving.dot(arriving) < 0 && min(leaving.length(), arriving.length()) > jitter
	return max(len(before), len(after)) >= twinFrames && !turnsBack && b.headsFor(before, after[0])
}

// headsFor reports whether some entries, carried on at their speed, come at least near a later box.
func (b *builder) headsFor(entries []entry, later entry) bool {
	const leastIoU = 0.25
	if len(entries) < twinFrames {
		return true
	}
	last := entries[len(entries)-1]
	reached := b.carried(last, b.velocity(entries[0], last), later.frame)
	return reached == b.rect(later) || reached.iou(b.rect(later)) >= leastIoU
}

// arePlaceholders recognizes tracks whose boxes are all one and the same, and so say nothing of where they are.
func (b *builder) arePlaceholders(x, y *track) bool {
	box := b.rect(x.entries[0])
	differs := func(e entry) bool { return b.rect(e) != box }
	return !slices.ContainsFunc(x.entries, differs) && !slices.ContainsFunc(y.entries, differs)
}

// isPerson keeps people apart from what they ride, sit in or carry.
func isPerson(class string) bool {
	return slices.Contains(riderClasses, class) || slices.Contains(otherPeople, class)
}

var otherPeople = strings.Fields("cyclist motorcyclist man woman child adult worker player goalkeeper referee")

// apartOnGround recognizes two objects of which one hides the other.
func (b *builder) apartOnGround(x, y entry) bool {
	const metres = 2
	offset := func(name string) float64 { return b.numberNamed(x, name) - b.numberNamed(y, name) }
	return x.frame == y.frame && math.Hypot(offset(tracks.GroundX), offset(tracks.GroundY)) > metres
}

func (b *builder) numberNamed(e entry, name string) float64 {
	if i := slices.Index(b.tags[e.tag].numbers, name); i >= 0 {
		return b.number(e, i)
	}
	return math.NaN()
}
