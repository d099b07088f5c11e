package ingest

import (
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
