package footage

import (
	"bytes"
	"context"
	"slices"
	"sort"
	"strconv"
	"strings"

	"equivocal/internal/walltime"
)

// index says when each picture of a file is shown. A tracker numbers pictures in that order, whatever their times.
type index struct {
	times     []float64 // in seconds on the file's own clock, ascending
	keyframes []float64
	// stamped says that a decoder gives the pictures these times, so that it can seek to one. Otherwise it must count them.
	stamped bool
}

// readIndex lists a file's packets, which needs no decoding. Reordered pictures have no time in some containers.
func readIndex(ctx context.Context, path string, fps float64, reordered bool) (index, error) {
	var out bytes.Buffer
	options := []string{"-select_streams", "V:0", "-show_entries", "packet=pts_time,dts_time,flags", "-of", "csv=p=0"}
	probe := newProgram(ctx, "ffprobe", path, append(options, input(path)...))
	probe.Stdout = &out
	if err := probe.explain(probe.Run()); err != nil {
		return index{}, err
	}
	var shown, decoded index
	packets := 0
	for line := range strings.Lines(out.String()) {
		fields := strings.Split(line, ",")
		if len(fields) < 3 {
			continue
		}
		// An edit list hides pictures, but those that follow are still decoded from a hidden keyframe.
		key, hidden := strings.Contains(fields[2], "K"), strings.Contains(fields[2], "D")
		shown.add(fields[0], key, hidden)
		decoded.add(fields[1], key, hidden)
		if !hidden {
			packets++
		}
	}
	switch {
	case len(shown.times) == packets && shown.sort():
		shown.stamped = true
		return shown, nil
	case len(decoded.times) == packets && decoded.sort():
		decoded.stamped = !reordered
		return decoded, nil
	}
	var steady index
	for picture := range packets {
		steady.times = append(steady.times, float64(picture)/fps)
	}
	return steady, nil
}

func (x *index) add(field string, key, hidden bool) {
	seconds, err := strconv.ParseFloat(field, 64)
	if err != nil {
		return
	}
	if !hidden {
		x.times = append(x.times, seconds)
	}
	if key {
		x.keyframes = append(x.keyframes, seconds)
	}
}

// sort reports whether the times tell the pictures apart. It leaves out those that
// precede the first keyframe, as at the start of a capture, since none can be decoded.
func (x *index) sort() bool {
	if len(x.times) == 0 || !slices.IsSorted(x.keyframes) {
		return false
	}
	slices.Sort(x.times)
	if len(x.keyframes) > 0 {
		x.times = x.times[sort.SearchFloat64s(x.times, x.keyframes[0]):]
	}
	return len(slices.Compact(slices.Clone(x.times))) == len(x.times)
}

// at returns the picture that is shown some seconds after the first.
func (x *index) at(seconds float64) int {
	return sort.SearchFloat64s(x.times, x.times[0]+seconds+1e-7) - 1
}

// timeline numbers the pictures from a frame. It is nil for a single one.
func (x *index) timeline(first int32) *walltime.Timeline {
	if len(x.times) < 2 {
		return nil
	}
	t := &walltime.Timeline{Frames: make([]int32, len(x.times)), Seconds: x.times}
	for i := range t.Frames {
		t.Frames[i] = first + int32(i)
	}
	return t
}
