package formats

import (
	"cmp"
	"context"
	"regexp"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

var (
	// bddName matches the names of BDD100K's own videos, whose tracking labels all have bddInfo.
	bddName = regexp.MustCompile(`^[0-9a-f]{8}-[0-9a-f]{8}$`)
	bddInfo = tracks.Info{FPS: 5, Width: 1280, Height: 720, Moving: true}
)

func isScalabel(f *file) bool {
	return f.hasJSONKey("labels") && f.hasJSONKey("box2d", "videoName")
}

type scalabelSize struct{ Width, Height int }

// scalabelFrame also reads the older spellings, such as video_name, since names are matched without case or underscores.
type scalabelFrame struct {
	VideoName, Name   string
	FrameIndex, Index *int64
	Size              scalabelSize
	Labels            []scalabelLabel
}

type scalabelLabel struct {
	ID, Category scalar
	Score        *float64
	Attributes   freeAttributes
	Box2D        scalabelBox
}

func (l *scalabelLabel) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return readFields(decoder, []member{
		{"id", &l.ID}, {"category", &l.Category}, {"box2d", &l.Box2D}, {"attributes", &l.Attributes},
		{"score", &l.Score},
	})
}

type scalabelBox struct {
	X1, Y1, X2, Y2 coordinate
	given          bool
}

func (b *scalabelBox) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	b.given = decoder.PeekKind() != 'n'
	return readFields(decoder, []member{{"x1", &b.X1}, {"y1", &b.Y1}, {"x2", &b.X2}, {"y2", &b.Y2}})
}

// readScalabel reads BDD100K and other Scalabel files: a list of frames, alone or beside a config.
func readScalabel(_ context.Context, f *file) error {
	stream, w := f.jsonStream(), f.Writer()
	sizes := map[string]scalabelSize{}
	addFrame := func(frame *scalabelFrame, line int) error {
		picture, numbered := ingest.ParsePicture(frame.Name)
		if numbered && frame.VideoName != "" && cmp.Or(frame.FrameIndex, frame.Index) == nil {
			frame.FrameIndex = &picture.Number
			f.Report().Assume(namedFrames)
		}
		frame.VideoName = cmp.Or(strings.TrimSpace(frame.VideoName), f.video())
		sizes[frame.VideoName] = cmp.Or(sizes[frame.VideoName], frame.Size)
		return frame.add(w, line)
	}
	var config struct{ ImageSize scalabelSize }
	var err error
	if stream.PeekKind() == '[' {
		err = decodeEach(stream, addFrame)
	} else {
		err = stream.eachField(func(key string) (err error) {
			switch key {
			case "frames":
				return decodeEach(stream, addFrame)
			case "config":
				config, err = decodeNext[struct{ ImageSize scalabelSize }](stream)
				return err
			}
			return stream.skip()
		})
	}
	for video, size := range sizes {
		var info tracks.Info
		if bddName.MatchString(video) {
			info = bddInfo
			f.Report().Assume("videos named as in BDD100K are labelled at 5 frames a second and 1280x720, "+
				"from a moving camera; %s change that", hint.Either("FPS, Width and Height", "--fps and --size"))
		}
		if size = cmp.Or(size, config.ImageSize); size.Width > 0 {
			info.Width, info.Height = size.Width, size.Height
		}
		f.Describe(video, info)
	}
	return stream.finish(err)
}

func (frame *scalabelFrame) add(w *ingest.Writer, line int) error {
	number := cmp.Or(frame.FrameIndex, frame.Index)
	if number == nil {
		return w.Source().At(line, fault.New(fault.BadValue, "the frame has no frameIndex, so these are labels of still images, not tracks"))
	}
	var attributes []tracks.Attribute
	for _, label := range frame.Labels {
		if !label.Box2D.given {
			w.LeaveOut("labels without a box2d", line)
			continue
		}
		box := ingest.Box{Video: frame.VideoName, Object: string(label.ID), Line: line, Frame: *number}
		edges := &label.Box2D
		box.Place(ingest.Corners, orNaN(edges.X1, edges.Y1, edges.X2, edges.Y2))
		attributes = append(attributes[:0], tracks.Attribute{Key: tracks.Class, Value: string(label.Category)})
		attributes = append(attributes, label.Attributes...)
		box.Attributes = attributes
		box.Numbers = appendNumber(nil, tracks.Score, label.Score)
		if err := w.Add(&box); err != nil {
			return err
		}
	}
	return nil
}
