package formats

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/calibration"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// Columns of a KITTI tracking file that hold its 3-D box.
const (
	kittiBreadth  = 11
	kittiLength   = 12
	kittiX        = 13
	kittiZ        = 15
	kittiRotation = 16
)

// The numbers on a line of a poses file and of an oxts file, and where the latter has its yaw.
const (
	matrixWidth = 12
	oxtsWidth   = 30
	oxtsYaw     = 5
)

// kittiSolid reads a row's 3-D box, in the frame of the car that filmed it. 2-D trackers write -1 for its size.
func kittiSolid(row *bareRow) {
	length, breadth := row.float(kittiLength, "the length"), row.float(kittiBreadth, "the width")
	if length <= 0 || breadth <= 0 {
		return
	}
	pose := calibration.KITTIBox(row.float(kittiX, "x"), row.float(kittiZ, "z"), row.float(kittiRotation, "the rotation"))
	for i, value := range [...]float64{pose.X, pose.Y, pose.Heading, length, breadth} {
		row.box.Numbers = append(row.box.Numbers, ingest.Number{Name: calibration.FootprintNumbers[i], Value: calibration.Round(value)})
	}
}

// followEgo arranges for a KITTI video to get the car that filmed it.
func followEgo(ctx context.Context, f *file, video string) error {
	path, err := findPoses(f)
	if err != nil {
		return err
	}
	if path == "" {
		f.Report().Assume("without oxts or poses beside the labels' folder, or %s, "+
			"KITTI gives distances in metres but no motion", hint.Either("Poses", "--poses"))
		f.OnFinish(video, func(v *tracks.Video) error {
			calibration.Ride(v)
			return nil
		})
		return nil
	}
	f.Report().Assume("the camera's poses are in %s", filepath.Dir(path))
	f.OnFinish(video, func(v *tracks.Video) error {
		poses, estimated, err := readPoses(ctx, path)
		if err != nil {
			return err
		}
		if estimated && calibration.Rescale(v, poses) != 1 {
			f.Report().Change("videos whose estimated poses were scaled, by under 10%, so that parked cars stand still", 1)
		}
		return calibration.Drive(v, poses)
	})
	return nil
}

// findPoses prefers measured positions to estimated ones. It returns "" if there are neither.
func findPoses(f *file) (string, error) {
	folders := []string{f.options.Poses}
	if info, err := os.Stat(f.options.Poses); err == nil && !info.IsDir() {
		return f.options.Poses, nil
	} else if f.options.Poses == "" {
		parent := filepath.Dir(f.folder())
		folders = []string{filepath.Join(parent, "oxts"), filepath.Join(parent, "poses")}
	}
	for _, folder := range folders {
		for _, extension := range []string{".txt", ".txt.gz"} {
			path := filepath.Join(folder, stem(f.path)+extension)
			if _, err := os.Stat(path); err == nil {
				return path, nil
			}
		}
	}
	if f.options.Poses != "" {
		return "", fault.New(fault.BadValue, "there is no %s.txt in %s", stem(f.path), f.options.Poses)
	}
	return "", nil
}

// readPoses reads a line for each frame, in either format. Matrices are estimated from the pictures, and oxts is measured.
func readPoses(ctx context.Context, path string) (poses []calibration.Pose, estimated bool, err error) {
	text, err := ReadText(ctx, path, nil)
	if err != nil {
		return nil, false, err
	}
	var origin calibration.Place
	for line := range strings.Lines(strings.TrimSpace(string(text))) {
		var numbers []float64
		for cell := range strings.FieldsSeq(line) {
			if number, err := strconv.ParseFloat(cell, 64); err == nil && math.Abs(number) <= ingest.MaxCoordinate {
				numbers = append(numbers, number)
			}
		}
		switch len(numbers) {
		case matrixWidth:
			poses, estimated = append(poses, calibration.KITTIPose([matrixWidth]float64(numbers))), true
		case oxtsWidth:
			place := calibration.Place{Latitude: numbers[0], Longitude: numbers[1]}
			if poses == nil {
				origin = place
			}
			poses = append(poses, calibration.KITTIFix(place, origin, numbers[oxtsYaw]))
		default:
			return nil, false, fault.New(fault.Malformed, "%s, line %d: there are %d numbers", path, len(poses)+1, len(numbers)).
				WithHint("a line of poses has %d, and one of oxts has %d", matrixWidth, oxtsWidth)
		}
	}
	return poses, estimated, nil
}
