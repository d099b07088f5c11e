package formats

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"gopkg.in/ini.v1"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// Columns of a MOTChallenge file. What follows the box depends on the kind of file.
const (
	motFrame      = 0
	motID         = 1
	motBox        = 2
	motScore      = 6 // in ground truth, whether to consider the box
	motClass      = 7 // or the first of x, y and z
	motVisibility = 8
)

var (
	mot = bareFormat{
		name:    "MOT",
		columns: "frame, id, left, top, width, height, and then either consider, class, visibility or score, x, y, z",
		fits: func(cells []string) bool {
			return len(cells) >= motScore && len(cells) <= 10 && ingest.IsNumber(cells[motFrame]) && allNumbers(cells[motBox:motScore]) &&
				!isFraction(cells[motID]) // as in YOLO's labels, which have a class and then a centre
		},
	}
	// motClasses are numbered from 1, as in MOT16, MOT17 and MOT20.
	motClasses = strings.Fields("pedestrian person_on_vehicle car bicycle motorbike non_motorized_vehicle " +
		"static_person distractor occluder occluder_on_ground occluder_full reflection crowd")
)

// motColumns says what follows the box.
type motColumns struct {
	consider, score, class, visibility, position bool
	classNames                                   []string
}

func readMOT(ctx context.Context, f *file) error {
	sample, width, err := mot.sample(f)
	if err != nil {
		return err
	}
	video, info, err := motSequence(f)
	if err != nil {
		return err
	}
	info.StartFrame = 1
	f.Describe(video, info)
	f.OnFinish(video, allowFrameZero)
	columns, err := findMOTColumns(f, sample.rows, width)
	if err != nil {
		return err
	}
	return mot.read(ctx, f, video, func(row *bareRow) string {
		if columns.consider && row.float(motScore, "the flag to consider the box") == 0 {
			return `ground-truth boxes marked "do not consider"`
		}
		row.locate(motFrame, motID, motBox, cmp.Or(f.options.Table.Shape, ingest.Corner))
		if columns.score {
			row.number(tracks.Score, motScore)
		}
		if columns.class {
			row.attribute(tracks.Class, columns.className(row.whole(motClass)))
		}
		if columns.position && (row.float(motClass, "x") != -1 || row.float(motClass+1, "y") != -1) {
			row.number(tracks.GroundX, motClass)
			row.number(tracks.GroundY, motClass+1)
		}
		if columns.visibility {
			row.number("visibility", motVisibility)
		}
		return ""
	})
}

// allowFrameZero allows for trackers that count frames from 0, where the format counts from 1.
func allowFrameZero(video *tracks.Video) error {
	if span, ok := video.Span(); ok && span.First == 0 {
		video.StartFrame = 0
	}
	return nil
}

func findMOTColumns(f *file, sample [][]string, width int) (motColumns, error) {
	all := func(column int, holds func(float64) bool) bool {
		return column < width && !slices.ContainsFunc(sample, func(row []string) bool {
			if column >= len(row) {
				return false
			}
			value, err := strconv.ParseFloat(strings.Replace(row[column], ",", ".", 1), 64)
			return err == nil && !holds(value)
		})
	}
	flags := all(motScore, func(v float64) bool { return v == 0 || v == 1 })
	var c motColumns
	c.visibility = width == 9 && flags && all(motVisibility, func(v float64) bool { return 0 <= v && v <= 1 })
	c.consider = c.visibility || flags && isMOTTruth(f)
	c.score = width > motScore && !c.consider
	whole := func(v float64) bool { return v == math.Trunc(v) }
	unknown := func(v float64) bool { return v == -1 }
	// With ten columns, a class is a word, or a whole number that no position follows.
	wordClass := width > motClass && all(motClass, func(float64) bool { return false })
	c.class = wordClass || width > motClass && width < 10 ||
		all(motClass, whole) && all(motClass+1, unknown) && !all(motClass, unknown)
	c.position = width == 10 && !c.class && !all(motClass, whole) && !all(motClass+1, whole)
	read := "frame, id, left, top, width, height"
	for _, column := range []struct {
		present bool
		name    string
	}{{c.consider, "consider"}, {c.score, "score"}, {c.class, "class"}, {c.visibility, "visibility"}, {c.position, "x and y in metres"}} {
		if column.present {
			read += ", " + column.name
		}
	}
	f.Report().Assume("rows of %d cells without a header are MOT: %s; %s names others",
		width, read, hint.Either("Columns", "--columns"))
	if !c.consider || !c.class {
		return c, nil
	}
	labels, err := os.ReadFile(filepath.Join(f.folder(), "labels.txt"))
	switch {
	case err == nil && f.path != "-":
		c.classNames = strings.Split(strings.TrimSpace(strings.TrimPrefix(string(labels), "\ufeff")), "\n")
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return c, err
	case !wordClass:
		c.classNames = motClasses
		f.Report().Assume("class numbers in MOT ground truth are MOTChallenge's, where 1 is pedestrian; %s changes them",
			hint.Either("Rename", "--rename"))
	}
	return c, nil
}

func (c *motColumns) className(cell string) string {
	if cell == "-1" {
		return ""
	}
	if len(c.classNames) > 0 {
		if n, err := strconv.Atoi(cell); err == nil && n >= 1 && n <= len(c.classNames) {
			return strings.TrimSpace(c.classNames[n-1])
		}
	}
	return cell
}

func isMOTTruth(f *file) bool {
	return f.path != "-" && (stem(f.path) == "gt" || filepath.Base(f.folder()) == "gt")
}

// isMOTLabels recognizes the list of class names that CVAT writes beside gt.txt.
func isMOTLabels(path string) bool {
	return filepath.Base(path) == "labels.txt" && filepath.Base(filepath.Dir(path)) == "gt"
}

// motSequence names the video of SEQUENCE/gt/gt.txt after its folder, and reads seqinfo.ini there.
func motSequence(f *file) (video string, info tracks.Info, err error) {
	video, folder := f.video(), f.folder()
	if f.path == "-" {
		return video, info, nil
	}
	name := stem(f.path)
	if inner := filepath.Base(folder); inner == "gt" || inner == "det" {
		folder = filepath.Dir(folder)
	}
	if name == "gt" || name == "det" {
		video = cmp.Or(f.options.Table.Video, f.withFolders(folder, filepath.Base(folder)))
	}
	path := filepath.Join(folder, "seqinfo.ini")
	settings, err := ini.LoadSources(ini.LoadOptions{Loose: true, Insensitive: true}, path)
	if err != nil {
		return "", info, fault.New(fault.Malformed, "cannot read %s: %v", path, err)
	}
	setting := func(key string) float64 {
		text := settings.Section("sequence").Key(key).String()
		value, failure := ingest.Decimal(0).Float(cmp.Or(text, "0"), key+" in "+path)
		err = cmp.Or(err, failure)
		return value
	}
	info = tracks.Info{FPS: setting("frameRate"), Width: int(setting("imWidth")), Height: int(setting("imHeight"))}
	if info.FPS > 0 {
		info.Duration = time.Duration(setting("seqLength") / info.FPS * float64(time.Second))
	}
	return video, info, err
}

func isFraction(cell string) bool {
	value, err := ingest.Decimal(0).Float(cell, "")
	return err == nil && value != math.Trunc(value) && !math.IsNaN(value)
}
