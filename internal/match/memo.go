package match

import (
	"math/bits"

	"equivocal/internal/mask"
)

// Bounds on the memo. Small, it stays in the processor's cache, and a search in order of time looks back little.
const (
	memoMasks = 1 << 16
	memoWords = 1 << 21
)

// memo keeps the masks of tests, which a search asks for again under other assignments and in other steps.
// It is a hash table of its own, because a map took a quarter of the time of a search in a long video.
type memo struct {
	entries []memoEntry
	index   []int32 // by hash, with linear probing: 1 + an entry's place, or 0. It is at most half full.
	space   mask.Arena
}

type memoKey struct {
	test    int32
	objects [3]int32
}

// fitKey reports whether a key has room for their objects.
func (s slotSet) fitKey() bool { return bits.OnesCount32(uint32(s)) <= len(memoKey{}.objects) }

type memoEntry struct {
	key    memoKey
	slot   int
	frames mask.Mask
}

// slot is where a key is in the index, or would go.
func (m *memo) slot(key memoKey) int {
	const odd = 0x9e3779b97f4a7c15
	hash := uint64(key.test)
	for _, object := range key.objects {
		hash = (hash + uint64(object)) * odd
	}
	for slot := int(hash >> 40); ; slot++ {
		if slot &= len(m.index) - 1; m.index[slot] == 0 || m.entries[m.index[slot]-1].key == key {
			return slot
		}
	}
}

func (m *memo) find(key memoKey) (mask.Mask, bool) {
	if len(m.entries) > 0 {
		if at := m.index[m.slot(key)]; at != 0 {
			return m.entries[at-1].frames, true
		}
	}
	return mask.Mask{}, false
}

// keep takes a key that find does not have.
func (m *memo) keep(key memoKey, frames mask.Mask) {
	if m.full() {
		return
	}
	if 2*len(m.entries) >= len(m.index) {
		m.index = make([]int32, max(256, 4*len(m.index)))
		for i := range m.entries {
			m.list(i)
		}
	}
	m.entries = append(m.entries, memoEntry{key: key, frames: frames.Clone(&m.space)})
	m.list(len(m.entries) - 1)
}

func (m *memo) list(place int) {
	e := &m.entries[place]
	e.slot = m.slot(e.key)
	m.index[e.slot] = int32(place + 1)
}

func (m *memo) full() bool { return len(m.entries) >= memoMasks || m.space.Len() >= memoWords }

func (m *memo) reset() {
	for i := range m.entries {
		m.index[m.entries[i].slot] = 0
	}
	m.entries = m.entries[:0]
	m.space.Reset()
}
