package match

import "testing"

// ShortenLongMasks lets a short video reach what is there for long ones. The test must not be parallel.
func ShortenLongMasks(t *testing.T) {
	was := longWords
	longWords = 1
	t.Cleanup(func() { longWords = was })
}
