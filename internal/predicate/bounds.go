package predicate

import (
	"math"
	"slices"

	"equivocal/internal/mask"
	"equivocal/internal/scene"
	"equivocal/internal/simd"
)

// bounds is what envelopes tell of a test, in the picture or in the world.
type bounds struct {
	own *Sheet // the range of its values
	// split divides that range in two. The test may hold in a block that reaches its own side, and surely does in
	// one that does not reach the other.
	split   simd.Split
	implied []implied // which serve where that is missing
}

// Envelop lets the test use envelopes, once OrUnknown is set, and reports whether any can bound it.
// It is told whether the test is asked of a pair, and not of one object or two of its parts.
func (t *Test) Envelop(paired bool) bool {
	if t.PerVideo() {
		pictured := t.inPicture.Envelop(paired)
		return t.inWorld.Envelop(paired) || pictured
	}
	if !t.hasRange() || t.Keypoints != nil && t.OrUnknown {
		return false
	}
	if t.frame != InWorld {
		t.bounds[0] = t.boundsIn(false, paired)
	}
	if t.frame != InPicture {
		t.bounds[1] = t.boundsIn(true, paired)
	}
	return true
}

// Reaching returns the test with its threshold moved to a value, for RuleOut alone. It is nil if nothing can bound that.
func (t *Test) Reaching(value float64, paired bool) *Test {
	moved := *t
	if moved.limit, moved.distance = t.sign*value, false; t.PerVideo() || !moved.Envelop(paired) {
		return nil
	}
	return &moved
}

// hasRange reports whether a sheet may hold the test's values. Passages depend on earlier segments, ego has no rows,
// and the angle of a conflict is too dear to work out for every pair.
func (t *Test) hasRange() bool {
	return t.Measured() && !t.IsPassage() && t.Needs&EgoVehicle == 0 && t.of != conflictAngleMeasure
}

// splitAt is between the nearest values for which the test can hold and can fail.
func (t *Test) splitAt(holds, fails float64) simd.Split {
	if t.sign > 0 {
		return simd.Split{OwnRow: lowRow, Own: uint64(^rank(holds)) * simd.EachByte, Other: uint64(rank(fails)) * simd.EachByte}
	}
	return simd.Split{OwnRow: highRow, Own: uint64(rank(holds)) * simd.EachByte, Other: uint64(^rank(fails)) * simd.EachByte}
}

func (t *Test) ownSplit() simd.Split {
	return t.splitAt(t.sign*math.Nextafter(t.limit, math.Inf(-1)), t.sign*t.limit)
}

func (t *Test) boundsIn(inWorld, paired bool) *bounds {
	measured := *t
	if !inWorld { // a sheet of the picture has no stamp, so it must be the same on a calibrated site
		measured.frame = InPicture
	}
	b := &bounds{own: rangeSheet(&measured, inWorld, paired), split: t.ownSplit()}
	if paired && !t.OrUnknown && t.Keypoints == nil {
		b.implied = t.impliedIn(inWorld)
	}
	return b
}

var unbounded bounds

// boundsFor returns those of a test on the stage's video. There are none if it is to be refused there.
func (s *Stage) boundsFor(t *Test) *bounds {
	t = t.For(s.has)
	b := t.bounds[int(flag(t.frame != InPicture && !t.Pictured(s.has)))]
	if b == nil || t.Missing(s.has) != 0 || t.forTraffic && s.has&OwnScale != 0 {
		return &unbounded
	}
	return b
}

// AddSheets adds to a list those by which the stage's segment would bound a test.
func (s *Stage) AddSheets(all []*Sheet, t *Test) []*Sheet {
	add := func(sh *Sheet) bool {
		suits := s.suits(sh)
		if suits && !slices.ContainsFunc(all, func(other *Sheet) bool { return other.Key == sh.Key }) {
			all = append(all, sh)
		}
		return suits
	}
	if b := s.boundsFor(t); !add(b.own) {
		for _, i := range b.implied {
			add(i.Sheet)
		}
	}
	return all
}

// Bounded reports whether the stage's envelope may tell anything of a test, and asks the processor for that part.
func (s *Stage) Bounded(t *Test) (bounded bool) {
	prefetch := func(sh *Sheet) bool {
		rows := s.rowsOf(sh)
		scene.Prefetch(rows)
		return len(rows) > 0
	}
	b := s.boundsFor(t)
	if prefetch(b.own) {
		return true
	}
	for _, i := range b.implied {
		bounded = prefetch(i.Sheet) || bounded
	}
	return bounded
}

// RuleOut removes frames in which the segment's stored masks or its envelope show that a test is false, and reports
// whether it is sure to hold in the rest. The second object is the first again for a test of one.
func (s *Stage) RuleOut(frames mask.Mask, t *Test, a, b int) (sure bool) {
	if t = t.For(s.has); t.distance && t.Needs&^s.has == 0 {
		t.ruleOutByTables(frames, s.Segment, a, b)
	}
	if !s.HasSheets() {
		return false
	}
	bounds := s.boundsFor(t)
	if all := s.find(bounds.own); all.bytes != nil {
		rows, unsure := bounds.own.of(all, a, b), uint64(0)
		for w := range frames.Words {
			may, must := bounds.split.Word(rows.bytes, rows.blocks/8, frames.Lo+w)
			frames.Words[w] &= may
			unsure |= frames.Words[w] &^ must
		}
		return unsure == 0
	}
	for _, i := range bounds.implied {
		if all := s.find(i.Sheet); all.bytes != nil {
			if i.keep(frames, i.of(all, a, b), i.of(all, b, a)); frames.Empty() {
				return true
			}
		}
	}
	return frames.Empty()
}

// Bracket writes the frames in which a test may hold, and those in which it must, in a segment of few objects.
// The mask of the objects (a, b) is number 8a+b, and that of a alone 8a. It returns the pairs that have any such frames,
// and false if the envelope lacks the test's measure.
func (s *Stage) Bracket(t *Test, may, must []uint64) (everMay, everMust mask.Pairs, ok bool) {
	b := s.boundsFor(t)
	rows := s.find(b.own)
	if rows.bytes == nil {
		return 0, 0, false
	}
	places, seconds := objectPlaces, mask.Pairs(0xff)
	if b.own.ordered {
		places, seconds = orderedPlaces, 1
	} else if b.own.paired {
		places, seconds = pairPlaces, 1
	}
	anyMay, anyMust := b.split.Bracket(may, must, rows.bytes, rows.blocks/8, places[:b.own.rowsFor(s.Objects)/b.own.rows])
	return mask.Pairs(anyMay) * seconds, mask.Pairs(anyMust) * seconds, true
}

var (
	objectPlaces  = placesIn(Sheet{}, func(a, _ uint8) [2]uint8 { return [2]uint8{8 * a, 8 * a} })
	pairPlaces    = placesIn(Sheet{paired: true}, func(a, b uint8) [2]uint8 { return [2]uint8{8*a + b, 8*b + a} })
	orderedPlaces = placesIn(Sheet{paired: true, ordered: true}, func(a, b uint8) [2]uint8 { return [2]uint8{8*a + b, 8*a + b} })
)

// placesIn lists the masks that each group of a sheet's rows stands for.
func placesIn(sh Sheet, masks func(a, b uint8) [2]uint8) (all [][2]uint8) {
	for a, b := range sh.places(mask.PairObjects) {
		all = append(all, masks(uint8(a), uint8(b)))
	}
	return all
}
