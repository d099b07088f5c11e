package integration

import (
	"fmt"
	"math"
	"math/cmplx"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// A drive round a bend to the left, written in KITTI's layout without the product's help.
// Places are east + north i, in metres.

const (
	bendRadius  = 80.0
	driveSpeed  = 8.0
	driveFrames = 80 // at 10 a second
)

// onBend is the place at some metres along the road and to the left of ego's line, and the road's direction there.
func onBend(along, left float64) (place, direction complex128) {
	direction = cmplx.Rect(1, along/bendRadius)
	return 1i*bendRadius + direction*complex(0, left-bendRadius), direction
}

// roadUser starts somewhere on the bend. If it has a time to cut in, it then takes 2 s to reach ego's line.
type roadUser struct {
	class                     string
	along, left, speed, cutIn float64
	length, breadth           float64
}

var roadUsers = []roadUser{
	{"Car", 15, 3.5, 9, 1, 4.2, 1.8}, {"Van", 28, -3.5, 9, 4, 5, 2},
	{"Car", 45, 0, 8, 0, 4.2, 1.8},     // stays in ego's lane, which the bend takes to one side
	{"Car", 110, 3.5, -8, 0, 4.2, 1.8}, // oncoming, and so straight ahead for a moment
	{"Car", 40, -7, 0, 0, 4.2, 1.8}, {"Tram", 55, -7, 0, 0, 12, 2.4}, {"Truck", 70, -7, 0, 0, 8, 2.5},
	{"Cyclist", 30, -2.1, 4, 0, 1.8, 0.6},
}

// generatedDrive writes the labels, the camera's poses with distances a little too long, and perhaps the GPS's fixes.
func generatedDrive(t *testing.T, withFixes bool) string {
	const (
		poseError       = 1.05
		gpsFromCamera   = -1.08 + 0.32i // ahead and to the left
		metresPerDegree = 111_319.5     // at the equator
	)
	var labels, poses, fixes strings.Builder
	for frame := range driveFrames {
		seconds := float64(frame) / 10
		camera, facing := onBend(driveSpeed*seconds, 0)
		fmt.Fprintf(&poses, "%f 0 %f %f 0 1 0 0 %f 0 %f %f\n",
			real(facing), -imag(facing), -imag(camera)*poseError, imag(facing), real(facing), real(camera)*poseError)
		gps := (camera + facing*gpsFromCamera) / metresPerDegree
		fmt.Fprintf(&fixes, "%.12f %.12f 0 0 0 %f%s\n",
			imag(gps), real(gps), cmplx.Phase(facing), strings.Repeat(" 0", 24))
		for id, u := range roadUsers {
			if u.cutIn > 0 {
				u.left *= 1 - min(max(seconds-u.cutIn, 0)/2, 1)
			}
			place, direction := onBend(u.along+u.speed*seconds, u.left)
			seen, turned := (place-camera)/facing, direction/facing*complex(math.Copysign(1, u.speed), 0)
			x, z := -imag(seen), real(seen)
			if z < 3 || z > 70 {
				continue
			}
			column, size := 620+700*x/z, 1200/z
			fmt.Fprintf(&labels, "%d %d %s 0 0 0 %.2f 180 %.2f %.2f 1.5 %g %g %.3f 1.6 %.3f %.4f\n", frame, id, u.class,
				column-size/2, column+size/2, 180+size, u.breadth, u.length, x, z, cmplx.Phase(-1i/turned))
		}
	}
	folder := t.TempDir()
	files := map[string]string{"label_02": labels.String(), "poses": poses.String()}
	if withFixes {
		files["oxts"] = fixes.String()
	}
	for name, content := range files {
		if err := os.Mkdir(filepath.Join(folder, name), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name, "0000.txt"), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return folder
}

func TestAGeneratedDriveInMetres(t *testing.T) {
	t.Parallel()
	for name, withFixes := range map[string]bool{"measured": true, "estimated": false} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			folder := generatedDrive(t, withFixes)
			checkKITTI(t, folder)

			db := pgtest.NewDatabase(t)
			db.CLI("import", "d", folder).OK()
			// Poses that were left 5% too long would give ego 8.4 m/s, and the parked vehicles 0.4.
			for query, want := range map[string]string{
				"Duration((Moving(ego, 7.9m/s), Stopped(ego, 8.1m/s), Cyclist(a)), 2s)": "7",
				"Duration(Stopped(a, 0.1m/s), 2s)":                                      "4 5 6",
			} {
				found := pgtest.Column[string](db,
					"select distinct objects ->> 'a' from equivocal.find('d', $1) order by 1", query)
				if got := strings.Join(found, " "); got != want {
					t.Errorf("%s holds of %q, want %q", query, got, want)
				}
			}
		})
	}
}
