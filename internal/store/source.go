package store

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// mayBeAnother reports whether a video may share only its name with the stored one.
// Where sources name their videos, only those that could be one for each day are in doubt.
func mayBeAnother(row *Video, now *tracks.Video) bool {
	old := row.Source
	if now.Naming == tracks.NameChosen {
		return false
	}
	if old == "" { // 0.1.0 recorded no files
		return row.Additions().Unknown && now.Naming == tracks.NameOfSource && filepath.IsAbs(now.Source)
	}
	inDoubt := now.Naming == tracks.NameOfSource || ownName(old) == ownName(now.Source) && old != tracks.StandardInput ||
		datedName().MatchString(ownName(old)) && datedName().MatchString(ownName(now.Source))
	return inDoubt && !sameSource(old, now.Source) || startsAtAnotherTime(row, now)
}

var datedName = sync.OnceValue(func() *regexp.Regexp {
	const weekday = `mon|tues?|wed(nes)?|thu(rs)?|fri|sat(ur)?|sun`
	return regexp.MustCompile(`(?i)20\d\d\D?[01]\d\D?[0-3]\d|(^|\PL)((` + weekday + `)(day)?(\PL|$)|day\D?\d)`)
})

// ownName is a source's name without its folder or schema.
func ownName(source string) string {
	if table, ok := strings.CutPrefix(source, tracks.TableSource); ok {
		_, name, _ := strings.Cut(table, ".")
		return name
	}
	return filepath.Base(source)
}

// startsAtAnotherTime is for files only, since a table may lose its oldest rows.
func startsAtAnotherTime(row *Video, now *tracks.Video) bool {
	known := !row.Start.IsZero() && !now.Start.IsZero()
	return known && filepath.IsAbs(now.Source) && row.Start.Sub(now.Start).Abs() > time.Minute
}

// sameSource reports whether two sources are one table or file, or a file and its copy.
func sameSource(old, now string) bool {
	if !filepath.IsAbs(old) || !filepath.IsAbs(now) {
		return old == now && now != tracks.StandardInput
	}
	if strings.TrimSuffix(old, ".gz") == strings.TrimSuffix(now, ".gz") {
		return true
	}
	first, err := checksum(old)
	if err != nil {
		return false
	}
	second, err := checksum(now)
	return err == nil && first == second
}

func checksum(path string) (string, error) {
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() {
		return "", cmp.Or(err, os.ErrInvalid)
	}
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return string(hash.Sum(nil)), err
}

// mayHaveMoved reports whether a file is beside the old one, or in a folder named as the old one's was.
func mayHaveMoved(old, now string) bool {
	from, to := filepath.Dir(old), filepath.Dir(now)
	return filepath.IsAbs(old) && (from == to || filepath.Base(from) == filepath.Base(to) && isGone(from))
}

func isGone(path string) bool {
	_, err := os.Stat(path)
	return err != nil
}

// sameRecording recognizes a copy of a stored video's file, or that file in a renamed folder with boxes added.
// If the file gives the name itself, or may have moved, it is enough that most objects are still there.
func sameRecording(old, now *tracks.Video) bool {
	if now.Naming == tracks.NameInSource || old.Source == "" || mayHaveMoved(old.Source, now.Source) {
		return 2*ingest.NewHeirs(old, now).Recognized() >= len(old.Objects)
	}
	if len(old.Objects) == 0 || old.Boxes() != now.Boxes() && (!filepath.IsAbs(old.Source) || !isGone(old.Source)) {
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
	refusal := fault.New(fault.Duplicate, "video %q came from %s, and %s would replace it",
		row.Name, cmp.Or(row.Source, "a file with other objects"), video.Source)
	if startsAtAnotherTime(row, video) {
		refusal.Message += " with other objects at another time"
	}
	if strings.HasPrefix(video.Source, tracks.TableSource) {
		return refusal.WithHint("to keep both, load a query that gives each its own name in a column video; " +
			"to replace the tracks, one that gives this name there")
	}
	name := hint.Either("Name", "--name")
	advice := "to keep both, rename one in its file or use another dataset"
	if video.Naming == tracks.NameOfSource && (filepath.IsAbs(video.Source) || video.Source == tracks.StandardInput) {
		advice = fmt.Sprintf("to keep both, give %s another name, or %s to put folders in the names; "+
			"if it is the same recording, give %s %s",
			name, hint.Either("NamePattern {folder}/*", "--name-pattern '{folder}/*'"), name, hint.Name(row.Name))
	}
	return refusal.WithHint("%s; to discard the old one, %s", advice, hint.Either("set Replace", "give --replace"))
}
