package footage

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"io"

	"equivocal/fault"
	"equivocal/internal/paint"
	"equivocal/tracks"
)

const (
	widestClip = 1920
	drawnClip  = 1280 // the longer side of one without footage
)

// Clip writes a span of a video's frames as an MP4, with a scene's marked objects drawn on them.
// It shows each picture once, at the rate that makes it last as long as the span.
func (a Alignment) Clip(ctx context.Context, scene *paint.Scene, span tracks.Span, path string) error {
	v, draw := newView(a, scene.Video, widestClip), scene.Over(image.Pt(a.file.Width, a.file.Height))
	previous := -1
	return encode(ctx, path, v.size, a.pictureRate(span), func(pixels io.Writer) error {
		err := v.eachPicture(ctx, span, func(frame int32, picture *image.RGBA) error {
			number, _ := a.picture(frame)
			if number == previous {
				return nil
			}
			previous = number
			draw(picture, frame)
			_, err := pixels.Write(picture.Pix)
			return err
		})
		if err == nil && previous < 0 {
			return v.lacks(span)
		}
		return err
	})
}

// Still is one frame of a video's footage, with a scene's marked objects drawn on it.
func (a Alignment) Still(ctx context.Context, scene *paint.Scene, frame int32, widest int) (*image.RGBA, error) {
	var still *image.RGBA
	v, span := newView(a, scene.Video, widest), tracks.Span{First: frame, Last: frame}
	err := v.eachPicture(ctx, span, func(_ int32, picture *image.RGBA) error {
		scene.Over(image.Pt(a.file.Width, a.file.Height))(picture, frame)
		still = picture
		return nil
	})
	if err == nil && still == nil {
		return nil, v.lacks(span)
	}
	return still, err
}

func (v view) lacks(span tracks.Span) error {
	return fault.New(fault.BadValue, "%s does not have frames %d to %d of video %q",
		v.file.Path, span.First, span.Last, v.video.Name).
		WithHint("check that it is the right footage, and the frame rate")
}

// Animate writes a span of a scene's frames as an MP4 of the tracks alone.
func Animate(ctx context.Context, scene *paint.Scene, span tracks.Span, path string) error {
	draw := scene.Alone(span, paint.Dark, drawnClip)
	return encode(ctx, path, draw(span.First).Rect.Size(), scene.FPS(), func(pixels io.Writer) error {
		for frame := span.First; frame <= span.Last; frame++ {
			if _, err := pixels.Write(draw(frame).Pix); err != nil {
				return err
			}
		}
		return nil
	})
}

// encode makes an MP4 of the RGBA pictures that a function writes.
func encode(ctx context.Context, path string, size image.Point, fps float64, write func(io.Writer) error) error {
	return writeWhole(path, func(partial string) error {
		raw := []string{
			"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", size.X, size.Y), "-r", decimal(fps),
			"-i", "pipe:0",
		}
		encoder := newProgram(ctx, "ffmpeg", path, append(raw, encodeTo(partial)...))
		pixels, err := encoder.StdinPipe()
		if err == nil {
			err = encoder.Start()
		}
		if err != nil {
			return encoder.explain(err)
		}
		err = write(pixels)
		pixels.Close()
		failure := encoder.explain(encoder.Wait())
		if _, refused := errors.AsType[*fault.Error](err); refused { // and not just a broken pipe
			return err
		}
		return cmp.Or(failure, err)
	})
}

// pictureRate is the tracks' own, unless several of a span's frames show one picture.
func (a Alignment) pictureRate(span tracks.Span) float64 {
	first, _ := a.picture(max(span.First, a.first))
	last, ok := a.picture(span.Last)
	if frames := int(span.Last - max(span.First, a.first)); ok && first < last && last-first < frames {
		return a.fps * float64(last-first) / float64(frames)
	}
	return a.fps
}
