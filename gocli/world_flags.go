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
	"equivocal/internal/formats"
	"equivocal/internal/ingest/manifest"
	"equivocal/internal/walltime"
)

// manifestFlags say which camera filmed each video and when.
type manifestFlags struct {
	common        client.VideoFields
	pattern, path string
}

// manifestFlagNames are the flags that addManifestFlags adds.
var manifestFlagNames = []string{"camera", "meta", "start", "timezone", "duration", "name-pattern", "manifest"}

func addManifestFlags(flags *pflag.FlagSet, fields *client.VideoFields, pattern, path *string) {
	common := func(key, usage string) {
		flags.Func(key, usage, func(text string) error {
			put(fields, key, text)
			return nil
		})
	}
	common(manifest.Camera, "`NAME` of the camera, which owns zones and calibration")
	flags.Func("meta", "metadata to filter on, as `KEY=VALUE`; may be repeated", func(text string) error {
		key, value, err := cutPair(text)
		put(fields, key, value)
		return err
	})
	common(manifest.Start, "`TIME` of the first frame, such as \"2026-03-29 14:30:00\"")
	common(manifest.TimeZone, "the camera's time `ZONE`, such as Europe/Berlin or +02:00")
	common(manifest.Duration, "`LENGTH` of each video, such as 1h (default: up to its last box)")
	flags.Func("name-pattern", "read start, camera and metadata from names like `PATTERN`, such as {camera}_%Y%m%d_%H%M%S",
		func(text string) error {
			*pattern = text
			_, err := walltime.ParsePattern(text)
			return err
		})
	flags.StringVar(path, "manifest", "",
		"table `FILE` with a row for each video: video, camera, start, timezone, duration and any metadata")
}

// describeVideos applies the flags to stored videos: those named, or else those in the manifest, or else all.
func (a *app) describeVideos(ctx context.Context, db *client.Client, dataset string, names []string, f manifestFlags) error {
	m, err := formats.ReadManifest(ctx, f.common, f.pattern, f.path, a.stdin)
	if err != nil {
		return err
	}
	if names == nil {
		if names, err = db.ChooseVideos(ctx, dataset, nil); err != nil {
			return err
		}
		if names = slices.DeleteFunc(names, func(name string) bool { return f.path != "" && !m.Names(name) }); len(names) == 0 {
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
func addSizesFlag(flags *pflag.FlagSet, sizes *client.ObjectSizes) {
	flags.Func("object-size", "length and breadth of classes in metres, as `CLASS=LxB,...`, such as car=4.4x1.8", func(text string) error {
		for pair := range strings.SplitSeq(text, ",") {
			class, size, _ := strings.Cut(pair, "=")
			length, breadth, _ := strings.Cut(size, "x")
			along, alongErr := strconv.ParseFloat(length, 64)
			across, acrossErr := strconv.ParseFloat(breadth, 64)
			if alongErr != nil || acrossErr != nil {
				return errors.New("write a class, its length and its breadth, as in car=4.4x1.8")
			}
			put(sizes, strings.ToLower(strings.TrimSpace(class)), [2]float64{along, across})
		}
		return sizes.Check()
	})
}
