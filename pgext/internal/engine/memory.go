package engine

import (
	"maps"
	"sync"
)

// memory is what this backend keeps between calls, least recently used out first.
var memory = shelf{items: map[shelfKey]*shelfItem{}}

type shelf struct {
	sync.Mutex // a handler's statement can call another handler
	items      map[shelfKey]*shelfItem
	clock      int
}

type shelfKey struct{ dataset, what string }

type shelfItem struct {
	version [16]byte
	value   any
	bytes   int64
	used    int
}

// budget is the part of equivocal.memory that may be kept. The rest is for working and for the collector.
func (d *dataset) budget() int64 { return d.call.Memory / 4 * 3 }

// kept returns what was kept under a name for this version of the dataset.
func kept[T any](d *dataset, what string) (value T, ok bool) {
	if !d.shared {
		return value, false
	}
	memory.Lock()
	defer memory.Unlock()
	maps.DeleteFunc(memory.items, func(key shelfKey, item *shelfItem) bool {
		return key.dataset == d.name && item.version != d.version
	})
	memory.shrink(d.budget())
	if item := memory.items[shelfKey{d.name, what}]; item != nil {
		memory.clock++
		item.used = memory.clock
		value, ok = item.value.(T)
	}
	return value, ok
}

// keep saves a value for later calls, which share it and must not change it while another could read it.
func keep[T any](d *dataset, what string, value T, bytes int64) {
	if !d.shared || bytes > d.budget() {
		return
	}
	memory.Lock()
	defer memory.Unlock()
	memory.clock++
	memory.items[shelfKey{d.name, what}] = &shelfItem{d.version, value, bytes, memory.clock}
	memory.shrink(d.budget())
}

// makeRoom lets kept things go until so many more bytes fit, and reports whether they can at all.
func (d *dataset) makeRoom(bytes int64) bool {
	if bytes > d.budget() {
		return false
	}
	memory.Lock()
	defer memory.Unlock()
	memory.shrink(d.budget() - bytes)
	return true
}

func (s *shelf) shrink(limit int64) {
	var total int64
	for _, item := range s.items {
		total += item.bytes
	}
	for total > limit {
		var oldest shelfKey
		used := s.clock + 1
		for key, item := range s.items {
			if item.used < used {
				oldest, used = key, item.used
			}
		}
		total -= s.items[oldest].bytes
		delete(s.items, oldest)
	}
}

func (s *shelf) forget(dataset string) {
	s.Lock()
	defer s.Unlock()
	maps.DeleteFunc(s.items, func(key shelfKey, _ *shelfItem) bool { return key.dataset == dataset })
}

func (s *shelf) remove(dataset, what string) {
	s.Lock()
	defer s.Unlock()
	delete(s.items, shelfKey{dataset, what})
}
