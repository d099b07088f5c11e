package formats

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// maxHeld is the most COCO images, and the most annotations that come before the lists they refer to.
const maxHeld = 10_000_000

func isCOCO(f *file) bool {
	keys := f.jsonKeys()
	return keys["images"] == 1 || keys["categories"] == 1 || keys["annotations"] == 1 && f.hasJSONKey("image_id", "category_id") ||
		keys["videos"] == 1 && (keys["annotations"] == 1 || !f.hasJSONKey("bbox", "box", "x1", "x"))
}

type cocoVideo struct {
	ID        scalar   `json:"id"`
	Name      string   `json:"name"`
	FileName  string   `json:"file_name"`
	FileNames []string `json:"file_names"` // YouTube-VIS: one for each frame, in a folder named after the video
	FPS       float64  `json:"fps"`
	Width     int      `json:"width"`
	Height    int      `json:"height"`
}

type cocoImage struct {
	ID         scalar `json:"id"`
	Video      scalar `json:"video_id"`
	FrameIndex *int64 `json:"frame_index"` // TAO: the frame of the footage, where frame_id counts the annotated ones
	FrameID    *int64 `json:"frame_id"`
	Width      int    `json:"width"`
	Height     int    `json:"height"`
}

type cocoCategory struct {
	ID     scalar `json:"id"`
	Name   scalar `json:"name"`
	Synset scalar `json:"synset"`
}

type cocoAnnotation struct {
	ID         scalar            `json:"id"`
	Image      scalar            `json:"image_id"`
	Video      scalar            `json:"video_id"`
	Category   scalar            `json:"category_id"`
	Track      scalar            `json:"track_id"`
	Instance   scalar            `json:"instance_id"`
	Box        []*float64        `json:"bbox"`
	Boxes      [][]*float64      `json:"bboxes"` // YouTube-VIS: a whole track
	Score      *float64          `json:"score"`
	Visibility *float64          `json:"visibility"`
	Crowd      scalar            `json:"iscrowd"`
	Attributes map[string]scalar `json:"attributes"`
	line       int
}

type cocoReader struct {
	file       *file
	writer     *ingest.Writer
	videos     map[scalar]*cocoVideo
	images     map[scalar]cocoImage
	categories map[scalar]string
}

// readCOCO reads COCO-video, TAO and YouTube-VIS.
func readCOCO(_ context.Context, f *file) error {
	r := &cocoReader{file: f, writer: f.Writer(), videos: map[scalar]*cocoVideo{}, images: map[scalar]cocoImage{}, categories: map[scalar]string{}}
	var held []*cocoAnnotation
	checkHeld := func(line int) error {
		if max(len(held), len(r.images)) > maxHeld {
			return f.At(line, fault.New(fault.OverLimit, "more than %d images, or annotations before them", maxHeld).WithHint("split the file by video"))
		}
		return nil
	}
	stream := f.jsonStream()
	err := stream.eachField(func(key string) error {
		switch key {
		case "videos":
			return decodeEach(stream, r.addVideo)
		case "images":
			return decodeEach(stream, func(image *cocoImage, line int) error {
				r.images[image.ID] = *image
				return checkHeld(line)
			})
		case "categories":
			return decodeEach(stream, func(category *cocoCategory, _ int) error {
				r.categories[category.ID] = string(category.Name)
				if category.Name == "baby" && category.Synset == "person.n.01" { // TAO names it after its first synonym
					r.categories[category.ID] = "person"
					f.Report().Assume(`TAO's category "baby", which is that of all people, is "person"`)
				}
				return nil
			})
		case "annotations":
			return decodeEach(stream, func(annotation *cocoAnnotation, line int) error {
				if annotation.line = line; len(r.videos) > 0 && len(r.images) > 0 && len(r.categories) > 0 {
					return r.add(annotation)
				}
				held = append(held, annotation)
				return checkHeld(line)
			})
		}
		return stream.skip()
	})
	for i := 0; err == nil && i < len(held); i++ {
		err = r.add(held[i])
	}
	if err := stream.finish(err); err != nil {
		return err
	}
	return r.describe()
}

func (r *cocoReader) addVideo(video *cocoVideo, _ int) error {
	if video.Name = cmp.Or(strings.TrimSpace(video.Name), urlStem(video.FileName)); video.Name == "" && len(video.FileNames) > 0 {
		video.Name, _, _ = strings.Cut(video.FileNames[0], "/")
	}
	video.Name, video.FileNames = cmp.Or(video.Name, string(video.ID)), nil
	r.videos[video.ID] = video
	return nil
}

func (r *cocoReader) describe() error {
	named := map[string]bool{}
	for _, video := range r.videos {
		if named[video.Name] {
			return fault.New(fault.Duplicate, "two videos are named %q", video.Name).WithHint("rename one")
		}
		named[video.Name] = true
		r.file.Describe(video.Name, tracks.Info{FPS: video.FPS, Width: video.Width, Height: video.Height})
	}
	return nil
}

func (r *cocoReader) add(a *cocoAnnotation) error {
	image, known := r.images[a.Image]
	frame := cmp.Or(image.FrameIndex, image.FrameID)
	switch {
	case a.Boxes != nil:
	case !known:
		return r.file.At(a.line, fault.New(fault.Unknown, "annotation %s is on image %q, which the file does not list", a.ID, a.Image))
	case frame == nil:
		return r.file.At(a.line, fault.New(fault.BadValue, "image %s has neither frame_id nor frame_index, so this is COCO for still images, not video", a.Image))
	}
	video := r.video(cmp.Or(image.Video, a.Video))
	if video.Width == 0 {
		video.Width, video.Height = image.Width, image.Height
	}
	box := ingest.Box{Video: video.Name, Object: string(cmp.Or(a.Track, a.Instance)), Line: a.line}
	box.Attributes = appendAttributes([]tracks.Attribute{{Key: tracks.Class, Value: cmp.Or(r.categories[a.Category], string(a.Category))}}, a.Attributes)
	if slices.Contains([]scalar{"1", "true"}, a.Crowd) {
		box.Attributes = append(box.Attributes, tracks.Attribute{Key: "crowd", Value: "true"})
	}
	box.Numbers = appendNumber(appendNumber(nil, tracks.Score, a.Score), "visibility", a.Visibility)
	if a.Boxes == nil {
		return r.place(&box, *frame, a.Box)
	}
	box.Object = cmp.Or(box.Object, string(a.ID))
	for i, corner := range a.Boxes {
		if corner == nil {
			continue
		}
		if err := r.place(&box, int64(i), corner); err != nil {
			return err
		}
	}
	return nil
}

// video makes up a video that the file refers to without listing it.
func (r *cocoReader) video(id scalar) *cocoVideo {
	if r.videos[id] == nil {
		r.videos[id] = &cocoVideo{Name: cmp.Or(string(id), r.file.video())}
	}
	return r.videos[id]
}

func (r *cocoReader) place(box *ingest.Box, frame int64, corner []*float64) error {
	box.Frame = frame
	box.Place(ingest.Corner, orNaN(corner...))
	return r.writer.Add(box)
}
