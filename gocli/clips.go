package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/footage"
	"equivocal/internal/ingest"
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
}

func clipsCommand(a *app) *cobra.Command {
	job := &clipsJob{app: a, pad: ingest.Gap{Seconds: 1}}
	command := &cobra.Command{
		Use:   "clips DATASET QUERY FOLDER",
		Short: "Cut a query's events from the footage, with their objects' boxes drawn",
		Long:  "Write an MP4 for each of a query's events into FOLDER. The footage must have been linked with import --video.",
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
	found, err := db.FindWith(ctx, j.dataset, j.query, j.find)
	if err != nil {
		return err
	}
	events, err := j.choose(found, videos)
	if err != nil {
		return err
	}
	paths, err := j.paths(events)
	if err != nil {
		return err
	}
	status := output.NewStatus(j.stderr)
	defer status.Clear()
	clips, files := output.NewTable("file", "video", "first_frame", "last_frame", "objects"), map[string]footage.File{}
	for i, e := range events {
		status.Show("cutting: %d of %d", i+1, len(events))
		video := videos[e.Video]
		if _, probed := files[e.Video]; !probed {
			if files[e.Video], err = footage.Probe(ctx, video.Footage); err != nil {
				return err
			}
		}
		if err := j.cut(ctx, db, video, files[e.Video], e, paths[i]); err != nil {
			return err
		}
		clips.Add(output.Text(paths[i]), output.Text(e.Video), output.Int(e.FirstFrame), output.Int(e.LastFrame), objectsCell(e.Objects))
	}
	status.Clear()
	return j.printCounted(clips, "clip")
}

// choose returns the events to cut, and says which it passes over.
func (j *clipsJob) choose(found []client.Event, videos map[string]client.Video) ([]client.Event, error) {
	events := slices.DeleteFunc(slices.Clone(found), func(e client.Event) bool { return videos[e.Video].Footage == "" })
	if len(events) == 0 && len(found) > 0 {
		return nil, fault.New(fault.NotReady, "no video with an event, such as %q, has footage", found[0].Video).
			WithHint("import the tracks again with --video FILE or --video FOLDER; labels are kept")
	}
	if len(events) < len(found) {
		j.note("left out %s in videos without footage", output.Counted(len(found)-len(events), "event"))
	}
	if j.limit > 0 && len(events) > j.limit {
		j.note("cutting the first %d of %d events; --limit 0 cuts them all", j.limit, len(events))
		events = events[:j.limit]
	}
	return events, nil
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

func (j *clipsJob) cut(ctx context.Context, db *client.Client, row client.Video, file footage.File, e client.Event, path string) error {
	pad := j.pad.Frames + int(min(math.Round(j.pad.Seconds*row.FPS), ingest.MaxGap))
	span := tracks.Span{First: int32(max(0, e.FirstFrame-pad)), Last: int32(e.LastFrame + pad)}
	video, err := db.Tracks(ctx, j.dataset, row, span)
	if err != nil {
		return err
	}
	var marks []footage.Mark
	objects := video.ObjectsByID()
	for _, variable := range slices.Sorted(maps.Keys(e.Objects)) {
		if i, known := objects[e.Objects[variable]]; known && !j.plain {
			o := &video.Objects[i]
			marks = append(marks, footage.Mark{Object: o, Caption: fmt.Sprintf("%.20s: %.20s %.20s", variable, o.Property(tracks.Class), o.ID)})
		}
	}
	return align(file, row).Clip(ctx, video, span, marks, path)
}

func align(file footage.File, video client.Video) footage.Alignment {
	return file.Align(video.Info(), *cmp.Or(video.Last, new(int32)))
}
