package ingest

import (
	"cmp"
	"encoding/binary"
	"slices"
)

// piece is records of one video that came one after another. In shuffled rows, each has its own.
// It starts with the length of the video's name and then the name, so that byte order is that of compareNames.
type piece struct {
	key                       uint64 // eight of those bytes, while sorting
	start, end, count, source uint32
}

const pieceSize = 2 * 24 // with its place in the scratch list

func (p *piece) video(log []byte) []byte {
	return log[p.start+2:][:binary.BigEndian.Uint16(log[p.start:])]
}

// sortPieces sorts by video, given that the pieces' first bytes are the same. It keeps each video's pieces in order.
func sortPieces(pieces, scratch []piece, log []byte, same int) {
	var differing uint64
	for i := range pieces {
		p := &pieces[i]
		var next [8]byte
		copy(next[:], log[p.start:][same:2+len(p.video(log))])
		p.key = binary.BigEndian.Uint64(next[:])
		differing |= p.key ^ pieces[0].key
	}
	if len(pieces) < 256 {
		slices.SortStableFunc(pieces, func(a, b piece) int { return cmp.Compare(a.key, b.key) })
	} else {
		sortByKey(pieces, scratch[:len(pieces)], differing)
	}
	for len(pieces) > 0 {
		n := 1
		for n < len(pieces) && pieces[n].key == pieces[0].key {
			n++
		}
		if n > 1 && 2+len(pieces[0].video(log)) > same+8 {
			sortPieces(pieces[:n], scratch, log, same+8)
		}
		pieces = pieces[n:]
	}
}

// sortByKey is a radix sort on the bytes of the keys in which some differ.
func sortByKey(pieces, scratch []piece, differing uint64) {
	from, to := pieces, scratch
	for shift := 0; shift < 64; shift += 8 {
		if byte(differing>>shift) == 0 {
			continue
		}
		var places [256]int
		for i := range from {
			places[byte(from[i].key>>shift)]++
		}
		total := 0
		for digit, count := range places {
			places[digit], total = total, total+count
		}
		for i := range from {
			place := &places[byte(from[i].key>>shift)]
			to[*place] = from[i]
			*place++
		}
		from, to = to, from
	}
	copy(pieces, from)
}
