package store

import (
	"os"
	"path/filepath"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// sameFile reports whether two sources of one video's name are one file, which may have moved with its folder.
func sameFile(old, now string) bool {
	if !filepath.IsAbs(old) || !filepath.IsAbs(now) {
		return old == now && now != tracks.StandardInput
	}
	from, to := filepath.Dir(old), filepath.Dir(now)
	return from == to || filepath.Base(from) == filepath.Base(to) && isGone(from)
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// sameRecording recognizes a copy of a stored video's file, or that file in a renamed folder with boxes added.
func sameRecording(old, now *tracks.Video) bool {
	if len(old.Objects) == 0 || old.Boxes() != now.Boxes() && !isGone(old.Source) {
		return false
	}
	indexes := now.ObjectsByID()
	return !slices.ContainsFunc(old.Objects, func(o tracks.Object) bool {
		i, known := indexes[o.ID]
		return !known || !startsWith(&now.Objects[i], &o)
	})
}

func startsWith(o, start *tracks.Object) bool {
	n := len(start.Frames)
	return min(len(o.Frames), len(o.X1), len(o.Y1)) >= n && slices.Equal(o.Frames[:n], start.Frames) &&
		slices.Equal(o.X1[:n], start.X1) && slices.Equal(o.Y1[:n], start.Y1)
}

func errOtherFile(row *Video, video *tracks.Video) error {
	name := hint.Either("Name", "--name")
	return fault.New(fault.Duplicate, "video %q came from %s, and %s would replace it", row.Name, row.Source, video.Source).
		WithHint("to keep both, give %s another name, or %s to put folders in the names; "+
			"if it is the same recording, give %s %s; to discard the old one, %s",
			name, hint.Either("NamePattern {folder}/*", "--name-pattern '{folder}/*'"), name, hint.Name(row.Name),
			hint.Either("set Replace", "give --replace"))
}
