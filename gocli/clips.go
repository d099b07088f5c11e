package main

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/footage"
	"equivocal/internal/ingest"
	"equivocal/internal/paint"
	"equivocal/internal/report"
	"equivocal/tracks"
)

// clipsJob is one run of the clips command.
type clipsJob struct {
	*app
	dataset, query, folder string
	find                   client.FindOptions
	limit                  int
	pad                    ingest.Gap
	plain, replace         bool
	films                  report.Films
}

func clipsCommand(a *app) *cobra.Command {
	job := &clipsJob{app: a, pad: ingest.Gap{Seconds: 1}, films: report.Films{}}
	command := &cobra.Command{
		Use:   "clips DATASET QUERY FOLDER",
		Short: "Write a query's events as video files, with their objects marked",
		Long: `Write an MP4 for each of a query's events into FOLDER.

It is cut from the footage that import --video has linked. Without footage, the tracks are drawn alone.`,
		Example: `  equivocal clips street "Car(a), Cyclist(b), Near(a, b)" near-misses
  equivocal clips street overtake clips --video north --pad 3s --limit 10`,
		Args: cobra.ExactArgs(3),
		RunE: func(command *cobra.Command, args []string) error {
			job.dataset, job.query, job.folder = args[0], args[1], args[2]
			return job.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.StringArrayVar(&job.find.Videos, "video", nil, "look only in the video with this `NAME`; may be repeated")
	addWhereFlag(command, &job.find.Filter)
	addVerdictFlag(command, &job.find.Verdicts)
	flags.StringVar(&job.find.SortBy, "sort", "", "cut the worst events first, by this `MEASURE`: "+strings.Join(client.Measures, ", "))
	flags.IntVar(&job.limit, "limit", 100, "cut at most `N` clips; 0 is no limit")
	flags.Func("pad", "`TIME` to show before and after each event, such as 2s or 10f (default 1s)", func(text string) (err error) {
		job.pad, err = ingest.ParseGap(text)
		return err
	})
	flags.BoolVar(&job.plain, "no-boxes", false, "draw nothing on the footage")
	flags.BoolVar(&job.replace, "replace", false, "replace clips that are in the folder already")
	return command
}

func (j *clipsJob) run(ctx context.Context) error {
	db, err := j.connect(ctx)
	if err != nil {
		return err
	}
	videos, err := videosByName(ctx, db, j.dataset)
	if err != nil {
		return err
	}
	events, err := db.FindWith(ctx, j.dataset, j.query, j.find)
	if err != nil {
		return err
	}
	if j.limit > 0 && len(events) > j.limit {
		j.note("cutting the first %d of %d events; --limit 0 cuts them all", j.limit, len(events))
		events = events[:j.limit]
	}
	paths, err := j.paths(events)
	if err != nil {
		return err
	}
	status := output.NewStatus(j.stderr)
	defer status.Clear()
	clips := output.NewTable("file", "video", "first_frame", "last_frame", "objects")
	for i, e := range events {
		status.Show("cutting: %d of %d", i+1, len(events))
		if err := j.cut(ctx, db, videos[e.Video], e, paths[i]); err != nil {
			return err
		}
		clips.Add(output.Text(paths[i]), output.Text(e.Video), output.Int(e.FirstFrame), output.Int(e.LastFrame), output.Pairs(e.Objects))
	}
	status.Clear()
	return j.printCounted(clips, "clip")
}

var unsafeInNames = regexp.MustCompile(`[^\pL\pN]+`)

// paths names each event's clip, and makes their folder.
func (j *clipsJob) paths(events []client.Event) ([]string, error) {
	var paths []string
	for i, e := range events {
		video := strings.Trim(unsafeInNames.ReplaceAllString(e.Video, "-"), "-")
		path := filepath.Join(j.folder, fmt.Sprintf("%03d_%.50s_%d-%d.mp4", i+1, video, e.FirstFrame, e.LastFrame))
		if _, err := os.Lstat(path); err == nil && !j.replace {
			return nil, fault.New(fault.Duplicate, "%s exists", path).WithHint("choose another folder, or give --replace")
		}
		paths = append(paths, path)
	}
	return paths, os.MkdirAll(j.folder, 0o777)
}

func (j *clipsJob) cut(ctx context.Context, db *client.Client, video client.Video, e client.Event, path string) error {
	pad := j.pad.Frames + int(min(math.Round(j.pad.Seconds*cmp.Or(video.FPS, paint.AssumedFPS)), ingest.MaxGap))
	span := tracks.Span{First: int32(max(0, e.FirstFrame-pad)), Last: int32(e.LastFrame + pad)}
	if j.plain && video.Footage != "" {
		e.Objects = nil
	}
	scene, err := report.SceneOf(ctx, db, j.dataset, video, span, e.Objects)
	if err != nil {
		return err
	}
	if video.Footage == "" {
		return footage.Animate(ctx, scene, span, path)
	}
	aligned, err := j.films.Of(ctx, video)
	if err != nil {
		return err
	}
	return aligned.Clip(ctx, scene, span, path)
}
