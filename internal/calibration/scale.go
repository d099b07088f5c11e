package calibration

import (
	"math"
	"slices"

	"equivocal/tracks"
)

// Rescale corrects, in place, the scale of poses that were estimated from the pictures. That is often
// a few percent out, which makes every parked car creep. The video's objects, still in the frame of
// the vehicle, are the ruler: those that nearly stand still are taken to do so.
//
// It returns the factor, which is 1 when too few objects stand to tell.
func Rescale(video *tracks.Video, poses []Pose) float64 {
	const (
		shortestDrive = 5.0 // metres that the vehicle must cover while it sees an object
		largestError  = 0.1 // an object that seems to cover more than this share of them does move
		fewestObjects = 3
	)
	var excess []float64
	for i := range video.Objects {
		o := &video.Objects[i]
		seen := Poses(o)
		if seen == nil || int(o.Frames[len(seen)-1]) >= len(poses) {
			continue
		}
		from, to := poses[o.Frames[0]], poses[o.Frames[len(seen)-1]]
		crept, driven := to.World(seen[len(seen)-1].Point).Minus(from.World(seen[0].Point)), to.Minus(from.Point)
		if distance := to.Distance(from.Point); distance >= shortestDrive && math.Hypot(crept.X, crept.Y) < largestError*distance {
			excess = append(excess, crept.Dot(driven)/driven.Dot(driven))
		}
	}
	if len(excess) < fewestObjects {
		return 1
	}
	slices.Sort(excess)
	factor := 1 - excess[len(excess)/2]
	for i := range poses {
		poses[i].X, poses[i].Y = factor*poses[i].X, factor*poses[i].Y
	}
	return factor
}
