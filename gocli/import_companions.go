package main

import (
	"context"

	"github.com/spf13/pflag"

	"equivocal/fault"
	"equivocal/internal/footage"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// addVideoFlags adds the flags that link video files.
func (j *importJob) addVideoFlags(flags *pflag.FlagSet) {
	place := flags.String("video", "", "link the footage: a video `FILE`, or a folder of files named after the videos")
	colours := flags.Bool("colors", false, "give each object its dominant color in the footage")
	firstFrame := flags.Int32("first-frame", 0, "`NUMBER` that the tracks give the footage's first frame (default: 1 for MOT and Label Studio, else 0)")
	var linker *footage.Linker
	j.setUps = append(j.setUps, func(ctx context.Context) error {
		if flags.Changed("first-frame") {
			j.ingest.Prepare = append(j.ingest.Prepare, func(video *tracks.Video) error {
				video.StartFrame = *firstFrame
				return ingest.CheckFrame(int64(*firstFrame))
			})
		}
		if *place == "" && *colours {
			return fault.New(fault.BadValue, "--colors needs the footage").WithHint("give --video FILE or --video FOLDER")
		}
		if *place != "" {
			j.ingest.Prepare = append(j.ingest.Prepare, func(video *tracks.Video) error { return linker.Link(ctx, video) })
			j.ingest.Finish = append(j.ingest.Finish, func(video *tracks.Video) error { return linker.Finish(ctx, video, *colours) })
		}
		return nil
	})
	j.additions = append(j.additions, func(_ context.Context, collector *ingest.Collector) (err error) {
		if *place != "" {
			linker, err = footage.NewLinker(*place, &collector.Report)
			collector.AtEnd(linker.End)
		}
		return err
	})
}

// addSecondFileFlags adds the flags that name tables about the objects.
func (j *importJob) addSecondFileFlags(flags *pflag.FlagSet) {
	for _, kind := range []struct {
		flag, usage string
		read        func(context.Context, *ingest.Collector, string, formats.Options) error
	}{
		{"attributes", "`TABLE` of attributes for each object, such as id,team", formats.ReadAttributes},
		{"relationships", "`TABLE` of relationships: subject,relationship,object,first_frame,last_frame", formats.ReadRelationships},
	} {
		flags.Func(kind.flag, kind.usage, func(path string) error {
			j.additions = append(j.additions, func(ctx context.Context, collector *ingest.Collector) error {
				return kind.read(ctx, collector, path, j.read)
			})
			return nil
		})
	}
}
