package cache

import (
	"bytes"
	"errors"
	"testing"

	"equivocal/pgext/internal/pgcall"
)

const number Key[int] = "number"

// newCache has a budget of 300 bytes.
func newCache(t *testing.T) *Cache {
	t.Cleanup(func() { Forget(t.Name()) })
	return &Cache{Call: &pgcall.Call{Settings: pgcall.Settings{Memory: 400}}, Dataset: t.Name(), Enabled: true}
}

func has(c *Cache, key Key[int]) bool {
	_, ok := key.Get(c)
	return ok
}

func TestTheLeastRecentlyUsedValueGoesFirst(t *testing.T) {
	c := newCache(t)
	for i := range 3 {
		number.For(i).Put(c, i, 100)
	}
	number.For(0).Get(c)
	number.For(3).Put(c, 3, 100)
	number.For(4).Put(c, 4, 301)
	for i, want := range []bool{true, false, true, true, false} {
		if has(c, number.For(i)) != want {
			t.Errorf("value %d is kept: %v", i, !want)
		}
	}
}

func TestAValueServesOnlyItsVersion(t *testing.T) {
	c := newCache(t)
	number.Put(c, 1, 0)
	later := *c
	later.Version[0]++
	if has(&later, number) || has(c, number) {
		t.Error("a value outlived its version")
	}
}

func TestADisabledCacheIsNeitherReadNorWritten(t *testing.T) {
	c := newCache(t)
	disabled := *c
	disabled.Enabled = false
	number.For("theirs").Put(c, 1, 0)
	number.For("ours").Put(&disabled, 2, 0)
	if has(&disabled, number.For("theirs")) || has(c, number.For("ours")) {
		t.Error("a call that does not see the whole version shared a value")
	}
}

func TestLoadComputesOnceAndKeepsNoFailure(t *testing.T) {
	c, calls := newCache(t), 0
	compute := func() (int, int64, error) {
		if calls++; calls == 1 {
			return 0, 0, errors.ErrUnsupported
		}
		return calls, 0, nil
	}
	if _, err := number.Load(c, compute); !errors.Is(err, errors.ErrUnsupported) {
		t.Fatalf("the first load gave %v", err)
	}
	for range 2 {
		if got, err := number.Load(c, compute); got != 2 || err != nil {
			t.Errorf("got %d, %v", got, err)
		}
	}
}

func TestVariantsNeverShareAKey(t *testing.T) {
	if number.For("a b", "c") == number.For("a", "b c") {
		t.Error("two variants have one key")
	}
}

func TestAnotherBuildSharesNoResult(t *testing.T) {
	c := newCache(t)
	before := c.digest("find")
	defer func(was string) { build = was }(build)
	if build += "1"; bytes.Equal(c.digest("find"), before) {
		t.Error("the key does not depend on the build")
	}
}
