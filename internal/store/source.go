package store

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// mayBeAnother reports whether a video may share only its name with the one that came from a source.
// Where files name their videos, only files that are themselves named alike, as each day's may be, are in doubt.
func mayBeAnother(old string, now *tracks.Video) bool {
	inDoubt := now.Naming == tracks.NameOfSource ||
		now.Naming == tracks.NameInSource && filepath.IsAbs(old) && filepath.Base(old) == filepath.Base(now.Source)
	return inDoubt && old != "" && !sameFile(old, now.Source)
}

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
// If the file itself gives the name, it is enough that most objects are still there.
func sameRecording(old, now *tracks.Video) bool {
	if now.Naming == tracks.NameInSource {
		return 2*ingest.NewHeirs(now).Recognized(old) >= len(old.Objects)
	}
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
	return len(o.Frames) >= n && slices.Equal(o.Frames[:n], start.Frames) &&
		slices.Equal(o.X1[:n], start.X1) && slices.Equal(o.Y1[:n], start.Y1)
}

func errOtherFile(row *Video, video *tracks.Video) error {
	name := hint.Either("Name", "--name")
	advice := "to keep both, rename one in its file or use another dataset"
	if video.Naming == tracks.NameOfSource && (filepath.IsAbs(video.Source) || video.Source == tracks.StandardInput) {
		advice = fmt.Sprintf("to keep both, give %s another name, or %s to put folders in the names; "+
			"if it is the same recording, give %s %s",
			name, hint.Either("NamePattern {folder}/*", "--name-pattern '{folder}/*'"), name, hint.Name(row.Name))
	}
	return fault.New(fault.Duplicate, "video %q came from %s, and %s would replace it",
		row.Name, row.Source, video.Source).
		WithHint("%s; to discard the old one, %s", advice, hint.Either("set Replace", "give --replace"))
}
