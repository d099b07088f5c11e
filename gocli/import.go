package main

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/gocli/internal/output"
	"equivocal/internal/formats"
	"equivocal/internal/ingest"
	"equivocal/internal/segment"
)

// importJob is one run of the import command.
type importJob struct {
	*app
	dataset string
	paths   []string
	dryRun  bool
	read    formats.Options
	ingest  ingest.Options
	store   client.ImportOptions
	// restored is set if the file was an export.
	restored *client.Restored
	// setUps run in order once the flags are parsed, to complete the options.
	setUps []func(context.Context) error
	// additions run before the tracks are read, to add what other files say of them.
	additions []func(context.Context, *ingest.Collector) error
}

func importCommand(a *app) *cobra.Command {
	job := &importJob{app: a}
	command := &cobra.Command{
		Use:   "import DATASET PATH...",
		Short: "Import object tracks from files or folders",
		Long: `Import object tracks from files, folders, or - for standard input. Files may be gzipped.

Each file's format is recognized from its content: ` + strings.Join(formats.Names(), ", ") + `.
The import is all or nothing. A video replaces the one of its name, and keeps its labels.`,
		Example: `  equivocal import street tracks.csv --fps 25 --size 1920x1080
  equivocal import kitti training/ --size 1242x375
  equivocal import fish run7.txt --columns frame,id,cx,cy --dry-run`,
		Args: cobra.MinimumNArgs(2),
		RunE: func(command *cobra.Command, args []string) error {
			job.dataset, job.paths = args[0], args[1:]
			if err := checkNotAPath(job.dataset); err != nil {
				return err
			}
			return job.run(command.Context())
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	job.addFootageFlags(flags)
	job.addVideoFlags(flags)
	flags.StringVar(&job.store.Segment, "segment", "", "segment `LENGTH`: 5s, 20f or whole (default: as before, or 5s)")
	flags.BoolVar(&job.dryRun, "dry-run", false, "read and check everything, list the videos, and store nothing")
	flags.BoolVar(&job.store.DropLabels, "drop-labels", false, "delete the labels of segments that would no longer exist")
	job.addWorldFlags(flags)
	job.addFileFlags(flags)
	job.addSecondFileFlags(flags)
	job.addCleaningFlags(flags)
	job.addRestoreFlags(flags)
	return command
}

// checkNotAPath catches "import *.csv", which would name a dataset after the first file and leave that file out.
func checkNotAPath(dataset string) error {
	if _, err := os.Stat(dataset); err == nil && strings.ContainsAny(dataset, "./") {
		return fault.New(fault.BadValue, "%s is a file or a folder, but the first argument is the dataset's name", dataset).
			WithHint("put a name first, as in: equivocal import street tracks.csv")
	}
	return nil
}

func (j *importJob) run(ctx context.Context) error {
	rule, err := segment.ParseRule(j.store.Segment)
	if err != nil {
		return err
	}
	for _, setUp := range j.setUps {
		if err := setUp(ctx); err != nil {
			return err
		}
	}
	var db *client.Client
	if !j.dryRun {
		if db, err = j.connect(ctx); err != nil {
			return err
		}
	}
	collector := ingest.New(j.ingest)
	defer collector.Close()
	status := output.NewStatus(j.stderr)
	defer status.Clear()
	j.read.Stdin, j.read.Progress = j.stdin, status.Reading
	for _, add := range j.additions {
		if err := add(ctx, collector); err != nil {
			return err
		}
	}
	if err := formats.Read(ctx, collector, j.paths, j.read); err != nil {
		return err
	}
	if j.restored != nil {
		status.Clear()
		j.noteRestored()
		return nil
	}
	if j.dryRun {
		return j.rehearse(ctx, collector, rule, status)
	}
	j.store.Progress = func(done client.ImportSummary) {
		status.Show("storing: %s, %s", output.Counted(done.Videos, "video"), output.Counted(done.Boxes, "box"))
	}
	summary, err := db.Import(ctx, j.dataset, collector.Videos(ctx), j.store)
	if err != nil {
		return err
	}
	status.Clear()
	j.noteImport("imported", summary, &collector.Report)
	return nil
}

// rehearse does all that an import does short of storing, and lists the videos.
func (j *importJob) rehearse(ctx context.Context, collector *ingest.Collector, rule segment.Rule, status *output.Status) error {
	videos := output.NewTable("video", "fps", "size", "first_frame", "last_frame", "segments", "objects", "boxes")
	var summary client.ImportSummary
	for video, err := range collector.Videos(ctx) {
		if err != nil {
			return err
		}
		segments, err := segment.Cut(video, rule)
		if err != nil {
			return err
		}
		var rate, size output.Cell
		if video.FPS != 0 {
			rate = output.Float(video.FPS, 2)
		}
		if video.Width != 0 {
			size = output.Text(fmt.Sprintf("%dx%d", video.Width, video.Height))
		}
		span, _ := video.Span()
		videos.Add(output.Text(video.Name), rate, size, output.Int(span.First), output.Int(span.Last),
			output.Int(len(segments)), output.Int(len(video.Objects)), output.Int(video.Boxes()))
		summary.Segments += len(segments)
		status.Show("checking: %s", output.Counted(len(videos.Rows), "video"))
	}
	status.Clear()
	report := &collector.Report
	summary.Videos, summary.Objects, summary.Boxes = report.Videos, report.Objects, report.Boxes
	if err := j.print(videos); err != nil {
		return err
	}
	j.noteImport("would import", summary, report)
	return nil
}

func (j *importJob) noteTotals(verb string, summary client.ImportSummary, relationships int) {
	held := []string{output.Counted(summary.Segments, "segment"), output.Counted(summary.Objects, "object"), output.Counted(summary.Boxes, "box")}
	if relationships > 0 {
		held = append(held, output.Counted(relationships, "relationship"))
	}
	j.note("%s %s into %s: %s", verb, output.Counted(summary.Videos, "video"), j.dataset, strings.Join(held, ", "))
}

func (j *importJob) noteImport(verb string, summary client.ImportSummary, report *ingest.Report) {
	j.noteTotals(verb, summary, report.Relationships)
	if summary.Replaced > 0 {
		j.note("  replaced %s of the same name", output.Counted(summary.Replaced, "video"))
	}
	if summary.LabelsDropped > 0 {
		j.note("  dropped %s", output.Counted(summary.LabelsDropped, "label"))
	}
	for _, note := range report.Notes() {
		j.note("  %s", output.Printable(note))
	}
	if report.WithoutRate > 0 {
		j.note("  unknown: the frame rate of %s, so queries cannot use seconds; give --fps here or to set", output.Counted(report.WithoutRate, "video"))
	}
	if report.WithoutSize > 0 {
		j.note("  unknown: the frame size of %s, so queries cannot use halves of the frame; give --size here or to set", output.Counted(report.WithoutSize, "video"))
	}
}
