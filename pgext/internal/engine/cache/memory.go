package cache

import (
	"container/list"
	"sync"
)

// memory is what this backend keeps between calls.
var memory = lru{entries: map[entryKey]*entry{}, versions: map[string]Version{}}

type lru struct {
	sync.Mutex // a handler's statement can call another handler
	entries    map[entryKey]*entry
	versions   map[string]Version // of which each dataset's entries are
	order      list.List          // of keys, the least recently used first
	bytes      int64
}

type entryKey struct{ dataset, name string }

type entry struct {
	value any
	bytes int64
	place *list.Element
}

// Budget is the part of equivocal.memory that may be kept. The rest is for working and for the collector.
func (c *Cache) Budget() int64 { return c.Call.Memory / 4 * 3 }

// Forget frees the memory of a dataset that is gone.
func Forget(dataset string) {
	memory.Lock()
	defer memory.Unlock()
	memory.removeIf(func(key entryKey) bool { return key.dataset == dataset })
	delete(memory.versions, dataset)
}

func (l *lru) get(key entryKey, version Version, budget int64) any {
	l.Lock()
	defer l.Unlock()
	l.turnTo(key.dataset, version)
	l.evict(budget)
	e := l.entries[key]
	if e == nil {
		return nil
	}
	l.order.MoveToBack(e.place)
	return e.value
}

func (l *lru) put(key entryKey, version Version, e *entry, budget int64) {
	l.Lock()
	defer l.Unlock()
	l.turnTo(key.dataset, version)
	l.remove(key)
	e.place, l.entries[key] = l.order.PushBack(key), e
	l.bytes += e.bytes
	l.evict(budget)
}

// turnTo drops what there is of a dataset's other versions.
func (l *lru) turnTo(dataset string, version Version) {
	if l.versions[dataset] != version {
		l.removeIf(func(key entryKey) bool { return key.dataset == dataset })
		l.versions[dataset] = version
	}
}

func (l *lru) removeIf(unwanted func(entryKey) bool) {
	for key := range l.entries {
		if unwanted(key) {
			l.remove(key)
		}
	}
}

func (l *lru) remove(key entryKey) {
	if e := l.entries[key]; e != nil {
		l.bytes -= e.bytes
		l.order.Remove(e.place)
		delete(l.entries, key)
	}
}

func (l *lru) evict(budget int64) {
	for l.bytes > budget {
		l.remove(l.order.Front().Value.(entryKey))
	}
}
