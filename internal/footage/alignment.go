package footage

import (
	"cmp"
	"math"

	"equivocal/tracks"
)

// Alignment says which of a file's pictures each of a video's frames is.
type Alignment struct {
	file  File
	first int32
	fps   float64
	// frameForFrame says that the tracker saw every picture. Otherwise the two keep time with each other.
	frameForFrame bool
}

// Align matches a video to its footage, given the last frame that has a box.
func (f File) Align(info tracks.Info, last int32) Alignment {
	a := Alignment{file: f, first: info.StartFrame, fps: cmp.Or(info.FPS, f.FPS)}
	if f.uneven { // an import gives such tracks a steady rate that is above the mean, and so keeps time
		a.frameForFrame = a.fps == f.FPS
		return a
	}
	a.frameForFrame = f.hasFramesOf(info, last)
	return a
}

// hasFramesOf reports whether a video was tracked in each of the file's pictures, whatever rate either states.
func (f File) hasFramesOf(info tracks.Info, last int32) bool {
	const fewestTracked = 0.98 // the last pictures may show nothing
	fps, pictures := cmp.Or(info.FPS, f.FPS), float64(len(f.times))
	if sameRate(fps, f.FPS) || math.Round(info.Duration.Seconds()*fps) == pictures {
		return true
	}
	frames := float64(last-info.StartFrame) + 1
	return frames <= pictures && (frames >= fewestTracked*pictures || frames/fps > f.Seconds+1)
}

// sameRate allows for 29.97 being called 30.
func sameRate(a, b float64) bool { return math.Abs(a-b) < 0.002*b }

// picture returns a frame's, and whether the file has it.
func (a Alignment) picture(frame int32) (int, bool) {
	n := int(frame - a.first)
	if a.frameForFrame || n < 0 {
		return n, n >= 0 && n < len(a.file.times)
	}
	seconds := float64(n) / a.fps
	return a.file.at(seconds + 0.5/max(a.fps, a.file.fastest)), seconds < a.file.Seconds-1e-6
}

// Seconds is when a player of the file shows a frame. Beyond either end the tracks' own rate goes on.
func (a Alignment) Seconds(frame int32) float64 {
	n, pictures := float64(frame-a.first), len(a.file.times)
	lead := a.file.times[0] - a.file.start
	switch picture, ok := a.picture(frame); {
	case !a.frameForFrame || n < 0:
		return lead + n/a.fps
	case ok:
		return a.file.times[picture] - a.file.start
	}
	return lead + a.file.Seconds + (n-float64(pictures))/a.fps
}
