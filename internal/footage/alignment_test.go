package footage

import (
	"bytes"
	"fmt"
	"image"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"equivocal/internal/paint"
	"equivocal/tracks"
)

const (
	numberedPictures = 200
	slowsToHalf      = "setpts='if(lt(N,100),N,100+(N-100)*2)'"
)

// numbered makes a film at 25 pictures a second, each of which shows its number as eight bars.
func numbered(t *testing.T, name, options string) File {
	t.Helper()
	var pixels []byte
	for n := range numberedPictures {
		var row []byte
		for bit := range 8 {
			row = append(row, bytes.Repeat([]byte{byte(20 + 210*(n>>bit&1))}, 16)...)
		}
		pixels = append(pixels, bytes.Repeat(row, 32)...)
	}
	path := filepath.Join(t.TempDir(), name)
	encode := exec.CommandContext(t.Context(), "ffmpeg",
		append(strings.Fields("-v error -f rawvideo -pix_fmt gray -s 128x32 -r 25 -i - "+options), "-pix_fmt", "yuv420p", path)...)
	encode.Stdin = bytes.NewReader(pixels)
	if said, err := encode.CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	return probed(t, path)
}

func probed(t *testing.T, path string) File {
	t.Helper()
	file, err := Probe(t.Context(), path)
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func numbersShown(t *testing.T, a Alignment, first, last int32) (numbers []int) {
	t.Helper()
	span := tracks.Span{First: first, Last: last}
	err := newView(a, &tracks.Video{}, 128).eachPicture(t.Context(), span, func(_ int32, picture *image.RGBA) error {
		n := 0
		for bit := range 8 {
			n |= int(picture.RGBAAt(16*bit+8, 16).G>>7) << bit
		}
		numbers = append(numbers, n)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
	return numbers
}

func TestAFrameIsThePictureOfItsNumberInAnyContainer(t *testing.T) {
	for name, options := range map[string]string{
		"plain.mp4": "-g 12", "stream.ts": "-g 12", "program.mpg": "-q:v 2", "reordered.avi": "-c:v libx264 -g 12",
		"simple.avi": "-c:v mpeg4 -q:v 2", "bare.h264": "-g 12", "web.webm": "-c:v libvpx -g 12", "flash.flv": "-q:v 2",
		"late.mp4":   "-f lavfi -t 9 -i anullsrc=r=8000 -g 12 -vf setpts=PTS+0.4/TB -fps_mode passthrough",
		"offset.mkv": "-g 12 -output_ts_offset 100",
		"uneven.mkv": "-g 12 -fps_mode passthrough -vf " + slowsToHalf,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := numbered(t, name, options)
			copied, err := file.ForBrowsers(t.Context(), t.TempDir())
			if err != nil {
				t.Fatal(err)
			}
			aligned, browsers := file.Align(tracks.Info{StartFrame: 1}, 0), probed(t, copied)
			for _, first := range []int{0, 143, 197} {
				want := []int{first, first + 1, first + 2}
				if got := numbersShown(t, aligned, int32(first+1), int32(first+3)); !slices.Equal(got, want) {
					t.Errorf("got %v, want %v", got, want)
				}
				seconds := aligned.BrowserSeconds(tracks.Span{First: int32(first + 1), Last: int32(first + 1)})[0]
				inCopy := int32(browsers.at(seconds - browsers.times[0]))
				if got := numbersShown(t, browsers.Align(tracks.Info{}, 0), inCopy, inCopy); !slices.Equal(got, want[:1]) {
					t.Errorf("a browser shows %v at %v s, want %d", got, seconds, first)
				}
			}
		})
	}
}

func TestAFilmTrimmedBetweenKeyframesStartsAtItsFirstShownPicture(t *testing.T) {
	const skipped = 33
	whole, path := numbered(t, "whole.mp4", "-g 20 -sc_threshold 0"), filepath.Join(t.TempDir(), "trimmed.mp4")
	trim := exec.CommandContext(t.Context(), "ffmpeg",
		"-v", "error", "-ss", "1.32", "-i", whole.Path, "-c", "copy", path)
	said, err := trim.CombinedOutput()
	if err != nil {
		t.Fatalf("%v: %s", err, said)
	}
	aligned := probed(t, path).Align(tracks.Info{}, 0)
	for _, frame := range []int32{0, 40, 120, numberedPictures - skipped - 1} {
		if got := numbersShown(t, aligned, frame, frame); !slices.Equal(got, []int{int(frame) + skipped}) {
			t.Errorf("frame %d shows %v", frame, got)
		}
	}
}

func TestTracksAtAnotherRateMatchByFramesOrByTime(t *testing.T) {
	file := numbered(t, "plain.mp4", "")
	for _, c := range []struct {
		info tracks.Info
		last int32
		want string
	}{
		{tracks.Info{FPS: 7}, 199, "[30 31] at 1.2"},
		{tracks.Info{FPS: 7}, 150, "[30 31] at 1.2"}, // by time they would outlast the film
		{tracks.Info{FPS: 50, Duration: 4 * time.Second}, 40, "[30 31] at 1.2"},
		{tracks.Info{FPS: 5}, 39, "[150 155] at 6"},
		{tracks.Info{FPS: 50}, 399, "[15 15] at 0.6"},
	} {
		aligned := file.Align(c.info, c.last)
		if got := fmt.Sprintf("%v at %.3g", numbersShown(t, aligned, 30, 31), aligned.Seconds(30)); got != c.want {
			t.Errorf("%v frames a second, up to %d: %s, want %s", c.info.FPS, c.last, got, c.want)
		}
	}
}

func TestAClipOfUnevenFootageHasEachPictureOnce(t *testing.T) {
	file := numbered(t, "uneven.mp4", "-fps_mode passthrough -vf "+slowsToHalf)
	video := &tracks.Video{Info: tracks.Info{FPS: file.timeline(0).SteadyRate()}}
	aligned, path := file.Align(video.Info, 0), filepath.Join(t.TempDir(), "clip.mp4")
	scene := paint.NewScene(video, nil, nil)
	if err := aligned.Clip(t.Context(), scene, tracks.Span{First: 200, Last: 204}, path); err != nil {
		t.Fatal(err)
	}
	got := numbersShown(t, probed(t, path).Align(tracks.Info{}, 0), 0, 9)
	if !slices.Equal(got, []int{150, 151, 152}) || math.Abs(aligned.Seconds(200)-8) > 1e-3 {
		t.Errorf("the clip shows %v, from %v s", got, aligned.Seconds(200))
	}
}
