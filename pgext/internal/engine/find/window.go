package find

import (
	"slices"

	"equivocal/fault"
)

// DurationWindow returns the frame at which the first run of minFrames
// consecutive frames reaches that length. It sorts frames, which may repeat.
func DurationWindow(frames []int64, minFrames int64) (end int64, found bool, err error) {
	if minFrames < 1 {
		return 0, false, fault.New(fault.BadValue, "min_frames must be at least 1, not %d", minFrames)
	}
	slices.Sort(frames)
	var run int64
	for i, frame := range frames {
		switch {
		case i == 0 || frame != frames[i-1] && frame-1 != frames[i-1]:
			run = 1
		case frame != frames[i-1]:
			run++
		}
		if run == minFrames {
			return frame, true, nil
		}
	}
	return 0, false, nil
}
