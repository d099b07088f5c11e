package ingest

import (
	"math"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// steadyRate gives a video whose frames came at an uneven rate a steady one, and renumbers its stamps.
// It returns how the boxes are to follow, or nil. The footage's own times come before the timestamps.
func (c *Collector) steadyRate(video *tracks.Video, stamps []walltime.Stamp) (*retiming, error) {
	var timeline *walltime.Timeline
	if c.options.UnevenFootage != nil {
		timeline = c.options.UnevenFootage(video)
	}
	if timeline == nil && c.options.Growing {
		return nil, CheckSteady(video, stamps)
	}
	if timeline == nil {
		if timeline = unevenStamps(video, stamps); timeline != nil && video.Footage != "" {
			return nil, fault.New(fault.BadValue,
				"video %q: its timestamps come at an uneven rate, and its footage at a steady one", video.Name).
				WithHint("import it without the footage, or leave the column out with %s", hint.Columns("skip=NAME"))
		}
	}
	if timeline == nil {
		return nil, nil
	}
	r := &retiming{timeline, timeline.SteadyRate()}
	least, greatest := timeline.Rates()
	c.Report.Assume("frames that came at %.3g to %.3g a second are numbered again at a steady %g, with boxes moved "+
		"evenly in between; the number %s has each box's own frame", least, greatest, r.fps, SourceFrame)
	video.FPS = r.fps
	for i := range stamps {
		stamps[i].Frame = r.frame(stamps[i].Frame)
	}
	return r, nil
}

// CheckSteady refuses a growing video, which keeps its frame numbers, if its motion shows that they came unevenly.
func CheckSteady(video *tracks.Video, stamps []walltime.Stamp) error {
	timeline := unevenStamps(video, stamps)
	if timeline == nil || !timeline.Uneven() {
		return nil
	}
	const byChance = 20 // pixels, which jitter may give the few boxes that have come since a stall
	if byFrames, byStamps := bends(video, timeline); byStamps >= byFrames/2 || byFrames-byStamps < byChance {
		return nil
	}
	least, greatest := timeline.Rates()
	return fault.New(fault.Unsupported, "video %q: its frames come at %.3g to %.3g a second, so speeds would be wrong",
		video.Name, least, greatest).
		WithHint("number the frames by their time, as round(seconds * fps), or use a load that is not growing, "+
			"which does that; to take them as they are, leave the timestamps out with %s", hint.Columns("skip=NAME"))
}

// unevenStamps returns their timeline if it is the video's true pace, and not a steady one.
// Stamps that are coarse, or that jump as between two recordings, are left to walltime.Fit.
func unevenStamps(video *tracks.Video, stamps []walltime.Stamp) *walltime.Timeline {
	const rounding = 0.03 // seconds
	timeline := &walltime.Timeline{}
	for _, stamp := range stamps {
		seconds := stamp.Wall
		if !math.IsNaN(stamp.Offset) {
			seconds -= stamp.Offset
		}
		if n := len(timeline.Seconds); n == 0 || seconds > timeline.Seconds[n-1] {
			timeline.Frames, timeline.Seconds = append(timeline.Frames, stamp.Frame), append(timeline.Seconds, seconds)
		}
	}
	if len(timeline.Frames) < max(3, len(stamps)*9/10) || timeline.Drift() < rounding || timeline.Pauses() {
		return nil
	}
	// A pipeline may stamp steady frames as it gets round to them. The motion shows which clock is true.
	byFrames, byStamps := bends(video, timeline)
	if byStamps < byFrames/2 || timeline.Uneven() && byFrames >= byStamps/2 {
		return timeline
	}
	return nil
}

// bends sums how far boxes are from a steady course over a second, by each clock, wherever the two differ.
func bends(video *tracks.Video, timeline *walltime.Timeline) (byFrames, byStamps float64) {
	const differs = 0.03
	reach := max(1, int(timeline.MeanRate()/2))
	for _, o := range video.Objects {
		for row := reach; row+reach < len(o.Frames); row += 1 + reach/4 {
			a, b := row-reach, row+reach
			ofFrames := float64(o.Frames[row]-o.Frames[a]) / float64(o.Frames[b]-o.Frames[a])
			ofTime := (timeline.At(o.Frames[row]) - timeline.At(o.Frames[a])) / (timeline.At(o.Frames[b]) - timeline.At(o.Frames[a]))
			if math.Abs(ofTime-ofFrames) < differs {
				continue
			}
			for _, side := range [][]float64{o.X1, o.Y1, o.X2, o.Y2} {
				byFrames += math.Abs(side[row] - between(side[a], side[b], ofFrames, false))
				byStamps += math.Abs(side[row] - between(side[a], side[b], ofTime, false))
			}
		}
	}
	return byFrames, byStamps
}
