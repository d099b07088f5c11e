package predicate

import (
	"strings"
	"sync"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

// usualSizes has the length and breadth, in metres, of road users by their class.
var usualSizes = sync.OnceValue(func() map[scene.Name][2]float64 {
	sizes := map[scene.Name][2]float64{}
	for classes, size := range map[string][2]float64{
		"car vehicle taxi": {4.4, 1.8}, "van": {5.2, 2}, "truck lorry": {8, 2.5}, "bus": {12, 2.5},
		"motorcycle motorbike motorcyclist": {2.1, 0.8}, "bicycle bike cyclist": {1.8, 0.6},
		"person pedestrian": {0.6, 0.6},
	} {
		for _, class := range strings.Fields(classes) {
			sizes[scene.AttributeName(tracks.Class, class)] = size
		}
	}
	return sizes
})

var classKey = sync.OnceValue(func() uint64 { return scene.AttributeName(tracks.Class, "").Key })

// usualSize is that of the object's class, or zero.
func (t *track) usualSize() [2]float64 {
	classes := t.stage.Values(classKey())
	for i := range classes {
		if size, known := usualSizes()[classes[i].Name]; known && t.stage.HasSubject(&classes[i], t.object) {
			return size
		}
	}
	return [2]float64{}
}
