package footage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"equivocal/tracks"
)

// PlaysInBrowsers reports whether the file can be served as it is.
func (f File) PlaysInBrowsers() bool {
	if f.pixelFormat != "yuv420p" && f.pixelFormat != "yuvj420p" || !f.stamped || f.start != 0 {
		return false
	}
	switch strings.ToLower(filepath.Ext(f.Path)) {
	case ".mp4", ".m4v":
		return f.codec == "h264" && strings.HasPrefix(f.container, "mov")
	case ".webm":
		return slices.Contains([]string{"vp8", "vp9"}, f.codec)
	}
	return false
}

// ForBrowsers returns the path of the file if browsers play it, or else of an MP4 copy, which it keeps in a folder.
// The first call for a long file takes long.
func (f File) ForBrowsers(ctx context.Context, cache string) (string, error) {
	if f.PlaysInBrowsers() {
		return f.Path, nil
	}
	info, err := os.Stat(f.Path)
	if err != nil {
		return "", err
	}
	version := sha256.Sum256(fmt.Appendln(nil, "steady", f.Path, info.Size(), info.ModTime().UnixNano()))
	copied := filepath.Join(cache, fmt.Sprintf("%x.mp4", version[:12]))
	if _, err := os.Stat(copied); !errors.Is(err, fs.ErrNotExist) {
		return copied, err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	return copied, writeWhole(copied, func(partial string) error {
		keyframeEachSecond := decimal(max(1, float64(int(f.FPS))))
		// The copy has each picture once, at a steady rate.
		rate := decimal(f.copyRate())
		filters := "settb=1/1000000,setpts=N/" + rate + "/TB,scale=ceil(iw/2)*2:ceil(ih/2)*2"
		options := []string{"-map", "0:V:0", "-vf", filters, "-r", rate, "-g", keyframeEachSecond}
		convert := newProgram(ctx, "ffmpeg", f.Path, slices.Concat(input(f.Path), options, encodeTo(partial)))
		return convert.explain(convert.Run())
	})
}

func (f File) copyRate() float64 { return max(1, math.Round(f.FPS*100)/100) }

// BrowserSeconds returns, for each frame of a span that the footage has, the time in the
// file of ForBrowsers that is the middle of its picture. Rounding cannot then give a neighbour.
func (a Alignment) BrowserSeconds(span tracks.Span) []float64 {
	f, seconds := a.file, []float64{}
	for frame := span.First; frame <= span.Last; frame++ {
		picture, ok := a.picture(max(frame, a.first))
		switch {
		case !ok:
			return seconds
		case !f.PlaysInBrowsers():
			seconds = append(seconds, (float64(picture)+0.5)/f.copyRate())
		case picture+1 < len(f.times):
			seconds = append(seconds, (f.times[picture]+f.times[picture+1])/2)
		default:
			seconds = append(seconds, (f.times[picture]+f.times[0]+f.Seconds)/2)
		}
	}
	return seconds
}
