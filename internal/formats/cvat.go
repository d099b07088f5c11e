package formats

import (
	"bytes"
	"cmp"
	"context"
	"encoding/xml"
	"errors"
	"io"
	"strconv"
	"strings"

	"golang.org/x/text/encoding/htmlindex"

	"equivocal/fault"
	"equivocal/tracks"
)

func isCVAT(f *file) bool {
	return bytes.HasPrefix(bytes.TrimSpace(f.head), []byte("<")) && bytes.Contains(f.head, []byte("<annotations"))
}

// cvatMeta describes a job, a task, or a project with its tasks.
type cvatMeta struct {
	Task   *cvatTask  `xml:"task"`
	Job    *cvatTask  `xml:"job"`
	Tasks  []cvatTask `xml:"project>tasks>task"`
	Source string     `xml:"source"`
	Width  int        `xml:"original_size>width"`
	Height int        `xml:"original_size>height"`
}

type cvatTask struct {
	ID          string `xml:"id"`
	Name        string `xml:"name"`
	Source      string `xml:"source"`
	Subset      string `xml:"subset"`
	Size        int64  `xml:"size"`
	StartFrame  int64  `xml:"start_frame"`
	FrameFilter string `xml:"frame_filter"`
	Width       int    `xml:"original_size>width"`
	Height      int    `xml:"original_size>height"`
}

// cvatVideo is where a task's tracks go.
type cvatVideo struct {
	name   string
	offset int64 // a project numbers frames on from one task to the next
}

type cvatReader struct {
	*xml.Decoder
	file   *file
	videos map[string]cvatVideo // by task id, or under "" alone
	tracks int
	adder  *interpolator
}

func readCVAT(ctx context.Context, f *file) error {
	r := &cvatReader{Decoder: xml.NewDecoder(f.content), file: f, adder: newInterpolator(f), videos: map[string]cvatVideo{"": {name: f.video()}}}
	r.CharsetReader = func(label string, content io.Reader) (io.Reader, error) {
		if strings.HasPrefix(strings.ToLower(label), "utf") { // already decoded
			return content, nil
		}
		encoding, err := htmlindex.Get(label)
		if err != nil {
			return nil, err
		}
		return encoding.NewDecoder().Reader(content), nil
	}
	err := r.eachChild(func(xml.StartElement) error {
		return r.eachChild(func(element xml.StartElement) error { return r.readPart(ctx, element) })
	})
	if broken, ok := errors.AsType[*xml.SyntaxError](err); ok {
		return f.At(broken.Line, fault.New(fault.Malformed, "invalid XML: %s", broken.Msg))
	}
	return err
}

// eachChild calls visit at the start of each element within the current one. It must read the element to its end.
func (r *cvatReader) eachChild(visit func(xml.StartElement) error) error {
	for {
		token, err := r.Token()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch token := token.(type) {
		case xml.StartElement:
			if err := visit(token); err != nil {
				return err
			}
		case xml.EndElement:
			return nil
		}
	}
}

func (r *cvatReader) line() int {
	line, _ := r.InputPos()
	return line
}

func (r *cvatReader) readPart(ctx context.Context, element xml.StartElement) error {
	switch element.Name.Local {
	case "meta":
		var meta cvatMeta
		if err := r.DecodeElement(&meta, &element); err != nil {
			return err
		}
		return r.describe(&meta)
	case "track":
		return r.readTrack(ctx, element)
	case "image":
		return r.file.At(r.line(), fault.New(fault.Unsupported, `this is "CVAT for images", which has no tracks`).
			WithHint(`export the task as "CVAT for video"`))
	}
	return r.Skip()
}

func (r *cvatReader) describe(meta *cvatMeta) error {
	if task := cmp.Or(meta.Task, meta.Job); task != nil {
		name := r.file.video()
		if name == "annotations" || name == "stdin" { // every export has that name
			name = cmp.Or(urlStem(cmp.Or(task.Source, meta.Source)), task.Name, name)
		}
		r.videos[""] = cvatVideo{name: name}
		r.file.Describe(name, tracks.Info{Width: cmp.Or(task.Width, meta.Width), Height: cmp.Or(task.Height, meta.Height)})
	}
	var offset int64
	named := map[string]bool{}
	for i, task := range meta.Tasks {
		if i > 0 && task.Subset != meta.Tasks[i-1].Subset {
			offset = 0
		}
		name := cmp.Or(urlStem(task.Source), task.Name, task.ID)
		if named[name] {
			name += "_task" + task.ID
		}
		named[name] = true
		r.videos[task.ID] = cvatVideo{name, offset}
		r.file.Describe(name, tracks.Info{Width: task.Width, Height: task.Height})
		step, err := strconv.ParseInt(cmp.Or(strings.TrimPrefix(task.FrameFilter, "step="), "1"), 10, 32)
		if err != nil {
			return fault.New(fault.Malformed, "task %q has the frame filter %q, which is not step=N", task.Name, task.FrameFilter)
		}
		offset += task.StartFrame + step*task.Size
	}
	return nil
}

func (r *cvatReader) readTrack(ctx context.Context, track xml.StartElement) error {
	fields := xmlFields(track.Attr)
	video, known := r.videos[fields.text("task_id")]
	if !known {
		video = r.videos[""]
	}
	id := fields.text("id")
	if id == "" {
		id = "track" + strconv.Itoa(r.tracks)
		r.file.Report().Assume("CVAT tracks without an id are named track0, track1 and so on, in the file's order")
	}
	r.tracks++
	var keys []keyframe
	err := r.eachChild(func(element xml.StartElement) error {
		line := r.line()
		shape := cvatShape{Fields: element.Attr}
		err := r.eachChild(func(child xml.StartElement) error { return r.readAttribute(&shape, child) })
		if err != nil {
			return err
		}
		key, ok, err := shape.keyframe(element.Name.Local)
		switch {
		case err != nil:
			return r.file.At(line, err)
		case !ok:
			r.adder.writer.LeaveOut("CVAT shapes that have no outline, such as skeletons and cuboids", line)
			return nil
		}
		key.Video, key.Object, key.Line, key.Frame = video.name, id, line, key.Frame-video.offset
		key.Attributes = append(key.Attributes, tracks.Attribute{Key: tracks.Class, Value: fields.text("label")})
		keys = append(keys, key)
		return nil
	})
	if err != nil {
		return err
	}
	return r.adder.add(ctx, keys)
}

func (r *cvatReader) readAttribute(shape *cvatShape, element xml.StartElement) error {
	if element.Name.Local != "attribute" {
		return r.Skip()
	}
	attribute := tracks.Attribute{Key: xmlFields(element.Attr).text("name")}
	err := r.DecodeElement(&attribute.Value, &element)
	shape.Attributes = append(shape.Attributes, attribute)
	return err
}
