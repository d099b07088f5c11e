package ingest

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// A timestamp column travels with the boxes as these numbers, until it becomes its video's start time.
const (
	wallNumber   = "Time on the clock" // in seconds since 1970; the capital keeps it from any column's name
	offsetNumber = "Offset from UTC"
)

// takeTime returns the column of timestamps, or -1. One that counts seconds from the start is an ordinary number.
func (t *table) takeTime() (int, error) {
	for _, column := range t.candidates(roleTime) {
		sampled := slices.IndexFunc(t.sample, func(row []string) bool { return column < len(row) && !isMissing(row[column]) })
		if sampled < 0 {
			continue
		}
		cell, name := t.sample[sampled][column], t.header[column]
		_, err := walltime.Read(cell)
		// Whoever gives a time zone means the dates to be read.
		zoned := t.source.collector.options.Zone != nil
		wanted := t.meanings[column].rank == 0 || zoned && walltime.IsDate(cell)
		switch {
		case err == nil:
			t.used[column] = true
			return column, nil
		case wanted:
			return -1, errTime(name, err)
		case zoned || !IsNumber(cell):
			t.source.Report().Assume("column %q gives no start time: %v", name, err)
		}
	}
	return -1, nil
}

// errTime adds the way to do without a column of timestamps.
func errTime(column string, err error) error {
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok {
		return err
	}
	return fault.New(failure.Code, "column %q: %s", column, failure.Message).
		WithHint("%s; or leave the column out with %s", failure.Hint, hint.Columns("skip="+column))
}

// stamper adds timestamps to boxes. It remembers the last, which the boxes of one frame share.
type stamper struct {
	text    string
	numbers [2]Number
}

func (s *stamper) stamp(box *Box, cell string) error {
	if isMissing(cell) {
		return nil
	}
	if cell != s.text {
		reading, err := walltime.Read(cell)
		if err != nil {
			return err
		}
		s.text, s.numbers = strings.Clone(cell), [2]Number{{wallNumber, reading.Wall}, {offsetNumber, reading.Offset}}
	}
	box.Numbers = append(box.Numbers, s.numbers[:]...)
	return nil
}

// startClock gives a video the start time, and if need be the frame rate, of its timestamps.
func (c *Collector) startClock(video *tracks.Video, stamps []walltime.Stamp) error {
	switch {
	case len(stamps) == 0 || !video.Start.IsZero():
		return nil
	case c.options.Zone == nil && math.IsNaN(stamps[0].Offset):
		c.Report.LeaveOut("videos' timestamps, which name no time zone; "+
			hint.Either("give them an offset, as timestamptz has", "give --timezone"), 1, video.Name)
		return nil
	}
	start, fps, err := walltime.Fit(stamps, video.FPS, c.options.Zone)
	if refusal, ok := err.(*fault.Error); ok { //nolint:errorlint // Fit does not wrap
		return fault.New(refusal.Code, "video %q: %s", video.Name, refusal.Message).WithHint("%s", refusal.Hint)
	}
	if video.FPS == 0 && fps > 0 {
		c.Report.Assume("the timestamps give a frame rate of %g; %s chooses", fps, hint.Either("fps => RATE", "--fps"))
	}
	if video.FPS = fps; video.Footage != "" && fps > 0 { // StartFrame is also the footage's first
		video.Start = walltime.After(start, int64(video.StartFrame)-int64(stamps[0].Frame), fps)
	} else {
		video.Start, video.StartFrame = start, stamps[0].Frame
	}
	return err
}

// takeStamps removes the timestamps from a video's boxes, and returns one for each frame, in order.
func takeStamps(video *tracks.Video) []walltime.Stamp {
	var stamps []walltime.Stamp
	for i := range video.Objects {
		o := &video.Objects[i]
		walls, offsets := o.Number(wallNumber), o.Number(offsetNumber)
		for row, wall := range walls {
			if stamp := (walltime.Stamp{Frame: o.Frames[row], Reading: walltime.Reading{Wall: wall, Offset: math.NaN()}}); !math.IsNaN(wall) {
				if offsets != nil {
					stamp.Offset = offsets[row]
				}
				stamps = append(stamps, stamp)
			}
		}
		o.Numbers = slices.DeleteFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == wallNumber || n.Name == offsetNumber })
	}
	slices.SortFunc(stamps, func(a, b walltime.Stamp) int {
		return cmp.Or(cmp.Compare(a.Frame, b.Frame), cmp.Compare(a.Wall, b.Wall))
	})
	return slices.CompactFunc(stamps, func(a, b walltime.Stamp) bool { return a.Frame == b.Frame })
}

// observed reports whether it is known for how long a video was filmed, so that even one without objects says something.
func observed(video *tracks.Video) bool { return video.Duration > 0 }

// yieldEmpty yields a video for each track file without rows, if its duration is known.
func (c *Collector) yieldEmpty(yield func(*tracks.Video) bool) (more bool, err error) {
	for _, source := range c.sources {
		if source.Video == "" || source.identified {
			continue
		}
		video := &tracks.Video{Name: source.Video}
		err := c.finish(video, source, nil)
		if err != nil && c.options.Expects != nil && c.options.Expects(video.Name) {
			return false, At(source.Name, err)
		}
		if err != nil || !c.Report.count(video) {
			c.Report.LeaveOut("empty files", 1, source.Name)
		} else if !yield(video) {
			return false, nil
		}
	}
	return true, nil
}
