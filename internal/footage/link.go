package footage

import (
	"cmp"
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

var extensions = strings.Fields(".mp4 .m4v .mov .mkv .webm .avi .mpg .mpeg .ts .mts .m2ts .flv .wmv .ogv .mxf .3gp .h264 .gif")

// Linker finds the footage of imported videos, in one file or in a folder of files named after them.
type Linker struct {
	place  string
	single bool
	byName map[string][]string // paths, by name and by path in the folder, in lower case without extension
	report *ingest.Report

	linked  int
	strange string // a video that was given the single file, and is not named after it
	last    File
}

// NewLinker looks at a file or a folder.
func NewLinker(place string, report *ingest.Report) (*Linker, error) {
	info, err := os.Stat(place)
	if err != nil {
		return nil, fault.New(fault.BadValue, "there is no footage at %s", place)
	}
	l := &Linker{place: place, single: !info.IsDir(), byName: map[string][]string{}, report: report}
	if l.single {
		l.byName[bare(filepath.Base(place))] = []string{place}
		return l, nil
	}
	return l, fs.WalkDir(os.DirFS(place), ".", func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() && entry.Name()[0] != '.' && isFootage(path) {
			for _, name := range slices.Compact([]string{bare(path), bare(entry.Name())}) {
				l.byName[name] = append(l.byName[name], filepath.Join(place, path))
			}
		}
		return err
	})
}

func isFootage(path string) bool {
	return slices.Contains(extensions, strings.ToLower(filepath.Ext(path)))
}

func bare(path string) string { return strings.ToLower(strings.TrimSuffix(path, filepath.Ext(path))) }

// named returns the files that a video is named after. Words may follow, as in clip7_tracks, but not numbers.
func (l *Linker) named(video string) []string {
	if video = strings.ToLower(video); isFootage(video) {
		video = bare(video)
	}
	for _, name := range []string{video, filepath.Base(video)} {
		for l.byName[name] == nil {
			cut := strings.LastIndexAny(name, "_-. ")
			if cut < 0 || !l.single && strings.ContainsAny(name[cut:], "0123456789") {
				break
			}
			name = name[:cut]
		}
		if paths := l.byName[name]; paths != nil {
			return paths
		}
	}
	return nil
}

// Link gives a video its footage, and from that the rate and size that it lacks.
func (l *Linker) Link(ctx context.Context, video *tracks.Video) (err error) {
	paths := l.named(video.Name)
	if l.single && paths == nil {
		paths, l.strange = []string{l.place}, video.Name
	}
	switch {
	case paths == nil:
		l.report.LeaveOut("footage of videos that no file in "+l.place+" is named after", 1, video.Name)
		return nil
	case len(paths) > 1:
		return fault.New(fault.Duplicate, "both %s and %s could be the footage of video %q", paths[0], paths[1], video.Name).
			WithHint("give a folder that holds only one")
	case l.strange != "" && l.linked > 0:
		return fault.New(fault.BadValue, "there are several videos, and %q is not named after %s", l.strange, l.place).
			WithHint("give %s a folder with a file named after each video", hint.Either("Footage", "--video"))
	}
	if l.last, err = Probe(ctx, paths[0]); err != nil {
		return err
	}
	l.linked++
	if video.Footage = l.last.Path; video.FPS == 0 {
		video.FPS = l.last.FPS
	}
	if video.Width == 0 {
		video.Width, video.Height = l.last.Width, l.last.Height
	}
	return nil
}

// Uneven returns the times of the frames of the video that was linked last, if they are its footage's and those are uneven.
func (l *Linker) Uneven(video *tracks.Video) *walltime.Timeline {
	if video.Footage == "" || !l.last.uneven {
		return nil
	}
	// A rate that was given may be the one that the camera meant to keep.
	timeline := l.last.timeline(video.StartFrame)
	span, _ := video.Span()
	if video.FPS < l.last.FPS && !l.last.hasFramesOf(video.Info, span.Last) || int(span.Last-video.StartFrame) >= len(l.last.times) {
		return nil
	}
	return timeline
}

// Finish gives the video that was linked last its footage's duration. It notes where the two do not fit,
// and adds colours if asked.
func (l *Linker) Finish(ctx context.Context, video *tracks.Video, colours bool) error {
	file := l.last
	if video.Footage == "" {
		return nil
	}
	span, _ := video.Span()
	aligned, length := file.Align(video.Info, span.Last), file.Seconds
	if aligned.frameForFrame {
		length = float64(len(file.times)) / video.FPS
	}
	switch {
	case file.uneven || sameRate(video.FPS, file.FPS):
	case aligned.frameForFrame:
		l.report.Assume("tracks at %.4g frames a second match their footage at %.4g frame for frame", video.FPS, file.FPS)
	default:
		l.report.Assume("tracks at %.4g frames a second keep time with their footage at %.4g", video.FPS, file.FPS)
	}
	video.Duration = cmp.Or(video.Duration, time.Duration(length*float64(time.Second)))
	if video.Width != file.Width || video.Height != file.Height {
		l.report.Assume("boxes in a frame of %dx%d are scaled to their footage of %dx%d when drawn", video.Width, video.Height, file.Width, file.Height)
	}
	if float64(span.Last-video.StartFrame)/video.FPS > length+1 {
		l.report.Assume("%s is the footage of video %q, though it ends before the tracks do", file.Path, video.Name)
	}
	if !colours {
		return nil
	}
	given, err := aligned.AddColours(ctx, video)
	l.report.Change("objects given a color from the footage", given)
	return err
}

// End refuses footage that no video has.
func (l *Linker) End() error {
	if l.linked == 0 {
		return fault.New(fault.BadValue, "no file in %s is named after a video", l.place).
			WithHint("name each file after its video, as in NAME.mp4; %s lists the videos",
				hint.Either("DryRun without Footage", "--dry-run without --video"))
	}
	return nil
}
