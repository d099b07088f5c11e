package ingest

import "testing"

func TestATimeOfDayInAPicturesNameIsNoFrame(t *testing.T) {
	for name, want := range map[string]bool{
		"cam_20260325_200500.jpg": true, "2026-03-25T080500.png": true,
		"20260325_000001.jpg": false, "frame_120000.jpg": false,
	} {
		picture, _ := ParsePicture(name)
		same(t, name, picture.isTimeOfDay(), want)
	}
}
