package calibration

import (
	"math"
	"slices"
	"sort"

	"equivocal/tracks"
)

// Per-box numbers that place an object on the path that ego drives, earlier or later in the video.
// They are NaN where that path is unknown.
const (
	PathAhead   = "path_ahead"   // metres along the path from ego's centre to the object's; negative behind
	PathOffset  = "path_offset"  // metres to the left of the path
	PathHeading = "path_heading" // radians from the path's direction to the object's heading
)

// All in metres.
const (
	pathSpacing  = 0.5
	pathBehind   = 30.0 // a road that loops back is not searched beyond these two
	pathAhead    = 100.0
	pathExtended = 20.0 // straight on from each end, so that a queue ahead of a waiting ego is on its path
	longestStep  = 50.0 // between poses; a longer one is a jump of the positioning, and is not filled in
)

// station is a pose on the path and the distance driven to it.
type station struct {
	Pose
	driven float64
}

// TracePath gives every box of a video with an Ego its place on ego's path. That is done once, on the
// whole video, because the road beside an object may be driven many segments later.
func TracePath(video *tracks.Video) {
	if video.Ego == nil {
		return
	}
	poses := Poses(video.Ego)
	if len(poses) == 0 {
		return
	}
	path, driven := survey(poses)
	for i := range video.Objects {
		o := &video.Objects[i]
		places := Poses(o)
		if places == nil {
			continue
		}
		unknown := math.NaN()
		ahead, offset, heading := fillNumber(o, PathAhead, unknown), fillNumber(o, PathOffset, unknown), fillNumber(o, PathHeading, unknown)
		for j, place := range places {
			at, ok := slices.BinarySearch(video.Ego.Frames, o.Frames[j])
			if !ok {
				continue
			}
			if near, ok := nearestStation(path, driven[at], place.Point); ok {
				local := near.Local(place.Point)
				ahead[j], offset[j] = Round(near.driven+local.X-driven[at]), Round(local.Y)
				heading[j] = Round(Wrap(place.Heading - near.Heading))
			}
		}
	}
}

// survey returns evenly spaced stations along the poses, and the distance driven at each pose.
func survey(poses []Pose) (path []station, driven []float64) {
	straightOn := func(p Pose, metres float64) Pose { return Pose{p.World(Point{X: metres}), p.Heading} }
	path = []station{{straightOn(poses[0], -pathExtended), -pathExtended}}
	for _, pose := range append(slices.Clone(poses), straightOn(poses[len(poses)-1], pathExtended)) {
		last := path[len(path)-1]
		step := last.Distance(pose.Point)
		if step < pathSpacing { // the wander of a standing vehicle's position adds no distance
			driven = append(driven, last.driven+last.Local(pose.Point).X)
			continue
		}
		parts := 1.0
		if step < longestStep {
			parts = math.Floor(step / pathSpacing)
		}
		for part := 1.0; part <= parts; part++ {
			t := part / parts
			between := Point{last.X + t*(pose.X-last.X), last.Y + t*(pose.Y-last.Y)}
			path = append(path, station{Pose{between, last.Heading + t*Wrap(pose.Heading-last.Heading)}, last.driven + t*step})
		}
		driven = append(driven, last.driven+step)
	}
	return path, driven
}

// nearestStation reports false for a point beyond the ends of the stretch that is searched.
func nearestStation(path []station, driven float64, p Point) (station, bool) {
	first := sort.Search(len(path), func(i int) bool { return path[i].driven >= driven-pathBehind })
	best, least := -1, math.Inf(1)
	for i := first; i < len(path) && path[i].driven <= driven+pathAhead; i++ {
		if dx, dy := path[i].X-p.X, path[i].Y-p.Y; dx*dx+dy*dy < least {
			best, least = i, dx*dx+dy*dy
		}
	}
	if best <= first || best == len(path)-1 || path[best+1].driven > driven+pathAhead {
		return station{}, false
	}
	return path[best], true
}
