package footage

import (
	"cmp"
	"context"
	"fmt"
	"image"
	"image/color"
	"image/draw"
	"slices"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"

	"equivocal/fault"
	"equivocal/tracks"
)

const widestClip = 1920

// palette can be told apart with the common kinds of colour blindness.
var palette = []color.RGBA{{255, 194, 10, 255}, {86, 180, 233, 255}, {240, 130, 200, 255}, {60, 210, 160, 255}, {255, 140, 90, 255}}

// Mark is an object to draw, with its caption.
type Mark struct {
	Object  *tracks.Object
	Caption string
}

// Clip writes a span of a video's frames as an MP4, with the boxes of the marked objects drawn on them.
// It shows each picture once, at the rate that makes it last as long as the span.
func (a Alignment) Clip(ctx context.Context, video *tracks.Video, span tracks.Span, marks []Mark, path string) error {
	v, f := newView(a, video, widestClip), a.file
	pen, err := newPen(v.size.Y)
	if err != nil {
		return err
	}
	return writeWhole(path, func(partial string) error {
		raw := []string{"-f", "rawvideo", "-pix_fmt", "rgba", "-s", fmt.Sprintf("%dx%d", v.size.X, v.size.Y), "-r", decimal(a.pictureRate(span)), "-i", "pipe:0"}
		encode := newProgram(ctx, "ffmpeg", path, append(raw, encodeTo(partial)...))
		pixels, err := encode.StdinPipe()
		if err == nil {
			err = encode.Start()
		}
		if err != nil {
			return encode.explain(err)
		}
		written, previous := 0, -1
		err = v.eachPicture(ctx, span, func(frame int32, picture *image.RGBA) error {
			number, _ := a.picture(frame)
			if number == previous {
				return nil
			}
			previous = number
			for n, mark := range marks {
				if i, visible := slices.BinarySearch(mark.Object.Frames, frame); visible {
					pen.draw(picture, v.box(mark.Object, i), mark.Caption, palette[n%len(palette)])
				}
			}
			written++
			_, err := pixels.Write(picture.Pix)
			return err
		})
		pixels.Close()
		failure := encode.explain(encode.Wait())
		if written == 0 {
			return cmp.Or[error](err, fault.New(fault.BadValue, "%s does not have frames %d to %d of video %q", f.Path, span.First, span.Last, video.Name).
				WithHint("check that it is the right footage, and the frame rate"))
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

// pen draws in a size that suits the picture's.
type pen struct {
	thickness int
	face      font.Face
}

func newPen(pictureHeight int) (pen, error) {
	typeface, err := opentype.Parse(gobold.TTF)
	if err != nil {
		return pen{}, err
	}
	face, err := opentype.NewFace(typeface, &opentype.FaceOptions{Size: max(11, float64(pictureHeight)/40), DPI: 72})
	return pen{max(2, pictureHeight/270), face}, err
}

func (p pen) draw(picture *image.RGBA, box image.Rectangle, caption string, ink color.RGBA) {
	fill := func(r image.Rectangle) { draw.Draw(picture, r, image.NewUniform(ink), image.Point{}, draw.Src) }
	outer := box.Inset(-p.thickness)
	if !outer.Overlaps(picture.Rect) {
		return
	}
	fill(image.Rect(outer.Min.X, outer.Min.Y, outer.Max.X, box.Min.Y))
	fill(image.Rect(outer.Min.X, box.Max.Y, outer.Max.X, outer.Max.Y))
	fill(image.Rect(outer.Min.X, outer.Min.Y, box.Min.X, outer.Max.Y))
	fill(image.Rect(box.Max.X, outer.Min.Y, outer.Max.X, outer.Max.Y))

	metrics := p.face.Metrics()
	size := image.Pt(font.MeasureString(p.face, caption).Ceil()+2*p.thickness, metrics.Height.Ceil())
	corner := image.Pt(max(0, min(outer.Min.X, picture.Rect.Max.X-size.X)), max(0, outer.Min.Y-size.Y))
	fill(image.Rectangle{corner, corner.Add(size)})
	text := font.Drawer{Dst: picture, Src: image.Black, Face: p.face, Dot: fixed.P(corner.X+p.thickness, corner.Y+metrics.Ascent.Ceil())}
	text.DrawString(caption)
}
