// Package cache saves work on a version of a dataset: values in the backend's memory,
// and for all sessions, results in a table and the files of the shared copy.
package cache

import (
	"bytes"
	"encoding/gob"
	"fmt"

	"equivocal/pgext/internal/pgcall"
)

// Version stands for all of a dataset's data. None is ever used twice.
type Version = [16]byte

// Cache is one call's access to what is cached about one dataset.
type Cache struct {
	Call    *pgcall.Call
	Dataset string
	Version Version
	// RowVersion is datasets.version, under which results are filed. Version also covers any shards.
	RowVersion Version
	// Enabled says that the call sees exactly what the version stands for. Otherwise nothing is read or written.
	Enabled bool
}

// Key names a cached value of type T. Later calls share the value, so none may change it while it is in the cache.
type Key[T any] string

// For is the key of one of several such values.
func (k Key[T]) For(variant ...any) Key[T] { return Key[T](fmt.Sprintf("%s %#v", k, variant)) }

// Get looks in the backend's memory.
func (k Key[T]) Get(c *Cache) (value T, ok bool) {
	if c.Enabled {
		value, ok = memory.get(entryKey{c.Dataset, string(k)}, c.Version, c.Budget()).(T)
	}
	return value, ok
}

// Put keeps a value of about so many bytes in the backend's memory, if it fits.
func (k Key[T]) Put(c *Cache, value T, bytes int64) {
	if c.Enabled && bytes <= c.Budget() {
		memory.put(entryKey{c.Dataset, string(k)}, c.Version, &entry{value: value, bytes: bytes}, c.Budget())
	}
}

// Remove takes a value out of the backend's memory.
func (k Key[T]) Remove(c *Cache) {
	memory.Lock()
	defer memory.Unlock()
	memory.remove(entryKey{c.Dataset, string(k)})
}

// Load is Get, and on a miss computes the value and its size for Put.
func (k Key[T]) Load(c *Cache, compute func() (T, int64, error)) (T, error) {
	if value, ok := k.Get(c); ok {
		return value, nil
	}
	value, bytes, err := compute()
	if err != nil {
		return value, err
	}
	k.Put(c, value, bytes)
	return value, nil
}

// LoadShared is Load for a value that takes a pass over the dataset. It goes through the table
// too, so that a new session need not make that pass. An empty slice or map may come back as nil.
func (k Key[T]) LoadShared(c *Cache, compute func() (T, error)) (T, error) {
	const expansion = 4 // of short strings, from their encoding to memory
	return k.Load(c, func() (value T, size int64, err error) {
		encoded, ok := c.read(string(k))
		if ok && gob.NewDecoder(bytes.NewReader(encoded)).Decode(&value) == nil {
			return value, expansion * int64(len(encoded)), nil
		}
		value, err = compute()
		if err != nil {
			return value, 0, err
		}
		var buffer bytes.Buffer
		if err := gob.NewEncoder(&buffer).Encode(value); err != nil {
			return value, 0, err
		}
		c.write(string(k), buffer.Bytes())
		return value, expansion * int64(buffer.Len()), nil
	})
}
