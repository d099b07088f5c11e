package tally

import (
	"cmp"
	"fmt"
	"iter"
	"time"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/predicate"
	"equivocal/internal/store"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// footage places a video's frames in time: on its camera's clock, or else counting from the Unix epoch as its start.
type footage struct {
	*store.Video
	length     time.Duration // of an interval
	byClock    bool
	timed      bool      // it has a frame rate, or no frames
	origin     time.Time // of its StartFrame
	start, end time.Time
	metadata   string   // the values by which it is grouped, as one key
	latest     interval // spares the calendar
}

// interval is one of those by which time is divided, or all time.
type interval struct{ start, end time.Time }

// usesClock decides whether intervals follow the cameras' clocks. It refuses videos that only partly have them.
func usesClock(dataset string, by Grouping, videos []*store.Video) (bool, error) {
	if by.Interval == 0 || by.Elapsed {
		return false, nil
	}
	var lacking *store.Video
	clocks := by.Clock
	for _, video := range videos {
		if video.Start.IsZero() {
			lacking = cmp.Or(lacking, video)
		} else {
			clocks = true
		}
	}
	if clocks && lacking != nil {
		return false, fault.New(fault.NotReady,
			"counting by the clock needs a start time, which video %q lacks", lacking.Name).
			WithHint("give it with: "+hint.Either(
				`SELECT equivocal.set_videos(%s, '[{"video": "NAME", "start": "TIME", "timezone": "ZONE"}]')`,
				"equivocal set %s --start TIME --timezone ZONE, or with --name-pattern or --manifest",
			)+"; or add the grouping elapsed, to count from each video's start", hint.Name(dataset))
	}
	return clocks, nil
}

func (t *Tally) newFootage(video *store.Video) (*footage, error) {
	f := &footage{Video: video, length: t.By.Interval, byClock: t.byClock}
	f.start, f.end, f.timed = video.Observed()
	f.origin = store.InZone(video.Start, video.TimeZone)
	length := f.end.Sub(f.start)
	switch {
	case f.length > 0 && !f.timed:
		return nil, predicate.Refusal("an interval", predicate.FrameRate, predicate.Everything, t.Dataset, f.Name)
	case length > walltime.Longest:
		return nil, tooMany()
	}
	if !f.byClock {
		frames, _ := video.Frames()
		f.origin = time.Unix(0, 0).UTC()
		f.start = f.at(frames.First)
		if f.end = f.start.Add(length); !f.timed {
			f.end = f.at(frames.Last + 1)
		}
	}
	for _, key := range t.By.Metadata {
		f.metadata += fmt.Sprintf("%q", video.Metadata[key])
	}
	return f, nil
}

// at is when a frame starts. Without a rate, only the order of such times has a meaning.
func (f *footage) at(frame int32) time.Time {
	return walltime.After(f.origin, int64(frame)-int64(f.StartFrame), cmp.Or(f.FPS, 1))
}

// within is at, but allows for a last frame that overruns the stated duration.
func (f *footage) within(frame int32) time.Time { return walltime.Earlier(f.at(frame), f.end.Add(-1)) }

func (f *footage) intervalAt(t time.Time) interval {
	switch {
	case f.length == 0:
		return interval{end: f.end}
	case !t.Before(f.latest.start) && t.Before(f.latest.end):
	case f.byClock:
		f.latest.start, f.latest.end = walltime.Period(f.length).Around(t)
	default:
		f.latest.start = t.Add(-(t.Sub(f.origin)%f.length + f.length) % f.length)
		f.latest.end = f.latest.start.Add(f.length)
	}
	return f.latest
}

// split yields each interval that the footage between two times touches, and how much of that lies in it.
func (f *footage) split(from, to time.Time) iter.Seq2[interval, time.Duration] {
	return func(yield func(interval, time.Duration) bool) {
		for from, to = walltime.Later(from, f.start), walltime.Earlier(to, f.end); from.Before(to); {
			in := f.intervalAt(from)
			if !yield(in, walltime.Earlier(to, in.end).Sub(from)) {
				return
			}
			from = in.end
		}
	}
}

func (f *footage) splitFrames(frames tracks.Span) iter.Seq2[interval, time.Duration] {
	return f.split(f.within(frames.First), f.at(frames.Last+1))
}

// observed is how much of an interval the footage covers.
func (f *footage) observed(in interval) time.Duration {
	return walltime.Earlier(f.end, in.end).Sub(walltime.Later(f.start, in.start))
}
