package footage

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"io"
	"math"
	"slices"
	"sort"
	"strconv"

	"equivocal/tracks"
)

// view shows a video's frames from its footage, at some size.
type view struct {
	Alignment
	video *tracks.Video
	size  image.Point
}

// newView is at most as wide as given, and has the even sides that H.264 needs.
func newView(aligned Alignment, video *tracks.Video, widest int) view {
	file := aligned.file
	scale := min(1, float64(widest)/float64(file.Width))
	even := func(side int) int { return max(2, 2*int(math.Round(float64(side)*scale/2))) }
	return view{aligned, video, image.Pt(even(file.Width), even(file.Height))}
}

// box returns where one of an object's boxes is in the picture.
func (v view) box(o *tracks.Object, i int) image.Rectangle {
	across := float64(v.size.X) / float64(cmp.Or(v.video.Width, v.file.Width))
	down := float64(v.size.Y) / float64(cmp.Or(v.video.Height, v.file.Height))
	at := func(value, scale float64) int { return int(math.Round(value * scale)) }
	return image.Rect(at(o.X1[i], across), at(o.Y1[i], down), at(o.X2[i], across), at(o.Y2[i], down))
}

// eachPicture decodes the frames of a span that the footage has. Several frames may show one picture.
// It reuses the image, and visit may draw on that.
func (v view) eachPicture(ctx context.Context, span tracks.Span, visit func(frame int32, picture *image.RGBA) error) error {
	span.First = max(span.First, v.first)
	first, ok := v.picture(span.First)
	if !ok || span.Last < span.First {
		return nil
	}
	last, _ := v.picture(span.Last)
	running, stop := context.WithCancel(ctx)
	defer stop()
	decode := newProgram(running, "ffmpeg", v.file.Path, v.decoding(first, min(last, len(v.file.times)-1)))
	pixels, err := decode.StdoutPipe()
	if err != nil {
		return err
	}
	if err := decode.Start(); err != nil {
		return decode.explain(err)
	}
	defer func() {
		stop()
		_ = decode.Wait() // it has been killed, or its end reported
	}()
	decoded, shown := image.NewRGBA(image.Rectangle{Max: v.size}), image.NewRGBA(image.Rectangle{Max: v.size})
	for frame, next := span.First, first; frame <= span.Last; frame++ {
		picture, ok := v.picture(frame)
		if !ok {
			return nil
		}
		for ; next <= picture; next++ {
			if _, err := io.ReadFull(pixels, decoded.Pix); err != nil {
				return decode.explain(decode.Wait())
			}
		}
		copy(shown.Pix, decoded.Pix)
		if err := visit(frame, shown); err != nil {
			return err
		}
	}
	return nil
}

// decoding gives the arguments that write just the pictures from first to last.
func (v view) decoding(first, last int) []string {
	var seek []string
	choose := fmt.Sprintf("gte(n,%d)", first)
	if x := v.file.index; x.stamped {
		// Some containers seek only roughly, so it starts a keyframe early, and goes by the pictures' own times.
		const rounding = 1e-5
		seek, choose = []string{"-copyts"}, fmt.Sprintf("gte(t,%f)", x.times[first]-rounding)
		if key := sort.SearchFloat64s(x.keyframes, x.times[first]-1) - 2; key > 0 {
			seek = append(seek, "-noaccurate_seek", "-seek_timestamp", "1", "-ss", decimal(x.keyframes[key]))
		}
	}
	// At one picture a second, both in and out, ffmpeg neither drops nor repeats any.
	filters := fmt.Sprintf("select='%s',setpts=N/TB,scale=%d:%d", choose, v.size.X, v.size.Y)
	return slices.Concat(seek, input(v.file.Path), []string{
		"-map", "0:V:0", "-vf", filters, "-r", "1", "-frames:v", strconv.Itoa(last - first + 1),
		"-f", "rawvideo", "-pix_fmt", "rgba", "pipe:1",
	})
}
