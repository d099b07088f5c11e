package calibration

import "math"

// KITTI's reference camera has x to the right, y down and z ahead. On its car the camera is on the
// centre line, a little behind the middle, and the GPS unit is over the rear axle, to the left.
var (
	kittiCamera = Point{X: -0.3}
	kittiGPS    = Point{X: -1.38, Y: 0.32}
)

// KITTIBox gives the pose of a labelled 3-D box in the frame of the car that filmed it.
func KITTIBox(x, z, rotationY float64) Pose {
	// A box with no rotation faces along the camera's x axis, and rotation is clockwise seen from above.
	return Pose{Point{kittiCamera.X + z, kittiCamera.Y - x}, Wrap(-rotationY - math.Pi/2)}
}

// KITTIPose gives the car's pose from a line of a poses file: the 3 by 4 matrix, row by row,
// that takes this frame's camera coordinates to the first frame's.
func KITTIPose(m [12]float64) Pose {
	camera := Pose{Point{m[11], -m[3]}, math.Atan2(-m[2], m[10])}
	return carrier(camera, kittiCamera)
}

// KITTIFix gives the car's pose from a line of an oxts file, whose yaw is counter-clockwise from east.
func KITTIFix(place, origin Place, yaw float64) Pose {
	return carrier(Pose{place.From(origin), yaw}, kittiGPS)
}

// carrier is the pose of a vehicle, given that of a sensor mounted on it.
func carrier(sensor Pose, mount Point) Pose {
	return Pose{sensor.World(Point{-mount.X, -mount.Y}), sensor.Heading}
}
