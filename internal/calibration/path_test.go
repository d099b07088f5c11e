package calibration_test

import (
	"math"
	"testing"

	"equivocal/internal/calibration"
	"equivocal/tracks"
)

// onCircle is the pose some metres along a left-hand bend, and some metres to the left of it.
func onCircle(along, left float64) calibration.Pose {
	const radius = 40
	sin, cos := math.Sincos(along / radius)
	return calibration.Pose{Point: calibration.Point{X: (radius - left) * sin, Y: radius - (radius-left)*cos}, Heading: along / radius}
}

func TestDriveFixesObjectsInTheWorldAndOnThePath(t *testing.T) {
	parked := onCircle(60, -3)
	var poses []calibration.Pose
	car := tracks.Object{ID: "parked"}
	for frame := range 400 { // nearly two laps, so the path passes the car twice
		ego := onCircle(1.2*float64(frame), 0)
		poses = append(poses, ego)
		if frame < 50 {
			car.Frames = append(car.Frames, int32(frame))
			calibration.Record(&car, calibration.Pose{Point: ego.Local(parked.Point), Heading: parked.Heading - ego.Heading}, 4, 2)
		}
	}
	video := &tracks.Video{Objects: []tracks.Object{car}}
	if err := calibration.Drive(video, poses[:20]); err == nil {
		t.Error("too few poses were accepted")
	}
	if err := calibration.Drive(video, poses); err != nil {
		t.Fatal(err)
	}
	o := &video.Objects[0]
	for i, pose := range calibration.Poses(o) {
		ahead, offset, heading := o.Number(calibration.PathAhead)[i], o.Number(calibration.PathOffset)[i], o.Number(calibration.PathHeading)[i]
		if !(pose.Distance(parked.Point) < 0.002 && math.Abs(ahead-60+1.2*float64(i)) < 0.05 && math.Abs(offset+3) < 0.02 && math.Abs(heading) < 0.01) {
			t.Fatalf("frame %d: at %v, %.2f m ahead, offset %.2f m, heading %.3f", i, pose, ahead, offset, heading)
		}
	}
}

func TestPathIsUnknownFarBeyondTheLastPose(t *testing.T) {
	car := tracks.Object{Frames: []int32{0, 1}}
	calibration.Record(&car, calibration.Pose{Point: calibration.Point{X: 12, Y: 1}}, 4, 2)
	calibration.Record(&car, calibration.Pose{Point: calibration.Point{X: 40, Y: 1}}, 4, 2)
	video := &tracks.Video{Objects: []tracks.Object{car}}
	if err := calibration.Drive(video, make([]calibration.Pose, 2)); err != nil {
		t.Fatal(err)
	}
	if offsets := video.Objects[0].Number(calibration.PathOffset); offsets[0] != 1 || !math.IsNaN(offsets[1]) {
		t.Errorf("offsets %v", offsets)
	}
}

func TestRescaleMakesParkedCarsStand(t *testing.T) {
	var poses []calibration.Pose
	video := &tracks.Video{Objects: make([]tracks.Object, 5)}
	for frame := range 30 {
		ego := onCircle(float64(frame), 0)
		poses = append(poses, calibration.Pose{Point: calibration.Point{X: 1.04 * ego.X, Y: 1.04 * ego.Y}, Heading: ego.Heading})
		for i, speed := range []float64{0, 0, 0.05, 0, 0.9} {
			o := &video.Objects[i]
			o.Frames = append(o.Frames, int32(frame))
			calibration.Record(o, calibration.Pose{Point: ego.Local(onCircle(30+6*float64(i)+speed*float64(frame), -3).Point)}, 4, 2)
		}
	}
	if few := (&tracks.Video{Objects: video.Objects[3:]}); calibration.Rescale(few, poses) != 1 {
		t.Error("one parked car was trusted")
	}
	if factor := calibration.Rescale(video, poses); math.Abs(factor*1.04-1) > 0.001 || poses[29].Distance(onCircle(29, 0).Point) > 0.01 {
		t.Errorf("factor %v, last pose %v", factor, poses[29])
	}
}
