package speed

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/klauspost/compress/zstd"
	"github.com/parquet-go/parquet-go"

	"equivocal/internal/bench/speed/sample"
)

// layout is a way to save a recording, as a file or a folder.
type layout struct {
	name  string
	save  func(path string, boxes []box) error
	flags []string
}

// layouts has each format, and then the other layouts that the table reader takes.
func layouts() (all []layout) {
	for _, f := range fileFormats {
		all = append(all, layout{name: f.name, save: asFile(f.write)})
	}
	width, height := float64(sample.Info.Width), float64(sample.Info.Height)
	return append(all, []layout{
		{name: "csv in zstd", save: asFile(writeZstd)},
		{name: "csv in metres", save: asFile(lines("frame,id,class,x,y,length,width\n", "%d,%d,%s,%g,%g,%[8]g,%g")),
			flags: []string{"--units=m"}},
		{name: "csv with times", save: asFile(writeTimes)},
		{name: "wide csv", save: asFile(writeWide)},
		{name: "deeplabcut", save: asFile(writeDeepLabCut)},
		{name: "nested parquet", save: asFile(writeNested)},
		{name: "parquet parts", save: saveParts},
		{name: "ultralytics", save: fileForEachFrame(func(b box) string {
			return fmt.Sprintf("0 %.6f %.6f %.6f %.6f %d",
				(b.X1+b.X2)/2/width, (b.Y1+b.Y2)/2/height, (b.X2-b.X1)/width, (b.Y2-b.Y1)/height, b.ID)
		})},
		{name: "deepstream", save: fileForEachFrame(func(b box) string {
			return b.spelled("%[3]s %[2]d 0.0 0 0.0 %[4]f %f %f %f 0.0 0.0 0.0 0.0 0.0 0.0 0.0 0.9")
		})},
	}...)
}

func asFile(write func(io.Writer, []box) error) func(string, []box) error {
	return func(path string, boxes []box) error {
		return writeFile(path, func(out io.Writer) error { return write(out, boxes) })
	}
}

func writeZstd(out io.Writer, boxes []box) error {
	packed, err := zstd.NewWriter(out)
	if err != nil {
		return err
	}
	return errors.Join(fileFormats[0].write(packed, boxes), packed.Close())
}

func writeTimes(out io.Writer, boxes []box) error {
	fmt.Fprintln(out, "time,id,class,x1,y1,x2,y2")
	for _, b := range slices.Concat(byFrame(boxes)...) {
		fmt.Fprintf(out, "%.3f,%s\n", float64(b.Frame)/sample.Info.FPS, b.spelled("%[2]d,%s,%g,%g,%g,%g"))
	}
	return nil
}

// wideObjects is how many a wide table has. Each takes an equal share of the boxes.
const wideObjects = 8

// eachObject repeats the cells of a header for each object, whose number they may use.
func eachObject(first, cells string) string {
	var row strings.Builder
	for object := range wideObjects {
		row.WriteString(strings.ReplaceAll(cells, "#", fmt.Sprint(object+1)))
	}
	return first + row.String() + "\n"
}

func writeWideRows(out io.Writer, boxes []box, cells string) {
	frames := (len(boxes) + wideObjects - 1) / wideObjects
	for frame := range frames {
		fmt.Fprint(out, frame)
		for object := range wideObjects {
			if at := object*frames + frame; at < len(boxes) {
				fmt.Fprint(out, boxes[at].spelled(cells))
			} else {
				fmt.Fprint(out, strings.Repeat(",", strings.Count(cells, ",")))
			}
		}
		fmt.Fprintln(out)
	}
}

func writeWide(out io.Writer, boxes []box) error {
	fmt.Fprint(out, eachObject("frame", ",fish#_x1,fish#_y1,fish#_x2,fish#_y2"))
	writeWideRows(out, boxes, ",%[4]g,%g,%g,%g")
	return nil
}

func writeDeepLabCut(out io.Writer, boxes []box) error {
	fmt.Fprint(out,
		eachObject("scorer", strings.Repeat(",net", 6)),
		eachObject("individuals", strings.Repeat(",rat#", 6)),
		eachObject("bodyparts", ",nose,nose,nose,tail,tail,tail"),
		eachObject("coords", ",x,y,likelihood,x,y,likelihood"))
	writeWideRows(out, boxes, ",%[4]g,%g,0.9,%g,%g,0.8")
	return nil
}

func writeNested(out io.Writer, boxes []box) error {
	type frame struct {
		Boxes []box `parquet:"boxes,list"`
	}
	var frames []frame
	for _, seen := range byFrame(boxes) {
		frames = append(frames, frame{seen})
	}
	return parquet.Write(out, frames)
}

func saveParts(folder string, boxes []box) error {
	const parts = 8
	if err := os.Mkdir(folder, 0o700); err != nil {
		return err
	}
	for i, part := range slices.Collect(slices.Chunk(boxes, len(boxes)/parts+1)) {
		if err := parquet.WriteFile(filepath.Join(folder, fmt.Sprintf("part-%05d.parquet", i)), part); err != nil {
			return err
		}
	}
	return nil
}

func fileForEachFrame(row func(box) string) func(string, []box) error {
	return func(folder string, boxes []box) error {
		if err := os.Mkdir(folder, 0o700); err != nil {
			return err
		}
		for frame, seen := range byFrame(boxes) {
			var text []byte
			for _, b := range seen {
				text = append(append(text, row(b)...), '\n')
			}
			if err := os.WriteFile(filepath.Join(folder, fmt.Sprintf("clip_%d.txt", frame)), text, 0o600); err != nil {
				return err
			}
		}
		return nil
	}
}
