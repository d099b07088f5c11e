package formats

import (
	"cmp"
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

func isVidOR(f *file) bool {
	return f.hasJSONKey("subject/objects", "relation_instances") || f.hasJSONKey("trajectories") && f.hasJSONKey("tid")
}

// vidorVideo is a file of VidOR, or of ImageNet-VidVRD.
type vidorVideo struct {
	ID      scalar  `json:"video_id"`
	FPS     float64 `json:"fps"`
	Width   int     `json:"width"`
	Height  int     `json:"height"`
	Objects []struct {
		ID       scalar `json:"tid"`
		Category scalar `json:"category"`
	} `json:"subject/objects"`
	Frames [][]struct {
		ID  scalar   `json:"tid"`
		Box vidorBox `json:"bbox"`
	} `json:"trajectories"`
	Relations []struct {
		Subject scalar `json:"subject_tid"`
		Object  scalar `json:"object_tid"`
		Name    scalar `json:"predicate"`
		Begin   int32  `json:"begin_fid"`
		End     int32  `json:"end_fid"` // the frame after the last
	} `json:"relation_instances"`
}

type vidorBox struct{ XMin, YMin, XMax, YMax coordinate }

func (b *vidorBox) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	return readFields(decoder, []member{{"xmin", &b.XMin}, {"ymin", &b.YMin}, {"xmax", &b.XMax}, {"ymax", &b.YMax}})
}

func readVidOR(_ context.Context, f *file) error {
	stream := f.jsonStream()
	video, err := decodeNext[vidorVideo](stream)
	if err := stream.finish(err); err != nil {
		return err
	}
	name := cmp.Or(f.options.Table.Video, string(video.ID), f.video())
	f.Describe(name, tracks.Info{FPS: video.FPS, Width: video.Width, Height: video.Height})
	classes := map[scalar]string{}
	for _, object := range video.Objects {
		classes[object.ID] = string(object.Category)
	}
	w := f.Writer()
	for frame, entries := range video.Frames {
		for _, entry := range entries {
			box := ingest.Box{Video: name, Object: string(entry.ID), Frame: int64(frame)}
			box.Attributes = []tracks.Attribute{{Key: tracks.Class, Value: classes[entry.ID]}}
			box.Place(ingest.Corners, orNaN(entry.Box.XMin, entry.Box.YMin, entry.Box.XMax, entry.Box.YMax))
			if err := w.Add(&box); err != nil {
				return err
			}
		}
	}
	var links []ingest.Link
	for _, r := range video.Relations {
		if r.Name == "" || r.Begin < 0 || r.End <= r.Begin || r.End > tracks.MaxFrame {
			return fault.New(fault.BadValue, "the relation %q of objects %s and %s runs from frame %d to before %d", r.Name, r.Subject, r.Object, r.Begin, r.End)
		}
		links = append(links, ingest.Link{
			Name: string(r.Name), Objects: [3]string{string(r.Subject), string(r.Object)}, Span: tracks.Span{First: r.Begin, Last: r.End - 1},
		})
	}
	source := f.Source // the hook outlives the file and its buffers
	f.OnFinish(name, func(video *tracks.Video) error {
		_, err := ingest.AddLinks(video, links, source)
		return err
	})
	return nil
}
