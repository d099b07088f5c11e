package main

import (
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"equivocal/importer"
	"equivocal/internal/ingest"
)

// addFlags binds the flags to the options, in the order of the help.
func (j *importJob) addFlags(flags *pflag.FlagSet) {
	o := &j.options
	flags.SortFlags = false
	flags.Var(&j.size, "size", "frame size in pixels")
	addRateFlag(flags, &o.FPS)
	addFootageFlags(flags, &o.Settings)
	flags.StringVar(&o.Segment, "segment", "", "segment `LENGTH`: 5s, 20f or whole (default: as before, or 5s)")
	flags.BoolVar(&o.DryRun, "dry-run", false, "read and check everything, list the videos, and store nothing")
	flags.BoolVar(&o.DropLabels, "drop-labels", false, "delete the labels whose frames no longer have tracks")
	flags.BoolVar(&o.Replace, "replace", false,
		"replace videos of the same name whole, even if they came from other files")
	addManifestFlags(flags, &o.Fields, &o.NamePattern, &o.Manifest)
	flags.BoolVar(&o.Moving, "moving", false, "the camera moves, so motion in the picture is not motion in the world")
	flags.StringVar(&o.Poses, "poses", "", "`FOLDER` of KITTI oxts or poses files (default: beside the labels' folder)")
	flags.StringVar(&o.Ego, "ego", "", "`ID` of the track that becomes ego, or an attribute such as class=ego")
	addSizesFlag(flags, &o.ObjectSizes)
	addFileFlags(flags, &o.Settings)
	flags.StringArrayVar(&o.Attributes, "attributes", nil, "`TABLE` of attributes for each object, such as id,team")
	flags.StringArrayVar(&o.Relationships, "relationships", nil,
		"`TABLE` of relationships: subject,relationship,object,first_frame,last_frame")
	addCleaningFlags(flags, &o.Settings)
	flags.BoolVar(&o.RunSQL, "run-sql", false,
		"define an export's user-defined predicates, whose SQL runs with your rights")
}

// addFootageFlags adds the flags that link video files.
func addFootageFlags(flags *pflag.FlagSet, s *importer.Settings) {
	flags.StringVar(&s.Footage, "video", "",
		"link the footage: a video `FILE`, or a folder of files named after the videos")
	flags.BoolVar(&s.Colors, "colors", false, "give each object its dominant color in the footage")
	flags.Func("first-frame",
		"`NUMBER` that the tracks give the footage's first frame (default: 1 for MOT and Label Studio, else 0)",
		func(text string) error {
			frame, err := strconv.ParseInt(text, 0, 32)
			s.FirstFrame = new(int32(frame))
			return err
		})
}

// addFileFlags adds the flags that say how to read the files.
func addFileFlags(flags *pflag.FlagSet, s *importer.Settings) {
	flags.StringVar(&s.Format, "format", "", "read every file in this `FORMAT`")
	flags.StringVar(&s.Name, "name", "",
		"`NAME` for the video of a file, or of several tables together (default: after the file)")
	flags.Func("columns", "a table's `COLUMNS`: all in order (frame,id,x1,y1,x2,y2,-), or by role (frame=Step,id=Fish)",
		func(text string) error {
			s.Columns = text
			_, err := ingest.ParseColumns(text)
			return err
		})
	addBoxFlags(flags, &s.Box, &s.Units)
	flags.Func("decimal", "decimal `MARK` of a table's numbers: point or comma", func(text string) error {
		mark, ok := map[string]importer.Decimal{"point": importer.DecimalPoint, "comma": importer.DecimalComma}[text]
		if !ok {
			return errors.New("choose point or comma")
		}
		s.Decimal = mark
		return nil
	})
}

// addCleaningFlags adds the flags that change or leave out tracks.
func addCleaningFlags(flags *pflag.FlagSet, s *importer.Settings) {
	flags.BoolVar(&s.SkipBadBoxes, "skip-bad-boxes", false,
		"leave out inverted, infinite and NaN boxes instead of refusing the file")
	addKeepIDsFlag(flags, &s.KeepIDs)
	score := func(name, usage string, least **float64) {
		flags.Func(name, usage, func(text string) error {
			value, err := strconv.ParseFloat(text, 64)
			if err != nil || math.IsNaN(value) {
				return errors.New("give a number")
			}
			*least = &value
			return nil
		})
	}
	score("min-score", "leave out boxes with a lower `SCORE`", &s.MinScore)
	score("min-keypoint-score", "take keypoints with a lower `SCORE` as unknown (default 0.5)", &s.MinKeypointScore)
	length := func(name, usage string, set func(importer.Length)) {
		flags.Func(name, usage, func(text string) error {
			parsed, err := ingest.ParseGap(text)
			set(parsed)
			return err
		})
	}
	length("stitch", "join broken tracks across a `GAP` of up to, say, 1s or 25f, and fill such gaps",
		func(gap importer.Length) { s.Stitch = gap })
	length("fill-gaps", "fill in the boxes of a track that is missing for a `GAP` of up to, say, 0.5s or 10f",
		func(gap importer.Length) { s.FillGaps = &gap })
	length("smooth", "against jitter, average each box over a `WINDOW` such as 0.5s or 9f",
		func(window importer.Length) { s.Smooth = window })
	flags.BoolVar(&s.MergeRiders, "merge-riders", false,
		"make one cyclist of a person and the bicycle under them; likewise motorcyclists")
	flags.Func("class", "`CLASS` for objects that have none", func(text string) error {
		s.Class = strings.TrimSpace(text)
		return ingest.CheckText(text)
	})
	flags.Func("rename", "rename classes by `OLD=NEW,...`; with nothing after = a class is left out",
		func(text string) error {
			for pair := range strings.SplitSeq(text, ",") {
				old, name, ok := strings.Cut(pair, "=")
				old = strings.TrimSpace(old)
				if !ok || old == "" {
					return errors.New("write OLD=NEW, such as truck=car,van=car")
				}
				if err := ingest.CheckText(name); err != nil {
					return err
				}
				put(&s.Rename, strings.ToLower(old), strings.TrimSpace(name))
			}
			return nil
		})
}

// put sets a key of a map, which stays nil until a flag gives it one.
func put[Map ~map[string]Value, Value any](m *Map, key string, value Value) {
	if *m == nil {
		*m = Map{}
	}
	(*m)[key] = value
}

func addKeepIDsFlag(flags *pflag.FlagSet, keep *bool) {
	flags.BoolVar(keep, "keep-ids", false, "take each id as one object, even if it jumps, is shared or has a twin")
}

func addRateFlag(flags *pflag.FlagSet, rate *float64) {
	flags.Func("fps", "frame `RATE` per second, such as 25 or 30000/1001", func(text string) (err error) {
		*rate, err = ingest.ParseRate(text)
		return err
	})
}

// addBoxFlags adds the flags that say what a table's coordinates mean.
func addBoxFlags(flags *pflag.FlagSet, shape *ingest.Shape, units *ingest.Units) {
	flags.Func("box", "`KIND` of box that four numbers give: corners, corner (and size) or centre (and size)", func(text string) (err error) {
		*shape, err = ingest.ParseShape(text)
		return err
	})
	const usage = "`UNITS` of the coordinates: pixels, fraction or percent (of the frame); " +
		"on a map, m, cm, mm, ft, yd or degrees"
	flags.Func("units", usage, func(text string) (err error) {
		*units, err = ingest.ParseUnits(text)
		return err
	})
}
