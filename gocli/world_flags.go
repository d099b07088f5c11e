package main

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/pflag"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/calibration"
	"equivocal/internal/formats"
	"equivocal/internal/ingest/manifest"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// manifestFlags say which camera filmed each video and when.
type manifestFlags struct {
	manifest.Manifest
	path string
}

// manifestFlagNames are the flags that manifestFlags adds.
var manifestFlagNames = []string{"camera", "meta", "start", "timezone", "duration", "name-pattern", "manifest"}

func (m *manifestFlags) add(flags *pflag.FlagSet) {
	m.Common = manifest.Fields{}
	common := func(key, usage string) {
		flags.Func(key, usage, func(text string) error {
			m.Common[key] = text
			return nil
		})
	}
	common(manifest.Camera, "`NAME` of the camera, which owns zones and calibration")
	flags.Func("meta", "metadata to filter on, as `KEY=VALUE`; may be repeated", func(text string) error {
		key, value, err := cutPair(text)
		m.Common[key] = value
		return err
	})
	common(manifest.Start, "`TIME` of the first frame, such as \"2026-03-29 14:30:00\"")
	common(manifest.TimeZone, "the camera's time `ZONE`, such as Europe/Berlin or +02:00")
	common(manifest.Duration, "`LENGTH` of each video, such as 1h (default: up to its last box)")
	flags.Func("name-pattern", "read start, camera and metadata from names like `PATTERN`, such as {camera}_%Y%m%d_%H%M%S", func(text string) (err error) {
		m.Pattern, err = walltime.ParsePattern(text)
		return err
	})
	flags.StringVar(&m.path, "manifest", "", "table `FILE` with a row for each video: video, camera, start, timezone, duration and any metadata")
}

// read reads the table, if one was named.
func (m *manifestFlags) read(ctx context.Context, a *app) error {
	if m.path == "" {
		return nil
	}
	records, err := formats.ReadRecords(ctx, m.path, a.stdin)
	if err != nil {
		return err
	}
	return m.AddRows(records)
}

// describeVideos applies the flags to stored videos: those named, or else those in the manifest, or else all.
func (a *app) describeVideos(ctx context.Context, db *client.Client, dataset string, names []string, m *manifestFlags) (err error) {
	if err := m.read(ctx, a); err != nil {
		return err
	}
	if names == nil {
		if names, err = db.ChooseVideos(ctx, dataset, nil); err != nil {
			return err
		}
		if names = slices.DeleteFunc(names, func(name string) bool { return m.path != "" && !m.Names(name) }); len(names) == 0 {
			return fault.New(fault.BadValue, "the manifest names none of the videos of dataset %q", dataset)
		}
	}
	videos := make([]client.VideoFields, len(names))
	for i, name := range names {
		if videos[i], err = m.Of(name); err != nil {
			return err
		}
	}
	changed, err := db.SetVideos(ctx, dataset, videos...)
	if err == nil {
		a.note("described %s", output.Counted(changed, "video"))
	}
	return err
}

// addSizesFlag adds --object-size.
func addSizesFlag(flags *pflag.FlagSet, sizes calibration.Sizes) {
	flags.Func("object-size", "length and breadth of classes in metres, as `CLASS=LxB,...`, such as car=4.4x1.8", func(text string) error {
		for pair := range strings.SplitSeq(text, ",") {
			class, size, _ := strings.Cut(pair, "=")
			length, breadth, _ := strings.Cut(size, "x")
			along, alongErr := strconv.ParseFloat(length, 64)
			across, acrossErr := strconv.ParseFloat(breadth, 64)
			if alongErr != nil || acrossErr != nil {
				return errors.New("write a class, its length and its breadth, as in car=4.4x1.8")
			}
			sizes[strings.ToLower(strings.TrimSpace(class))] = [2]float64{along, across}
		}
		return sizes.Check()
	})
}

// addWorldFlags adds the flags that say where and when the footage was filmed.
func (j *importJob) addWorldFlags(flags *pflag.FlagSet) {
	var described manifestFlags
	described.add(flags)
	moving := flags.Bool("moving", false, "the camera moves, so motion in the picture is not motion in the world")
	flags.StringVar(&j.read.Poses, "poses", "", "`FOLDER` of KITTI oxts or poses files (default: beside the labels' folder)")
	sizes := calibration.Sizes{}
	addSizesFlag(flags, sizes)
	j.ingest.Prepare = append(j.ingest.Prepare, func(v *tracks.Video) error {
		if described.path != "" && !described.Names(v.Name) {
			return fault.New(fault.BadValue, "the manifest has no row for video %q", v.Name)
		}
		v.Moving = v.Moving || *moving
		return described.Describe(v.Name, &v.Info)
	})
	j.ingest.Finish = append(j.ingest.Finish, func(v *tracks.Video) error {
		sizes.Apply(v)
		return nil
	})
	j.setUps = append(j.setUps, func(ctx context.Context) (err error) {
		if described.Pattern != nil {
			j.read.NameFolders = described.Pattern.Folders()
		}
		if j.ingest.Zone, err = described.Zone(); err != nil {
			return err
		}
		return described.read(ctx, j.app)
	})
}
