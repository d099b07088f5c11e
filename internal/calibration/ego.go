package calibration

import (
	"math"
	"slices"

	"equivocal/fault"
	"equivocal/tracks"
)

// The footprint of the vehicle that carries a camera, in metres: a mid-size estate car, as in KITTI.
const (
	EgoLength  = 4.8
	EgoBreadth = 1.8
)

// FootprintNumbers are the per-box numbers that give a footprint.
var FootprintNumbers = [...]string{tracks.GroundX, tracks.GroundY, tracks.Heading, tracks.Length, tracks.Breadth}

// Ride is Drive without poses. Positions stay relative to Ego, so they give distances but no motion.
func Ride(video *tracks.Video) {
	ego := &tracks.Object{ID: "ego"}
	for _, o := range video.Objects {
		if o.Number(tracks.GroundX) != nil {
			ego.Frames = append(ego.Frames, o.Frames...)
		}
	}
	slices.Sort(ego.Frames)
	ego.Frames = slices.Compact(ego.Frames)
	for range ego.Frames {
		Record(ego, Pose{}, EgoLength, EgoBreadth)
	}
	if len(ego.Frames) > 0 {
		video.Moving, video.Unposed, video.Ego = true, true, ego
	}
}

// Drive moves a video's objects from the frame of the vehicle that filmed them (X ahead of
// its centre, Y to its left) into the world, given that vehicle's pose in each frame from 0.
// The vehicle becomes the video's Ego.
func Drive(video *tracks.Video, poses []Pose) error {
	if span, ok := video.Span(); ok && int(span.Last) >= len(poses) {
		return fault.New(fault.BadValue, "video %q has boxes in frame %d but only %d poses", video.Name, span.Last, len(poses)).
			WithHint("give one pose for each frame, from frame 0")
	}
	for i := range video.Objects {
		o := &video.Objects[i]
		xs, ys, headings := o.Number(tracks.GroundX), o.Number(tracks.GroundY), o.Number(tracks.Heading)
		for j := range min(len(xs), len(ys)) {
			at := poses[o.Frames[j]].World(Point{xs[j], ys[j]})
			xs[j], ys[j] = Round(at.X), Round(at.Y)
		}
		for j := range headings {
			headings[j] = Round(Wrap(headings[j] + poses[o.Frames[j]].Heading))
		}
	}
	video.Moving, video.Ego = true, NewEgo(poses)
	TracePath(video)
	return nil
}

// NewEgo makes the track of the vehicle that carries a camera from its pose in each frame from 0.
func NewEgo(poses []Pose) *tracks.Object {
	ego := &tracks.Object{ID: "ego"}
	for frame, pose := range poses {
		ego.Frames = append(ego.Frames, int32(frame))
		Record(ego, pose, EgoLength, EgoBreadth)
	}
	return ego
}

// Record appends a footprint to an object that has no other numbers.
func Record(o *tracks.Object, pose Pose, length, breadth float64) {
	if o.Numbers == nil {
		for _, name := range FootprintNumbers {
			o.Numbers = append(o.Numbers, tracks.Numbers{Name: name})
		}
	}
	for i, value := range [...]float64{pose.X, pose.Y, Wrap(pose.Heading), length, breadth} {
		o.Numbers[i].Values = append(o.Numbers[i].Values, Round(value))
	}
}

// Poses returns an object's pose in each of its frames, or nil if it has no positions. Unknown headings are NaN.
func Poses(o *tracks.Object) []Pose {
	xs, ys, headings := o.Number(tracks.GroundX), o.Number(tracks.GroundY), o.Number(tracks.Heading)
	if xs == nil || ys == nil {
		return nil
	}
	poses := make([]Pose, len(xs))
	for i := range poses {
		poses[i] = Pose{Point{xs[i], ys[i]}, math.NaN()}
		if headings != nil {
			poses[i].Heading = headings[i]
		}
	}
	return poses
}

// Round keeps millimetres, or milliradians. A column of such numbers is stored in a quarter of the space.
func Round(value float64) float64 { return math.Round(value*1000) / 1000 }
