package match

import (
	"math/bits"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/scene"
)

// ReadsNeighbours reports whether the query has a window or Traverses, for which a segment must be linked to its
// video's others.
func (b *Bound) ReadsNeighbours() bool {
	return b.windowed || slices.ContainsFunc(b.passages, func(n *node) bool { return n.test.RecallsEntry() })
}

// partial reports whether the source is one segment of a longer video, into which windows must look.
func (s *search) partial() bool {
	return s.source.alone && s.source.segments[0].Flags&(scene.CutBefore|scene.CutAfter) != 0
}

// surroundings returns a search of the segments that a comparison's windows reach, with the same objects chosen,
// and the frame there at which the source starts.
func (s *search) surroundings(n *node) (wide *search, shift int) {
	segment := s.source.segments[0]
	if s.wide == nil {
		s.wide = &search{}
	}
	wide, reach := s.wide, reachOf([]*node{n}, segment.FPS)
	wide.source.sites, wide.stop, wide.err = s.source.sites, s.stop, nil
	if !wide.source.surrounds(segment, reach) {
		around, err := neighbours(segment, reach)
		if err != nil {
			s.err = err
			return s, 0
		}
		wide.source.openVideo(around)
		wide.forgetMasks()
	} else if wide.memo.full() {
		wide.forgetMasks()
	}
	for names := n.names; names != 0; names &= names - 1 {
		at := bits.TrailingZeros32(uint32(names))
		if wide.chosen[at] = wide.source.objects; at != egoSlot {
			wide.chosen[at], _ = wide.source.number(segment.ID(s.chosen[at]))
		}
	}
	return wide, segment.Origin - wide.source.segments[0].Origin
}

// surrounds reports whether the source has a segment, and all of its video that lies within so many frames of it.
func (s *source) surrounds(segment *scene.Segment, reach int) bool {
	same := func(other *scene.Segment) bool { // a selection has copies
		return other.Earlier() == segment.Earlier() && other.Later() == segment.Later() && other.Origin == segment.Origin
	}
	if segment.Earlier() == nil && segment.Later() == nil || !slices.ContainsFunc(s.segments, same) {
		return false
	}
	first, last := s.segments[0], s.segments[len(s.segments)-1]
	return (first.Flags&scene.CutBefore == 0 || first.Origin <= segment.Origin-reach) &&
		(last.Flags&scene.CutAfter == 0 || last.Origin+last.Frames >= segment.Origin+segment.Frames+reach)
}

// neighbours lists the segments within reach of one, and some more that follow, since those are mostly asked next.
func neighbours(segment *scene.Segment, reach int) ([]*scene.Segment, error) {
	const spare = 8 // segments
	first := segment
	for first.Flags&scene.CutBefore != 0 && first.Origin > segment.Origin-reach {
		if first = first.Earlier(); first == nil {
			return nil, needsNeighbours()
		}
	}
	around, beyond := []*scene.Segment{first}, 0
	for last := first; last.Flags&scene.CutAfter != 0 && beyond <= spare; last = last.Later() {
		if last.Origin+last.Frames >= segment.Origin+segment.Frames+reach {
			beyond++
		}
		if last.Later() == nil {
			if beyond == 0 {
				return nil, needsNeighbours()
			}
			break
		}
		around = append(around, last.Later())
	}
	return around, nil
}

func needsNeighbours() error {
	return fault.New(fault.Unsupported, "a window reads beyond its segment, so one segment by itself cannot answer").
		WithHint("use %s", hint.Either("equivocal.find_segments, or the SQL that equivocal.query_sql gives",
			"equivocal find, or the SQL that equivocal sql gives"))
}
