package match

import "testing"

// ShortenLongMasks lets a short video reach what is there for long ones. The test must not be parallel.
func ShortenLongMasks(t *testing.T) {
	words, frames, gap := longWords, seriesFrames, seriesGap
	longWords, seriesFrames, seriesGap = 1, 40, 4
	t.Cleanup(func() { longWords, seriesFrames, seriesGap = words, frames, gap })
}
