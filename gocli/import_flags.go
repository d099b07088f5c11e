package main

import (
	"context"
	"errors"
	"math"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"equivocal/internal/ingest"
)

// addFootageFlags adds the flags that say what the tracks were made from.
func (j *importJob) addFootageFlags(flags *pflag.FlagSet) {
	var size frameSize
	flags.Var(&size, "size", "frame size in pixels")
	addRateFlag(flags, &j.ingest.FPS)
	j.setUps = append(j.setUps, func(context.Context) error {
		j.ingest.Width, j.ingest.Height = size.width, size.height
		return nil
	})
}

// addFileFlags adds the flags that say how to read the files.
func (j *importJob) addFileFlags(flags *pflag.FlagSet) {
	table := &j.read.Table
	flags.StringVar(&j.read.Format, "format", "", "read every file in this `FORMAT`")
	flags.StringVar(&table.Video, "name", "", "`NAME` for the video of a file that holds one (default: after the file)")
	flags.Func("columns", "a table's `COLUMNS`: all in order (frame,id,x1,y1,x2,y2,-), or by role (frame=Step,id=Fish)", func(text string) (err error) {
		table.Columns, err = ingest.ParseColumns(text)
		return err
	})
	addBoxFlags(flags, &table.Shape, &j.ingest.Units)
	flags.Func("decimal", "decimal `MARK` of a table's numbers: point or comma", func(text string) error {
		mark, ok := map[string]ingest.Decimal{"point": ingest.DecimalPoint, "comma": ingest.DecimalComma}[text]
		if !ok {
			return errors.New("choose point or comma")
		}
		table.Decimal = mark
		return nil
	})
}

// addCleaningFlags adds the flags that change or leave out tracks.
func (j *importJob) addCleaningFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&j.ingest.SkipBadBoxes, "skip-bad-boxes", false, "leave out inverted, infinite and NaN boxes instead of refusing the file")
	flags.Func("min-score", "leave out boxes with a lower `SCORE`", func(text string) error {
		score, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(score) {
			return errors.New("give a number")
		}
		j.ingest.MinScore = &score
		return nil
	})
	cleaning := &j.ingest.Cleaning
	flags.Func("stitch", "join broken tracks across a `GAP` of up to, say, 1s or 25f, and fill such gaps", func(text string) (err error) {
		cleaning.Stitch, err = ingest.ParseGap(text)
		return err
	})
	flags.Func("fill-gaps", "fill in the boxes of a track that is missing for a `GAP` of up to, say, 0.5s or 10f", func(text string) error {
		gap, err := ingest.ParseGap(text)
		cleaning.FillGaps = &gap
		return err
	})
	flags.Func("smooth", "against jitter, average each box over a `WINDOW` such as 0.5s or 9f", func(text string) (err error) {
		cleaning.Smooth, err = ingest.ParseGap(text)
		return err
	})
	flags.BoolVar(&cleaning.MergeRiders, "merge-riders", false, "make one cyclist of a person and the bicycle under them; likewise motorcyclists")
	flags.Func("class", "`CLASS` for objects that have none", func(text string) error {
		j.ingest.DefaultClass = strings.TrimSpace(text)
		return ingest.CheckText(text)
	})
	j.ingest.Classes = map[string]string{}
	flags.Func("rename", "rename classes by `OLD=NEW,...`; with nothing after = a class is left out", func(text string) error {
		for pair := range strings.SplitSeq(text, ",") {
			old, name, ok := strings.Cut(pair, "=")
			if old = strings.TrimSpace(old); !ok || old == "" {
				return errors.New("write OLD=NEW, such as truck=car,van=car")
			}
			if err := ingest.CheckText(name); err != nil {
				return err
			}
			j.ingest.Classes[strings.ToLower(old)] = strings.TrimSpace(name)
		}
		return nil
	})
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
	flags.Func("units", "`UNITS` of the coordinates: pixels, fraction or percent (of the frame)", func(text string) (err error) {
		*units, err = ingest.ParseUnits(text)
		return err
	})
}
