package predicate

import (
	"encoding/binary"
	"slices"

	"equivocal/internal/mask"
)

// A segment's envelope is the sheets that bound its measures, eight frames at a time, so that most tests need not be
// worked out. It is never stored in a table: it belongs to the build that made it.
//
// A sheet's rows have a byte for each block of frames. If it reads the site, its Stamp comes before them.
const (
	blockFrames = 8 // so that a block is a byte of a mask
	stampBytes  = 8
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

// suits reports whether a sheet serves the stage's segment, and would be no larger than its boxes.
func (s *Stage) suits(sh *Sheet) bool {
	if sh == nil || sh.needs&^s.has != 0 || sh.forCrowds && s.Objects <= mask.PairObjects {
		return false
	}
	return sh.rowsFor(s.Objects) <= (s.BoxesBytes()-stampBytes)/s.blocks()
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
	if sh.ReadsSite() {
		whole = binary.LittleEndian.AppendUint64(whole, s.stamp(sh))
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

// find gives the rows of a sheet, or no bytes if the segment lacks it. They count only if they were made on a site
// like its own.
func (s *Stage) find(sh *Sheet) strip {
	rows := s.rowsOf(sh)
	if len(rows) == 0 || sh.ReadsSite() && binary.LittleEndian.Uint64(rows) != s.stamp(sh) {
		return strip{}
	}
	if sh.ReadsSite() {
		rows = rows[stampBytes:]
	}
	return strip{rows, s.blocks()}
}

func (s *Stage) rowsOf(sh *Sheet) []byte {
	if sh == nil {
		return nil
	}
	return s.Sheet(sh.Key)
}

// stamp keeps the last few, since a query's sheets take turns.
func (s *Stage) stamp(sh *Sheet) uint64 {
	for _, last := range s.stamps {
		if last.sheet == sh && last.site == s.site {
			return last.stamp
		}
	}
	copy(s.stamps[1:], s.stamps[:])
	s.stamps[0] = stamped{sh, s.site, sh.Stamp(s.site)}
	return s.stamps[0].stamp
}

type stamped struct {
	sheet *Sheet
	site  *Site
	stamp uint64
}
