package cache

import (
	"maps"
	"sync"
)

// memory is what this backend keeps between calls.
var memory = lru{entries: map[entryKey]*entry{}}

type lru struct {
	sync.Mutex // a handler's statement can call another handler
	entries    map[entryKey]*entry
	clock      int
}

type entryKey struct{ dataset, name string }

type entry struct {
	version  Version
	value    any
	bytes    int64
	lastUsed int
}

// Budget is the part of equivocal.memory that may be kept. The rest is for working and for the collector.
func (c *Cache) Budget() int64 { return c.Call.Memory / 4 * 3 }

// MakeRoom evicts values until so many more bytes fit, and reports whether they can at all.
func (c *Cache) MakeRoom(bytes int64) bool {
	if bytes > c.Budget() {
		return false
	}
	memory.Lock()
	defer memory.Unlock()
	memory.evict(c.Budget() - bytes)
	return true
}

// Forget frees the memory of a dataset that is gone.
func Forget(dataset string) {
	memory.Lock()
	defer memory.Unlock()
	maps.DeleteFunc(memory.entries, func(key entryKey, _ *entry) bool { return key.dataset == dataset })
}

// get also drops what it has of the dataset's other versions.
func (l *lru) get(key entryKey, version Version, budget int64) any {
	l.Lock()
	defer l.Unlock()
	maps.DeleteFunc(l.entries, func(other entryKey, e *entry) bool {
		return other.dataset == key.dataset && e.version != version
	})
	l.evict(budget)
	e := l.entries[key]
	if e == nil {
		return nil
	}
	l.clock++
	e.lastUsed = l.clock
	return e.value
}

func (l *lru) put(key entryKey, e *entry, budget int64) {
	l.Lock()
	defer l.Unlock()
	l.clock++
	e.lastUsed, l.entries[key] = l.clock, e
	l.evict(budget)
}

func (l *lru) remove(key entryKey) {
	l.Lock()
	defer l.Unlock()
	delete(l.entries, key)
}

func (l *lru) evict(budget int64) {
	var total int64
	for _, e := range l.entries {
		total += e.bytes
	}
	for total > budget {
		var oldest entryKey
		lastUsed := l.clock + 1
		for key, e := range l.entries {
			if e.lastUsed < lastUsed {
				oldest, lastUsed = key, e.lastUsed
			}
		}
		total -= l.entries[oldest].bytes
		delete(l.entries, oldest)
	}
}
