package integration

import (
	"image/png"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"equivocal/integration/pgtest"
)

// amberIn finds the mean place of the first variable's colour in a clip's picture, as shares of its sides.
func amberIn(t *testing.T, clip, picture string) (across, down float64) {
	t.Helper()
	extract := exec.CommandContext(t.Context(), "ffmpeg", "-v", "error", "-i", clip,
		"-vf", "select='eq(n,"+picture+")'", "-frames:v", "1", "-c:v", "png", "-f", "image2pipe", "-")
	still, err := png.Decode(strings.NewReader(pgtest.Run(t, extract).OK()))
	if err != nil {
		t.Fatal(err)
	}
	size, count := still.Bounds().Size(), 0.0
	for y := range size.Y {
		for x := range size.X {
			if red, _, blue, _ := still.At(x, y).RGBA(); red > blue+0x9000 {
				across, down, count = across+float64(x), down+float64(y), count+1
			}
		}
	}
	return across / count / float64(size.X), down / count / float64(size.Y)
}

func TestClipsDrawTheTracksWhereThereIsNoFootage(t *testing.T) {
	t.Parallel()
	db, folder := pgtest.NewDatabase(t), t.TempDir()
	importVideos(t, db, "d", "1s", passingVideo("v", 40, 25))
	db.CLI("clips", "d", carPasses, folder, "--pad", "1f").OK()
	clip := filepath.Join(folder, "001_v_24-25.mp4")
	before, height := amberIn(t, clip, "1")
	if after, _ := amberIn(t, clip, "2"); !(before < 0.25 && after > 0.6 && height < 0.2) {
		t.Errorf("the car goes from %.2f to %.2f of the width, at %.2f of the height", before, after, height)
	}

	// On a map y is upward, so the car, which is to the north-east of the van, is at the top right.
	db.CLI("import", "map", pgtest.WriteFile(t, "m.csv", "frame,id,class,x,y\n0,1,car,30,20\n0,2,van,0,0\n"),
		"--units", "m", "--fps", "10").OK()
	db.CLI("clips", "map", "Car(a), Van(b)", folder, "--pad", "0f").OK()
	if across, down := amberIn(t, filepath.Join(folder, "001_m_0-0.mp4"), "0"); !(across > 0.8 && down < 0.2) {
		t.Errorf("the car is at %.2f of the width and %.2f of the height", across, down)
	}
}
