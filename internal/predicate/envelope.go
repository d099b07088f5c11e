package predicate

import (
	"encoding/binary"
	"math"
	"slices"

	"equivocal/internal/mask"
)

// A segment's envelope is the sheets that bound its measures, eight frames at a time, so that most tests need not be
// worked out. It is never stored in a table: it belongs to the build that made it.
//
// A sheet's rows have a byte for each block of frames. One in the world starts with the GroundSum of its site.
const (
	blockFrames    = 8 // so that a block is a byte of a mask
	groundSumBytes = 8
)

// strip is a sheet from one of its rows on.
type strip struct {
	bytes  []byte
	blocks int
}

func (s strip) from(row int) strip { return strip{s.bytes[row*s.blocks:], s.blocks} }

// word has a row's bytes for one word of a mask.
func (s strip) word(row, w int) uint64 { return binary.LittleEndian.Uint64(s.bytes[row*s.blocks+8*w:]) }

func (s *Stage) blocks() int { return mask.Width(s.Frames) * 64 / blockFrames }

// GroundSum is a checksum of the site's calibration, or 0.
func (s *Site) GroundSum() uint64 {
	if s.Ground == nil {
		return 0
	}
	const odd = 0x9e3779b97f4a7c15
	sum := uint64(s.offers())
	for _, entry := range s.Ground {
		sum = (sum ^ math.Float64bits(entry)) * odd
		sum ^= sum >> 32
	}
	return sum
}

// suits reports whether a sheet serves the stage's segment, and would be no larger than its boxes.
func (s *Stage) suits(sh *Sheet) bool {
	if sh == nil || sh.needs&^s.has != 0 || sh.forCrowds && s.Objects <= mask.PairObjects {
		return false
	}
	return sh.rowsFor(s.Objects) <= (s.BoxesBytes()-groundSumBytes)/s.blocks()
}

// Series visits a test's values for one or two objects, as Stage.Measure does.
type Series func(t *Test, objects []int, visit func(first int, values []float64)) error

// AppendSheet adds the stage's part of a sheet. It has none if that does not suit it, or if its values cannot be had.
func (s *Stage) AppendSheet(out []byte, sh *Sheet, series Series) []byte {
	if !s.suits(sh) {
		return out
	}
	s.work.Reset()
	whole := out
	if sh.InWorld {
		whole = binary.LittleEndian.AppendUint64(whole, s.groundSum())
	}
	start, size := len(whole), sh.rowsFor(s.Objects)*s.blocks()
	whole = slices.Grow(whole, size)[:start+size]
	clear(whole[start:])
	for a, b := range sh.places(s.Objects) {
		if !sh.paired {
			s.work.Reset()
		}
		if sh.fill(sh.of(strip{whole[start:], s.blocks()}, a, b), series, a, b) != nil {
			return out
		}
	}
	return whole
}

func (sh *Sheet) fill(rows strip, series Series, a, b int) error {
	for _, w := range sh.writers {
		err := series(w.test, []int{a, b}[:max(1, w.test.Objects)], func(frame int, values []float64) {
			for len(values) > 0 {
				n := min(blockFrames-frame%blockFrames, len(values))
				w.note(rows, frame, values[:n])
				frame, values = frame+n, values[n:]
			}
		})
		if err != nil {
			return err
		}
	}
	return nil
}

// find gives the rows of a sheet, or no bytes if the segment lacks it. Metres count only if they were measured on its
// site's ground.
func (s *Stage) find(sh *Sheet) strip {
	rows := s.rowsOf(sh)
	if len(rows) == 0 || sh.InWorld && binary.LittleEndian.Uint64(rows) != s.groundSum() {
		return strip{}
	}
	if sh.InWorld {
		rows = rows[groundSumBytes:]
	}
	return strip{rows, s.blocks()}
}

func (s *Stage) rowsOf(sh *Sheet) []byte {
	if sh == nil {
		return nil
	}
	return s.Sheet(sh.Key)
}

func (s *Stage) groundSum() uint64 {
	if s.summed != s.site {
		s.summed, s.sum = s.site, s.site.GroundSum()
	}
	return s.sum
}
