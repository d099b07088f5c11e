package gauge_test

import (
	"testing"

	"equivocal/internal/gauge"
	"equivocal/internal/streetsim"
)

func BenchmarkTrackRows(b *testing.B) {
	site, zones := street()
	g := open(b, streetsim.Generate(streetsim.Options{Seconds: 600}, 0), "5s", site)
	for b.Loop() {
		must(g.TrackRows(gauge.TrackOptions{Zones: zones, SpeedUnit: "m/s"}))
	}
}
