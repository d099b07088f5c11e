package ingest

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// Cleaning repairs a tracker's output. The zero value changes nothing.
type Cleaning struct {
	// Stitch joins a track that ends to one that starts where it was heading, with at most this gap between them.
	Stitch Gap
	// FillGaps fills in the boxes of a track that is missing for at most this long. It defaults to Stitch.
	FillGaps *Gap
	// Smooth averages each box with its neighbours over this long, against jitter.
	Smooth Gap
	// MergeRiders makes one object of a person and the bicycle or motorcycle under them.
	MergeRiders bool
}

// Gap is a length of time, in frames or in seconds.
type Gap struct {
	Frames  int
	Seconds float64
}

// MaxGap is the most frames that cleaning bridges.
const MaxGap = stitch.MaxGap

// ParseGap reads "10", "10f" or "0.5s".
func ParseGap(text string) (Gap, error) {
	spelled := strings.ToLower(strings.TrimSpace(text))
	if number, ok := strings.CutSuffix(spelled, "s"); ok {
		if seconds, err := strconv.ParseFloat(number, 64); err == nil && seconds >= 0 && seconds <= MaxGap {
			return Gap{Seconds: seconds}, nil
		}
	} else if frames, err := strconv.Atoi(strings.TrimSuffix(spelled, "f")); err == nil && frames >= 0 && frames <= MaxGap {
		return Gap{Frames: frames}, nil
	}
	return Gap{}, fault.New(fault.BadValue, "invalid length %q", text).WithHint("give seconds (0.5s) or up to %d frames (10f)", MaxGap)
}

func (g Gap) frames(video *tracks.Video) (int32, error) {
	if g.Seconds == 0 {
		return int32(g.Frames), nil
	}
	if video.FPS == 0 {
		return 0, fault.New(fault.NotReady, "video %q has no frame rate, so %g s cannot be counted in frames", video.Name, g.Seconds).
			WithHint("give %s, or a length in frames, such as 25f", hint.Either("FPS", "--fps"))
	}
	return int32(min(math.Round(g.Seconds*video.FPS), MaxGap)), nil
}

func (c *Collector) clean(video *tracks.Video) error {
	cleaning, report := c.options.Cleaning, &c.Report
	stitchGap, err := cleaning.Stitch.frames(video)
	if err != nil {
		return err
	}
	fillGap := stitchGap
	if cleaning.FillGaps != nil {
		if fillGap, err = cleaning.FillGaps.frames(video); err != nil {
			return err
		}
	}
	if stitchGap > 0 {
		report.Change("broken tracks stitched to the one before", stitchTracks(video, stitchGap))
	}
	if fillGap > 0 {
		filled, err := fillGaps(video, fillGap)
		if err != nil {
			return err
		}
		report.Change("boxes filled in across gaps", filled)
	}
	if cleaning.MergeRiders {
		report.Change("people merged with the bicycle or motorcycle under them", mergeRiders(video))
	}
	window, err := cleaning.Smooth.frames(video)
	if err != nil {
		return err
	}
	if window > 1 {
		for i := range video.Objects {
			smooth(&video.Objects[i], int(window/2))
		}
		report.Change("tracks smoothed", len(video.Objects))
	}
	report.broken.count(video, stitchGap == 0, fillGap == 0)
	return nil
}

// breaks counts the signs that tracks are broken.
type breaks struct {
	joinable, gaps int
	stride         int32 // of a video in which no two frames are neighbours
}

func (b *breaks) count(video *tracks.Video, joinable, gaps bool) {
	longest := int32(stitch.Second(video.FPS))
	if joinable {
		b.joinable += len(findJoins(video, longest))
	}
	if !gaps {
		return
	}
	short, smallest := 0, int32(math.MaxInt32)
	for i := range video.Objects {
		frames := video.Objects[i].Frames
		if span := lifetime(&video.Objects[i]); len(frames) > 1 && int(span.Last-span.First) == len(frames)-1 {
			smallest = 1
			continue
		}
		for k := 1; k < len(frames); k++ {
			step := frames[k] - frames[k-1]
			if smallest = min(smallest, step); step > 1 && step-1 <= longest {
				short++
			}
		}
	}
	if smallest > 1 && smallest < math.MaxInt32 {
		b.stride = max(b.stride, smallest)
	} else {
		b.gaps += short
	}
}

func (b *breaks) notes() []string {
	var notes []string
	if b.joinable > 0 {
		notes = append(notes, fmt.Sprintf("broken: tracks that start where another has just ended: %d; %s",
			b.joinable, hint.Either(
				"give each object one id in the rows, or import them from a file, where they can be stitched",
				"--stitch 1s joins them, and --smooth 0.5s steadies a tracker's boxes")))
	}
	if b.gaps > 0 {
		notes = append(notes, fmt.Sprintf("broken: short gaps within tracks, which split events: %d; %s",
			b.gaps, hint.Either(
				"bridge them in a query with Tolerate, or add the missing rows",
				"--fill-gaps 1s fills them")))
	}
	if b.stride > 0 {
		notes = append(notes, fmt.Sprintf("broken: boxes are %d frames apart in some videos, so nothing lasts there; "+
			hint.Either(
				"divide their frame numbers and their rate by %[1]d",
				"--fill-gaps %[2]df fills in the rest"),
			b.stride, b.stride-1))
	}
	return notes
}
