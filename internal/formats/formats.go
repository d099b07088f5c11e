// Package formats reads track files into an ingest.Collector, recognizing each
// file's format from its content. Each format has a file of its own and a line in readers.
package formats

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
)

// Options say what files cannot.
type Options struct {
	// Format is one of Names, or "" to recognize each file.
	Format string
	// Table applies to tables. Its Video, if set, also names the video of any other file that holds one.
	Table ingest.TableOptions
	// NameFolders is how many of the folders above a file are part of its video's name, as in north/0800.
	NameFolders int
	// Poses is a folder of KITTI oxts or poses files named as the tracks are, or one such file.
	Poses string
	// Stdin is read for the path "-".
	Stdin io.Reader
	// Restore is given the content of a file that starts with ExportMark, which must be the only one.
	Restore    func(context.Context, io.Reader) error
	ExportMark string
	// Progress, if set, is told how many bytes have been read, of a total that is 0 when unknown.
	Progress func(done, total int64)
}

// reader is one format.
type reader struct {
	name      string
	recognize func(*file) bool
	read      func(context.Context, *file) error
}

// readers are tried in order.
var readers = []reader{
	{"parquet", isParquet, recordSource(eachParquetRecord).readBoxes},
	{"cvat", isCVAT, readCVAT},
	{"vidor", isVidOR, readVidOR},
	{"label-studio", isLabelStudio, readLabelStudio},
	{"bdd100k", isScalabel, readScalabel},
	{"coco", isCOCO, readCOCO},
	{"json", isJSONTable, recordSource(eachJSONRecord).readBoxes},
	{"csv", isDelimited, readDelimited},
	{"kitti", kitti.recognize, readKITTI},
	{"stanford-drone", stanfordDrone.recognize, readStanfordDrone},
	{"mot", mot.recognize, readMOT},
}

// annotationFormats are written by tools in which people draw tracks.
var annotationFormats = []string{"cvat", "vidor", "label-studio", "stanford-drone"}

var otherNames = map[string]string{"tsv": "csv", "jsonl": "json", "tao": "coco", "coco-video": "coco", "scalabel": "bdd100k"}

// Names lists the formats.
func Names() []string {
	var names []string
	for _, r := range readers {
		names = append(names, r.name)
	}
	return names
}

// Read adds the boxes of files, and of the files in folders, to a collector.
func Read(ctx context.Context, collector *ingest.Collector, paths []string, options Options) error {
	chosen, err := choose(options.Format)
	if err != nil {
		return err
	}
	inputs, err := listInputs(paths, &collector.Report)
	if err != nil {
		return err
	}
	progress := &progress{report: options.Progress}
	for _, in := range inputs {
		progress.total += in.size
	}
	for _, in := range inputs {
		err := collector.Read(in.name(), func(source *ingest.Source) error {
			f, err := open(ctx, in, source, &options, progress)
			if err != nil {
				return source.At(0, err)
			}
			defer f.close()
			if options.Restore != nil && bytes.HasPrefix(f.head, []byte(options.ExportMark)) {
				return f.restore(ctx, len(inputs) == 1)
			}
			return f.readAs(ctx, chosen)
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func choose(format string) (*reader, error) {
	if format == "" {
		return nil, nil
	}
	name := strings.ToLower(format)
	name = cmp.Or(otherNames[name], name)
	for i := range readers {
		if readers[i].name == name {
			return &readers[i], nil
		}
	}
	return nil, fault.NotFound("format", format, Names())
}

func (f *file) restore(ctx context.Context, alone bool) error {
	if !alone {
		return f.At(0, fault.New(fault.BadValue, "this is an exported dataset, which must be imported by itself"))
	}
	return f.placed(f.options.Restore(ctx, f.content))
}

func (f *file) readAs(ctx context.Context, chosen *reader) error {
	if start := string(bytes.TrimSpace(f.head)); start == "" || start == "[]" {
		f.Video = f.video()
		return nil
	}
	for i := 0; chosen == nil && i < len(readers); i++ {
		if readers[i].recognize(f) {
			chosen = &readers[i]
		}
	}
	switch {
	case chosen == nil && f.inFolder:
		f.Report().LeaveOut("files in no known format", 1, f.Name)
		return nil
	case chosen == nil && bytes.HasPrefix(f.head, []byte("PK\x03\x04")):
		return f.At(0, fault.New(fault.Unsupported, "this is a zip file or a workbook").WithHint("unpack it, or save the sheet as CSV"))
	case chosen == nil && bytes.Index(f.head, []byte("ftyp")) == 4: // MP4 and QuickTime
		return f.At(0, fault.New(fault.Unsupported, "this is footage, not tracks").
			WithHint("run a detector and a tracker on it, import their output, and link this file with %s",
				hint.Either("Footage", "--video")))
	case chosen == nil:
		line, _, _ := strings.Cut(strings.TrimSpace(string(f.head)), "\n")
		return f.At(0, fault.New(fault.Malformed, "cannot tell the format of a file that starts %.60q", line).
			WithHint("name a table's columns with %s: %s",
				hint.Either("Columns, or give Format", "--columns, or give --format"), strings.Join(Names(), ", ")))
	}
	f.Video = f.video()
	f.Annotated = slices.Contains(annotationFormats, chosen.name) || chosen.name == "mot" && isMOTTruth(f)
	return f.placed(chosen.read(ctx, f))
}

// placed makes sure that an error names the file.
func (f *file) placed(err error) error {
	var placed *fault.Error
	if err == nil || errors.As(err, &placed) && strings.HasPrefix(placed.Message, f.Name) {
		return err
	}
	return f.At(0, err)
}
