package speed

import (
	"cmp"
	"fmt"
	"io"
	"slices"

	"github.com/parquet-go/parquet-go"

	"equivocal/internal/bench/speed/sample"
	"equivocal/tracks"
)

// box is one row of a file.
type box struct {
	Frame int     `parquet:"frame"`
	ID    int     `parquet:"id"`
	Class string  `parquet:"class,dict"`
	X1    float64 `parquet:"x1"`
	Y1    float64 `parquet:"y1"`
	X2    float64 `parquet:"x2"`
	Y2    float64 `parquet:"y2"`
}

// boxesOf lists a video's boxes track by track, with frames from 1 and corners off the pixel grid, as a tracker's are.
func boxesOf(v *tracks.Video) (boxes []box) {
	const shift = 0.25
	for id := range v.Objects {
		o := &v.Objects[id]
		for i, frame := range o.Frames {
			boxes = append(boxes, box{int(frame) + 1, id + 1, o.Property(tracks.Class), o.X1[i] + shift, o.Y1[i] + shift, o.X2[i] + shift, o.Y2[i] + shift})
		}
	}
	return boxes
}

// fileFormats has a writer for each importer. Errors in writing show when the file is flushed.
var fileFormats = []struct {
	name  string
	write func(io.Writer, []box) error
}{
	{"csv", lines("frame,id,class,x1,y1,x2,y2\n", "%d,%d,%s,%g,%g,%g,%g")},
	{"json", lines("", `{"frame": %d, "id": %d, "class": %q, "x1": %g, "y1": %g, "x2": %g, "y2": %g}`)},
	{"parquet", func(out io.Writer, boxes []box) error { return parquet.Write(out, boxes) }},
	{"mot", lines("", "%d,%d,%[4]g,%g,%[8]g,%g,1,-1,-1,-1")},
	{"kitti", lines("", "%d %d %s 0 0 -1.5 %g %g %g %g 1.5 1.6 4.2 2.5 1.7 11.25 0.1")},
	{"stanford-drone", lines("", "%[2]d %[4]g %g %g %g %[1]d 0 0 1 %[3]q")},
	{"cvat", writeCVAT},
	{"coco", writeCOCO},
	{"bdd100k", writeScalabel},
	{"vidor", writeVidOR},
	{"label-studio", writeLabelStudio},
}

// spelled formats a box. The arguments are its fields in order, and then its width and height.
func (b box) spelled(format string) string {
	const useNothing = "%.0[3]s" // an index stops fmt from complaining of unused arguments
	return fmt.Sprintf(format+useNothing, b.Frame, b.ID, b.Class, b.X1, b.Y1, b.X2, b.Y2, b.X2-b.X1, b.Y2-b.Y1)
}

func lines(header, format string) func(io.Writer, []box) error {
	return func(out io.Writer, boxes []box) error {
		fmt.Fprint(out, header)
		for _, frame := range byFrame(boxes) {
			for _, b := range frame {
				fmt.Fprintln(out, b.spelled(format))
			}
		}
		return nil
	}
}

// byFrame has the boxes of each frame from 0.
func byFrame(boxes []box) [][]box {
	frames := make([][]box, 1+slices.MaxFunc(boxes, func(a, b box) int { return cmp.Compare(a.Frame, b.Frame) }).Frame)
	for _, b := range boxes {
		frames[b.Frame] = append(frames[b.Frame], b)
	}
	return frames
}

func byTrack(boxes []box) [][]box {
	all := make([][]box, boxes[len(boxes)-1].ID)
	for _, b := range boxes {
		all[b.ID-1] = append(all[b.ID-1], b)
	}
	return all
}

// list writes the items of a JSON array between two texts.
func list[Item any](out io.Writer, before string, items []Item, after string, write func(int, Item)) {
	fmt.Fprint(out, before, "[")
	for i, item := range items {
		if i > 0 {
			fmt.Fprint(out, ",\n")
		}
		write(i, item)
	}
	fmt.Fprint(out, "]", after)
}

func each(out io.Writer, format string) func(int, box) {
	return func(_ int, b box) { fmt.Fprint(out, b.spelled(format)) }
}

func writeCVAT(out io.Writer, boxes []box) error {
	fmt.Fprintln(out, `<?xml version="1.0" encoding="utf-8"?><annotations><version>1.1</version>`)
	for _, track := range byTrack(boxes) {
		fmt.Fprintln(out, track[0].spelled(`<track id="%[2]d" label=%q>`))
		for _, b := range track {
			fmt.Fprintln(out, b.spelled(`<box frame="%d" keyframe="1" outside="0" occluded="0" xtl="%[4]g" ytl="%g" xbr="%g" ybr="%g"/>`))
		}
		fmt.Fprintln(out, "</track>")
	}
	fmt.Fprintln(out, "</annotations>")
	return nil
}

func writeCOCO(out io.Writer, boxes []box) error {
	list(out, `{"videos": [{"id": 1, "name": "recording"}], "categories": [{"id": 1, "name": "car"}], "images": `, byFrame(boxes), ",",
		func(frame int, _ []box) { fmt.Fprintf(out, `{"id": %d, "video_id": 1, "frame_id": %[1]d}`, frame) })
	list(out, `"annotations": `, boxes, "}", each(out, `{"image_id": %d, "category_id": 1, "instance_id": %d, "bbox": [%[4]g, %g, %[8]g, %g]}`))
	return nil
}

func writeScalabel(out io.Writer, boxes []box) error {
	list(out, "", byFrame(boxes), "", func(frame int, boxes []box) {
		list(out, fmt.Sprintf(`{"name": "%d.jpg", "videoName": "recording", "frameIndex": %[1]d, "labels": `, frame), boxes, "}",
			each(out, `{"id": "%[2]d", "category": %q, "box2d": {"x1": %g, "y1": %g, "x2": %g, "y2": %g}}`))
	})
	return nil
}

func writeVidOR(out io.Writer, boxes []box) error {
	list(out, `{"version": "VERSION 1.0", "video_id": "recording", "subject/objects": `, byTrack(boxes), ",",
		func(_ int, track []box) { fmt.Fprint(out, track[0].spelled(`{"tid": %[2]d, "category": %q}`)) })
	list(out, `"trajectories": `, byFrame(boxes), `, "relation_instances": []}`, func(_ int, boxes []box) {
		list(out, "", boxes, "", each(out, `{"tid": %[2]d, "bbox": {"xmin": %[4]g, "ymin": %g, "xmax": %g, "ymax": %g}}`))
	})
	return nil
}

// writeLabelStudio writes positions as percentages of the picture, and disables a track after its last box.
func writeLabelStudio(out io.Writer, boxes []box) error {
	across, down := 100/float64(sample.Info.Width), 100/float64(sample.Info.Height)
	list(out, `[{"video": "recording.mp4", "id": 1, "box": `, byTrack(boxes), "}]", func(_ int, track []box) {
		list(out, track[0].spelled(`{"labels": [%[3]q], "sequence": `), track, "}", func(i int, b box) {
			fmt.Fprintf(out, `{"frame": %d, "enabled": %t, "x": %.3f, "y": %.3f, "width": %.3f, "height": %.3f}`,
				b.Frame, i < len(track)-1, b.X1*across, b.Y1*down, (b.X2-b.X1)*across, (b.Y2-b.Y1)*down)
		})
	})
	return nil
}
