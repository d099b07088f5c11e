package find

import (
	"slices"
	"time"

	"equivocal/internal/match"
	"equivocal/internal/store"
)

// seamSlack is how far apart two files of one unbroken recording may be said to end and start.
const seamSlack = 250 * time.Millisecond

// seams matches the events that are going on as a camera's file ends with those that are as its next one starts.
type seams struct {
	ends   map[seamKey][]fileEnd
	starts []eventStart
}

type seamKey struct{ camera, class string }

type fileEnd struct {
	video *store.Video
	at    time.Time
}

type eventStart struct {
	video *store.Video
	class string
	at    time.Time
}

// hold takes note of an event. It reports whether that may have begun in an earlier file, and so is yet to be counted.
func (s *seams) hold(video *store.Video, e match.Event, start eventStart) bool {
	frames, _ := video.Frames()
	if video.Time(e.First).IsZero() || e.First == e.Last {
		return false
	}
	if key := (seamKey{video.Camera, start.class}); e.Last == frames.Last {
		if s.ends == nil {
			s.ends = map[seamKey][]fileEnd{}
		}
		s.ends[key] = append(s.ends[key], fileEnd{video, video.Time(e.Last + 1)})
	}
	// A tracker takes a few frames to confirm what it sees.
	held := video.Time(e.First).Sub(video.Time(frames.First)) <= seamSlack
	if held {
		s.starts = append(s.starts, start)
	}
	return held
}

// begun returns the held events, less one for each that was going on just before.
func (s *seams) begun() []eventStart {
	for _, ends := range s.ends {
		slices.SortFunc(ends, func(a, b fileEnd) int { return a.at.Compare(b.at) })
	}
	return slices.DeleteFunc(s.starts, func(start eventStart) bool {
		frames, _ := start.video.Frames()
		seam, slack := start.video.Time(frames.First), seamSlack+time.Duration(float64(time.Second)/start.video.FPS)
		ends := s.ends[seamKey{start.video.Camera, start.class}]
		i, _ := slices.BinarySearchFunc(ends, seam.Add(-slack), func(end fileEnd, at time.Time) int {
			return end.at.Compare(at)
		})
		for ; i < len(ends) && ends[i].at.Sub(seam) <= slack; i++ {
			if earlier := ends[i].video; earlier != nil && earlier.Start.Before(start.video.Start) {
				ends[i].video = nil
				return true
			}
		}
		return false
	})
}
