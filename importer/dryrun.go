package importer

import (
	"iter"

	"equivocal/client"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// Video is one that a dry run would store.
type Video struct {
	Name string
	tracks.Info
	Frames                   tracks.Span // the first and the last that hold a box
	Segments, Objects, Boxes int
}

// dryRun does all that an import does short of storing.
func dryRun(videos iter.Seq2[*tracks.Video, error], options client.ImportOptions) (Report, error) {
	rule, err := segment.ParseRule(options.Segment)
	if err != nil {
		return Report{}, err
	}
	var report Report
	for video, err := range videos {
		if err != nil {
			return Report{}, err
		}
		segments, err := segment.Cut(video, rule)
		if err != nil {
			return Report{}, err
		}
		span, _ := video.Span()
		checked := Video{video.Name, video.Info, span, len(segments), len(video.Objects), video.Boxes()}
		report.Checked = append(report.Checked, checked)
		report.Videos++
		report.Segments += checked.Segments
		report.Objects += checked.Objects
		report.Boxes += checked.Boxes
		if options.Progress != nil {
			options.Progress(report.ImportSummary)
		}
	}
	return report, nil
}
