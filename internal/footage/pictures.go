package footage

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"strconv"

	"equivocal/tracks"
)

// view shows a video's frames from its footage, at some size.
type view struct {
	file  File
	video *tracks.Video
	size  image.Point
}

// newView is at most as wide as given, and has the even sides that H.264 needs.
func newView(file File, video *tracks.Video, widest int) view {
	scale := min(1, float64(widest)/float64(file.Width))
	even := func(side int) int { return max(2, 2*int(math.Round(float64(side)*scale/2))) }
	return view{file, video, image.Pt(even(file.Width), even(file.Height))}
}

// rate is that of the tracks, which may have been made from only some of the footage's frames.
func (v view) rate() float64 { return cmp.Or(v.video.FPS, v.file.FPS) }

// box returns where one of an object's boxes is in the picture.
func (v view) box(o *tracks.Object, i int) image.Rectangle {
	across := float64(v.size.X) / float64(cmp.Or(v.video.Width, v.file.Width))
	down := float64(v.size.Y) / float64(cmp.Or(v.video.Height, v.file.Height))
	at := func(value, scale float64) int { return int(math.Round(value * scale)) }
	return image.Rect(at(o.X1[i], across), at(o.Y1[i], down), at(o.X2[i], across), at(o.Y2[i], down))
}

// eachPicture decodes the frames of a span that the footage has, into one picture that it uses again.
func (v view) eachPicture(ctx context.Context, span tracks.Span, visit func(frame int32, picture *image.RGBA) error) error {
	if span.First = max(span.First, v.video.StartFrame); span.Last < span.First {
		return nil
	}
	// Seeking a little early keeps rounding from losing the first frame.
	start := max(0, float64(span.First-v.video.StartFrame)/v.rate()-0.25/v.file.FPS)
	filters := fmt.Sprintf("scale=%d:%d", v.size.X, v.size.Y)
	if !sameRate(v.rate(), v.file.FPS) {
		filters = fmt.Sprintf("setpts=PTS-STARTPTS,fps=%s:round=up,%s", decimal(v.rate()), filters)
	}
	running, stop := context.WithCancel(ctx)
	defer stop()
	decode := newProgram(running, "ffmpeg", v.file.Path, slices.Concat(
		[]string{"-ss", strconv.FormatFloat(start, 'f', 6, 64)}, input(v.file.Path),
		[]string{"-map", "0:V:0", "-vf", filters, "-vsync", "0", "-frames:v", strconv.Itoa(int(span.Last-span.First) + 1)},
		[]string{"-f", "rawvideo", "-pix_fmt", "rgba", "pipe:1"}))
	pixels, err := decode.StdoutPipe()
	if err == nil {
		err = decode.Start()
	}
	if err != nil {
		return decode.explain(err)
	}
	picture := image.NewRGBA(image.Rectangle{Max: v.size})
	for frame := span.First; ; frame++ {
		if _, err := io.ReadFull(pixels, picture.Pix); err != nil {
			return decode.explain(decode.Wait())
		}
		if err := visit(frame, picture); err != nil {
			stop()
			_ = decode.Wait() // it was killed
			return err
		}
	}
}

// sameRate allows for 29.97 being called 30.
func sameRate(a, b float64) bool { return math.Abs(a-b) < 0.002*b }
