package tracks

import (
	"slices"
	"strings"
)

// A keypoint such as head is the per-box numbers head_x and head_y, in pixels, and perhaps head_score.
const (
	KeypointX     = "_x"
	KeypointY     = "_y"
	KeypointScore = "_score"
)

// vectorNames have an x and a y, but are no place in the picture.
var vectorNames = [...]string{
	"ground", "world", "global", "local", "map", "utm", "pitch", "court", "field", "bev",
	"v", "vel", "velocity", "speed", "acc", "accel", "acceleration",
	"size", "scale", "extent", "dim", "offset", "delta", "rot", "rotation", "dir", "direction", "std", "var", "sigma",
}

// MayBeKeypoint is false of names in lower case such as ground and mean_velocity, whose x and y mean something else.
func MayBeKeypoint(name string) bool {
	first, _, _ := strings.Cut(name, "_")
	last := name[strings.LastIndexByte(name, '_')+1:]
	return name != "" && !slices.Contains(vectorNames[:], first) && !slices.Contains(vectorNames[:], last)
}

// Keypoints returns the names of an object's keypoints.
func (o *Object) Keypoints() (names []string) {
	for _, column := range o.Numbers {
		name, isX := strings.CutSuffix(column.Name, KeypointX)
		if isX && MayBeKeypoint(name) && slices.ContainsFunc(o.Numbers, func(n Numbers) bool { return n.Name == name+KeypointY }) {
			names = append(names, name)
		}
	}
	return names
}
