package main

import (
	"context"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/gocli/internal/output"
	"equivocal/internal/ingest/manifest"
)

func setCommand(a *app) *cobra.Command {
	var size frameSize
	var changes client.Changes
	var described manifestFlags
	var sizes client.ObjectSizes
	packed := []string{"size", "fps", "segment"}
	command := &cobra.Command{
		Use:   "set DATASET",
		Short: "Set the frame size, frame rate, segment length, camera or start time of a dataset's videos",
		Example: "  equivocal set kitti --size 1242x375\n  equivocal set street --fps 25 --video north\n" +
			"  equivocal set roads --name-pattern '{camera}_%Y%m%d_%H%M' --timezone Europe/Berlin",
		Args: cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) error {
			db, err := a.connect(command.Context())
			if err != nil {
				return err
			}
			if slices.ContainsFunc(manifestFlagNames, command.Flags().Changed) {
				if err := a.describeVideos(command.Context(), db, args[0], changes.Videos, described); err != nil {
					return err
				}
			}
			if changes.Videos == nil {
				if err := a.setWatchCamera(command.Context(), db, args[0], described); err != nil {
					return err
				}
			}
			if len(sizes) > 0 {
				videos, err := db.SetObjectSizes(command.Context(), args[0], sizes, changes.Videos...)
				if err != nil {
					return err
				}
				a.note("gave objects their sizes in %s", output.Counted(videos, "video"))
			}
			if !slices.ContainsFunc(packed, command.Flags().Changed) {
				return nil
			}
			changes.Width, changes.Height = size.width, size.height
			changed, err := db.Set(command.Context(), args[0], changes)
			if err != nil {
				return err
			}
			a.note("changed %s, now in %s", output.Counted(changed.Videos, "video"), output.Counted(changed.Segments, "segment"))
			if changed.LabelsDropped > 0 {
				a.note("dropped %s", output.Counted(changed.LabelsDropped, "label"))
			}
			return nil
		},
	}
	flags := command.Flags()
	flags.Var(&size, "size", "frame size in pixels")
	addRateFlag(flags, &changes.FPS)
	flags.StringVar(&changes.Segment, "segment", "", "segment `LENGTH`: 5s, 20f or whole")
	flags.StringArrayVar(&changes.Videos, "video", nil, "change only the video with this `NAME`; may be repeated")
	flags.BoolVar(&changes.DropLabels, "drop-labels", false, "delete the labels whose frames no longer have tracks")
	addManifestFlags(flags, &described.common, &described.pattern, &described.path)
	addSizesFlag(flags, &sizes)
	command.MarkFlagsOneRequired(slices.Concat(packed, manifestFlagNames, []string{"object-size"})...)
	return command
}

// setWatchCamera passes on to a dataset's watch the way in which all its videos were given their cameras.
func (a *app) setWatchCamera(ctx context.Context, db *client.Client, dataset string, f manifestFlags) error {
	camera := f.common[manifest.Camera]
	if f.path != "" || camera == "" && !strings.Contains(f.pattern, "{camera}") {
		return nil
	}
	watched, err := db.SetWatchCamera(ctx, dataset, camera, f.pattern)
	if watched {
		a.note("the videos that its watch adds will get their camera in the same way")
	}
	return err
}
