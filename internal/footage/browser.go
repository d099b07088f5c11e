package footage

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// PlaysInBrowsers reports whether the file can be served as it is.
func (f File) PlaysInBrowsers() bool {
	if f.pixelFormat != "yuv420p" && f.pixelFormat != "yuvj420p" {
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
	version := sha256.Sum256(fmt.Appendln(nil, f.Path, info.Size(), info.ModTime().UnixNano()))
	copied := filepath.Join(cache, fmt.Sprintf("%x.mp4", version[:12]))
	if _, err := os.Stat(copied); !errors.Is(err, fs.ErrNotExist) {
		return copied, err
	}
	if err := os.MkdirAll(cache, 0o700); err != nil {
		return "", err
	}
	return copied, writeWhole(copied, func(partial string) error {
		keyframeEachSecond := decimal(max(1, float64(int(f.FPS))))
		options := []string{"-map", "0:V:0", "-vf", "setpts=PTS-STARTPTS,scale=ceil(iw/2)*2:ceil(ih/2)*2", "-g", keyframeEachSecond}
		convert := newProgram(ctx, "ffmpeg", f.Path, slices.Concat(input(f.Path), options, encodeTo(partial)))
		return convert.explain(convert.Run())
	})
}
