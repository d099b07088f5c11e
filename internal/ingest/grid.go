package ingest

import (
	"cmp"
	"math"
	"slices"

	"equivocal/internal/hint"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// grid is the steady frames on which the boxes of a table with times are laid out.
type grid struct {
	start   float64 // the first time, in the column's units
	seconds float64 // in such a unit
	first   float64 // the frame of start
	fps     float64
	longest float64 // frames from one row of a track to the next, beyond which it was not seen in between
	off     bool    // some times fall between frames
}

// position is where a time falls among the frames.
func (g *grid) position(time float64) float64 { return g.first + (time-g.start)*g.seconds*g.fps }

type timedEntry struct {
	entry
	time float64
}

// frameByTime gives each entry the frame nearest to its time. Of an object's rows in one frame it keeps the nearest.
func (b *builder) frameByTime() error {
	groups := b.group()
	timed := make([]timedEntry, 0, len(b.entries))
	var steps []float64
	for _, group := range groups {
		from := len(timed)
		for _, e := range group {
			timed = append(timed, timedEntry{e, timeIn(func(name string) float64 { return b.numberNamed(e, name) })})
		}
		own := timed[from:]
		slices.SortFunc(own, func(x, y timedEntry) int { return cmp.Compare(x.time, y.time) })
		for i := 1; i < len(own); i++ {
			if step := own[i].time - own[i-1].time; step > 0 {
				steps = append(steps, step)
			}
		}
	}
	g, err := b.newGrid(timed, steps)
	if err != nil {
		return err
	}
	b.grid, b.entries = g, b.entries[:0]
	for len(timed) > 0 {
		object, frame := b.tags[timed[0].tag].object, math.Round(g.position(timed[0].time))
		if frame-g.first > tracks.MaxSpan {
			return errTooLarge(b.video.name, tracks.MaxSpan, "frames from its first time to its last")
		}
		n, nearest := 1, timed[0].time
		isRival := func(e timedEntry) bool {
			return b.tags[e.tag].object == object && math.Round(g.position(e.time)) == frame
		}
		for ; n < len(timed) && isRival(timed[n]); n++ {
			if math.Abs(g.position(timed[n].time)-frame) < math.Abs(g.position(nearest)-frame) {
				nearest = timed[n].time
			}
		}
		had := len(b.entries)
		for _, e := range timed[:n] {
			if e.frame = int32(frame); e.time == nearest {
				b.entries = append(b.entries, e.entry)
			}
		}
		crowded := had + n - len(b.entries)
		b.collector.Report.LeaveOut("rows that fall in the same frame as a nearer one of their object", crowded, "")
		timed = timed[n:]
	}
	return nil
}

// newGrid is given all the times, and the steps between those of each object.
func (b *builder) newGrid(timed []timedEntry, steps []float64) (*grid, error) {
	times := make([]float64, len(timed))
	for i := range timed {
		times[i] = timed[i].time
	}
	slices.Sort(times)
	times = slices.Compact(times)
	steps = usualSteps(times, steps)
	column, given := b.video.source.timed, b.collector.options.FPS
	whole := !slices.ContainsFunc(times, func(time float64) bool { return !isWhole(time) })
	seconds, err := column.unit(quantile(steps, 0.5), given, whole)
	if err != nil {
		return nil, err
	}
	rate, longest, even := pace(steps, seconds, (times[len(times)-1]-times[0])*seconds)
	g := &grid{start: times[0], seconds: seconds, fps: cmp.Or(given, min(rate, scene.MaxFPS))}
	g.longest = max(longest*g.fps, 1)
	first := math.Round(g.start * seconds * g.fps)
	if !column.wall && first > 0 && first < tracks.MaxFrame-tracks.MaxSpan {
		g.first = first // so that frame 0 is at time 0, as in the footage
	}
	report, chooses := &b.collector.Report, hint.Either("fps => RATE", "--fps")
	if even {
		report.Recognize("times in %s, %.5g a second; frames are %.5g a second, which %s chooses",
			column.name, rate, g.fps, chooses)
	} else {
		report.Recognize("uneven times in %s; boxes are moved evenly onto %.5g frames a second, which %s chooses",
			column.name, g.fps, chooses)
	}
	return g, nil
}

// usualSteps returns, sorted, the steps between all the times if objects share them, since one object's gaps then
// do not count. Otherwise it returns those of each object.
func usualSteps(times, own []float64) []float64 {
	shared := []float64{1} // a lone time has any rate
	if len(times) > 1 {
		shared = make([]float64, len(times)-1)
		for i := range shared {
			shared[i] = times[i+1] - times[i]
		}
	}
	slices.Sort(shared)
	slices.Sort(own)
	if len(own) == 0 || quantile(shared, 0.1) >= 0.9*quantile(own, 0.1) {
		return shared
	}
	return own
}

func quantile(sorted []float64, share float64) float64 {
	return sorted[int(share*float64(len(sorted)-1))]
}

// pace returns the rate of some sorted steps, which are in units of so many seconds, and the longest that is no gap.
// That of uneven steps is high enough for nearly all of them.
func pace(steps []float64, unit, span float64) (rate, longest float64, even bool) {
	const jitter, fastest, slowest, rounding = 0.35, 4, 8, 0.995
	usual := quantile(steps, 0.5)
	sum, count := 0.0, 0.0
	for _, step := range steps {
		if math.Abs(step-usual) <= jitter*usual {
			sum, count = sum+step, count+1
		}
	}
	if count >= 0.9*float64(len(steps)) {
		return usualRate(count/(sum*unit), min(span, sum*unit)), 1.75 * usual * unit, true
	}
	if rate = 1 / (max(quantile(steps, 0.1), usual/fastest) * unit); rate > 1 {
		rate = math.Ceil(rounding * rate)
	}
	return rate, min(max(1.5*quantile(steps, 0.95), 3*usual), slowest*usual) * unit, false
}

// usualRate takes a whole rate, or a broadcast one such as 29.97, that a measured one is within a third of a frame of
// after so many seconds.
func usualRate(rate, seconds float64) float64 {
	for _, usual := range []float64{math.Round(rate), math.Round(rate) / 1.001} {
		if off := math.Abs(usual - rate); off*seconds <= 1.0/3 && off <= rate/20 {
			return usual
		}
	}
	return rate
}

// align moves each box from its own time to that of its frame, unless all are there already.
func (g *grid) align(video *tracks.Video) {
	const rounding = 0.1 // frames
	positions := make([][]float64, len(video.Objects))
	for i := range video.Objects {
		o := &video.Objects[i]
		for row, frame := range o.Frames {
			position := g.position(timeIn(func(name string) float64 {
				if values := o.Number(name); values != nil {
					return values[row]
				}
				return math.NaN()
			}))
			positions[i], g.off = append(positions[i], position), g.off || math.Abs(position-float64(frame)) > rounding
		}
		removeNumbers(o, elapsedNumber)
	}
	for i := 0; g.off && i < len(video.Objects); i++ {
		o := &video.Objects[i]
		for _, column := range append(placeColumns(o), o.Number(tracks.GroundX), o.Number(tracks.GroundY)) {
			g.shift(column, o.Frames, positions[i])
		}
		for row := range o.Frames { // rounding must not turn a box with no size inside out
			o.X2[row], o.Y2[row] = max(o.X1[row], o.X2[row]), max(o.Y1[row], o.Y2[row])
		}
	}
}

// shift moves each value along the line to its neighbour on the side of its frame or, failing that, on the other.
func (g *grid) shift(values []float64, frames []int32, positions []float64) {
	was := slices.Clone(values)
	for row := range was {
		wanted, toward := float64(frames[row])-positions[row], 1
		if wanted < 0 {
			toward = -1
		}
		for _, other := range [...]int{row + toward, row - toward} {
			if other < 0 || other == len(was) || math.IsNaN(was[other]) {
				continue
			}
			apart := positions[other] - positions[row]
			if math.Abs(apart) <= g.longest+1 && math.Abs(apart) >= math.Abs(wanted) {
				values[row] = math.Round(between(was[row], was[other], wanted/apart, false)*1e6) / 1e6
				break
			}
		}
	}
}

// fill adds the boxes of the frames that lie between two rows of a track.
func (g *grid) fill(video *tracks.Video, c *Collector) error {
	apart := math.Floor(g.longest)
	if g.off { // two times may have been rounded away from each other
		apart = math.Ceil(g.longest)
	}
	if admit := c.options.Admit; admit != nil && apart > 1 {
		const perBox, perNumber = 100, 16
		bytes := 0.0
		for i := range video.Objects {
			o := &video.Objects[i]
			span := lifetime(o)
			boxes := min(float64(span.Last-span.First)+1, apart*float64(len(o.Frames)))
			bytes += boxes * float64(perBox+perNumber*len(o.Numbers))
		}
		if err := admit(video.Name, int64(bytes)); err != nil {
			return err
		}
	}
	added, err := fillGaps(video, int32(min(apart, tracks.MaxSpan))-1)
	c.Report.Change("boxes filled in on frames that fall between the times", added)
	return err
}
