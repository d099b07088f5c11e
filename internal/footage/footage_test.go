package footage

import (
	"fmt"
	"image"
	"image/color"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/ingest"
	"equivocal/internal/paint"
	"equivocal/tracks"
)

// film makes 30 frames of 160x120 at 30 fps. Frame n has the brightness 30 + 6n; a red and a blue square stand on it.
func film(t *testing.T, path string, options ...string) File {
	t.Helper()
	if _, err := exec.LookPath("ffmpeg"); err != nil {
		t.Skip("ffmpeg is not installed")
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	const source = "color=s=160x120:r=30:d=1,format=gbrp,geq=r=30+6*N:g=30+6*N:b=30+6*N," +
		"drawbox=20:60:40:40:red:fill,drawbox=100:60:40:40:0x2040d0:fill,format=yuv420p"
	args := slices.Concat([]string{"-v", "error", "-f", "lavfi", "-i", source}, options, []string{"file:" + path})
	if out, err := exec.CommandContext(t.Context(), "ffmpeg", args...).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, out)
	}
	file, err := Probe(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

// shown returns the numbers of the filmed frames that a span of a video shows.
func shown(t *testing.T, file File, info tracks.Info, span tracks.Span) string {
	t.Helper()
	var numbers []int
	err := newView(file.Align(info, 0), &tracks.Video{Info: info}, 160).eachPicture(t.Context(), span, func(_ int32, picture *image.RGBA) error {
		numbers = append(numbers, (int(picture.RGBAAt(150, 5).G)-30+3)/6)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return fmt.Sprint(numbers)
}

func standing(id string, x1, y1, x2, y2 float64) tracks.Object {
	o := tracks.Object{ID: id}
	for frame := range int32(30) {
		o.Frames, o.X1, o.Y1, o.X2, o.Y2 = append(o.Frames, frame), append(o.X1, x1), append(o.Y1, y1), append(o.X2, x2), append(o.Y2, y2)
	}
	return o
}

func TestFootage(t *testing.T) {
	folder := t.TempDir()
	file := film(t, filepath.Join(folder, "-i 'a:b' %d $(x).mp4"), "-qp", "0")
	if file.FPS != 30 || file.Width != 160 || file.Height != 120 {
		t.Fatalf("probed %+v", file)
	}
	// The tracks were made on a frame twice as large.
	video := &tracks.Video{Info: tracks.Info{FPS: 30, Width: 320, Height: 240}, Objects: []tracks.Object{
		standing("1", 30, 110, 130, 210), standing("2", 200, 120, 280, 200), standing("3", 900, 900, 950, 950), standing("4", 30, 110, 130, 210),
	}}

	t.Run("frames", func(t *testing.T) {
		for _, c := range []struct {
			info tracks.Info
			span tracks.Span
			want string
		}{
			{tracks.Info{FPS: 30}, tracks.Span{First: 7, Last: 9}, "[7 8 9]"},
			{tracks.Info{FPS: 30, StartFrame: 1}, tracks.Span{First: 0, Last: 2}, "[0 1]"},
			{tracks.Info{FPS: 30}, tracks.Span{First: 28, Last: 40}, "[28 29]"},
			{tracks.Info{FPS: 5}, tracks.Span{First: 1, Last: 3}, "[6 12 18]"},
		} {
			if got := shown(t, file, c.info, c.span); got != c.want {
				t.Errorf("%v at %v fps shows %s, want %s", c.span, c.info.FPS, got, c.want)
			}
		}
	})

	t.Run("colours", func(t *testing.T) {
		ingest.SetProperty(&video.Objects[3], "Color", "mauve")
		given, err := file.Align(video.Info, 29).AddColours(t.Context(), video)
		got := fmt.Sprint(given, err, video.Objects[0].Properties, video.Objects[1].Properties, video.Objects[2].Properties, video.Objects[3].Properties)
		if want := "2 <nil> [{color red}] [{color blue}] [] [{Color mauve}]"; got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	})

	t.Run("clip", func(t *testing.T) {
		path := filepath.Join(folder, "clip.mp4")
		scene := paint.NewScene(video, nil, map[string]string{`'%{pts}':\`: video.Objects[0].ID})
		if err := file.Align(video.Info, 29).Clip(t.Context(), scene, tracks.Span{First: 10, Last: 12}, path); err != nil {
			t.Fatal(err)
		}
		clip, err := Probe(t.Context(), path)
		if err != nil || !clip.PlaysInBrowsers() {
			t.Fatalf("%+v, error %v", clip, err)
		}
		var edges []color.RGBA
		err = newView(clip.Align(tracks.Info{}, 0), &tracks.Video{}, 160).eachPicture(t.Context(), tracks.Span{Last: 99}, func(_ int32, picture *image.RGBA) error {
			edges = append(edges, picture.RGBAAt(13, 80))
			return nil
		})
		if err != nil || len(edges) != 3 || int(edges[2].R)-int(edges[2].B) < 80 {
			t.Errorf("the box's left edge is %v, error %v", edges, err)
		}
		err = file.Align(video.Info, 29).Clip(t.Context(), scene, tracks.Span{First: 100, Last: 110}, filepath.Join(folder, "late.mp4"))
		if left, _ := os.ReadDir(folder); err == nil || !strings.Contains(err.Error(), "does not have frames 100 to 110") || len(left) != 2 {
			t.Errorf("error %v, files %v", err, left)
		}
	})
}

func TestBrowsersGetACopyOfWhatTheyCannotPlay(t *testing.T) {
	file, cache := film(t, filepath.Join(t.TempDir(), "old.avi"), "-c:v", "mjpeg"), t.TempDir()
	path, err := file.ForBrowsers(t.Context(), cache)
	if err != nil {
		t.Fatal(err)
	}
	copied, err := Probe(t.Context(), path)
	if err != nil || !copied.PlaysInBrowsers() || shown(t, copied, tracks.Info{}, tracks.Span{First: 20, Last: 20}) != "[20]" {
		t.Errorf("%+v, error %v", copied, err)
	}
	t.Setenv("PATH", "")
	if again, err := file.ForBrowsers(t.Context(), cache); again != path || err != nil {
		t.Errorf("the second call gave %s, error %v", again, err)
	}
	if _, err := Probe(t.Context(), path); err == nil || !strings.Contains(err.Error(), "install the package ffmpeg") {
		t.Errorf("without ffprobe: %v", err)
	}
}

func TestOnlyVideoFilesAreOpened(t *testing.T) {
	folder := t.TempDir()
	film(t, filepath.Join(folder, "real.mp4"))
	for name, content := range map[string]string{"list.mp4": "ffconcat version 1.0\nfile real.mp4\n", "notes.txt": strings.Repeat("words\n", 500)} {
		path := filepath.Join(folder, name)
		if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
		if _, err := Probe(t.Context(), path); err == nil || !strings.Contains(err.Error(), "not a video file") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestFootageIsFoundByName(t *testing.T) {
	folder := t.TempDir()
	for _, name := range []string{"Clip1.MP4", "north/0800.mkv", "south/0800.mkv", "cam.mp4"} {
		if err := os.MkdirAll(filepath.Dir(filepath.Join(folder, name)), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(filepath.Join(folder, name), nil, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	linker, err := NewLinker(folder, &ingest.Report{})
	if err != nil {
		t.Fatal(err)
	}
	for video, want := range map[string]string{
		"clip1": "[Clip1.MP4]", "clip1_tracks": "[Clip1.MP4]", "/data/clip1.mp4": "[Clip1.MP4]", "clip10": "[]", "cam_2": "[]",
		"north/0800": "[north/0800.mkv]", "0800": "[north/0800.mkv south/0800.mkv]",
	} {
		if got := strings.ReplaceAll(fmt.Sprint(linker.named(video)), folder+"/", ""); got != want {
			t.Errorf("%s: got %s, want %s", video, got, want)
		}
	}
}
