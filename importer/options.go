package importer

import (
	"fmt"
	"io"
	"math"
	"strings"

	"equivocal/client"
	"equivocal/fault"
	"equivocal/internal/formats"
	"equivocal/internal/hint"
	"equivocal/internal/ingest"
	"equivocal/internal/segment"
)

// Options say what to import, and where to.
type Options struct {
	Dataset string
	// Paths are files and folders. Files may be compressed, and "-" is Stdin.
	Paths []string
	Stdin io.Reader // nil is os.Stdin
	// DryRun reads and checks everything, lists the videos in the report, and stores nothing.
	DryRun bool
	// RunSQL defines an export's user-defined predicates, whose SQL then runs with the caller's rights.
	RunSQL bool
	// Reading, if set, is told how many bytes have been read, of a total that is 0 when unknown.
	Reading func(done, total int64)
	// Storing, if set, is then given the totals so far; in a dry run, of what has been checked.
	Storing func(client.ImportSummary)
	Settings
}

// Settings say what the files cannot, and how to change the tracks. The zero value repairs only their ids.
// Each is a flag of the import command, and docs/driver.md pairs them.
type Settings struct {
	// FPS, Width and Height replace what the files and the footage say.
	FPS           float64
	Width, Height int
	// Segment is "5s", "20f" or "whole"; "" is the dataset's own length, or 5s.
	Segment string
	// DropLabels deletes the labels of segments that no longer have tracks, which otherwise stay stored.
	DropLabels bool
	// Replace has a video keep nothing but the labels of the one of its name, whatever file that came from.
	Replace bool

	// Footage is a video file, or a folder of files named after the videos.
	Footage string
	// Colors gives each object its dominant color in the footage.
	Colors bool
	// FirstFrame is the number that the tracks give the footage's first frame; nil leaves it to the format.
	FirstFrame *int32

	// Fields gives every video a "camera", "start", "timezone", "duration" or any metadata.
	Fields client.VideoFields
	// NamePattern reads such fields from the videos' names, as in {camera}_%Y%m%d_%H%M%S. It wins over Fields.
	NamePattern string
	// Manifest is a table file with a row of such fields for each video. It wins over both.
	Manifest string
	// Moving says that the camera moves.
	Moving bool
	// Poses is a folder of KITTI oxts or poses files; "" looks beside the labels' folder.
	Poses string
	// Ego names the track that becomes ego, by its id or as KEY=VALUE.
	Ego         string
	ObjectSizes client.ObjectSizes

	// Format is one of Formats; "" recognizes each file by its content.
	Format string
	// Name names the video of a file that holds one, or of several tables together; "" names it after the file.
	Name string
	// Columns gives a table's columns: all in order ("frame,id,x1,y1,x2,y2,-"), or by role ("frame=Step,id=Fish").
	Columns string
	Box     Shape
	Units   Units
	Decimal Decimal

	// Attributes and Relationships are table files about the objects.
	Attributes, Relationships []string

	// SkipBadBoxes leaves out inverted, infinite and NaN boxes instead of refusing the file.
	SkipBadBoxes bool
	// MinScore leaves out boxes whose score is known and lower.
	MinScore *float64
	// MinKeypointScore makes keypoints with a lower score unknown; nil is 0.5.
	MinKeypointScore *float64
	// KeepIDs takes each id as one object, where otherwise ids are split and merged by what their boxes show.
	KeepIDs bool
	// Stitch joins broken tracks across a gap of up to this length.
	Stitch Length
	// FillGaps fills in the boxes of a track that is missing for up to this long; nil is Stitch.
	FillGaps *Length
	// Smooth averages each box over a window of this length.
	Smooth Length
	// MergeRiders makes one object of a person and the bicycle or motorcycle under them.
	MergeRiders bool
	// Class is given to objects that have none.
	Class string
	// Rename gives classes, in any letter case, new names. The objects of one renamed to "" are left out.
	Rename map[string]string
}

// Formats lists the formats that can be read.
func Formats() []string { return formats.Names() }

// Shape says what the four numbers of a table's box are. The zero value leaves that to the columns' names.
type Shape = ingest.Shape

// The kinds of box.
const (
	Corners = ingest.Corners // left, top, right, bottom
	Corner  = ingest.Corner  // left, top, width, height
	Centre  = ingest.Centre  // centre, width, height
)

// Units say what coordinates measure. The zero value is what the format says, or else pixels.
type Units = ingest.Units

// The units of coordinates.
const (
	Pixels   = ingest.Pixels
	Fraction = ingest.Fraction // of the frame's width and height
	Percent  = ingest.Percent

	// Those of a map, which has no picture and whose y is upward.
	Metres      = ingest.Metres
	Centimetres = ingest.Centimetres
	Millimetres = ingest.Millimetres
	Feet        = ingest.Feet
	Yards       = ingest.Yards
	Degrees     = ingest.Degrees // x is the longitude
)

// Decimal is the decimal mark of a table's numbers. The zero value tells it from the numbers.
type Decimal byte

// The decimal marks.
const (
	DecimalPoint = Decimal(ingest.DecimalPoint)
	DecimalComma = Decimal(ingest.DecimalComma)
)

// Length is a length of time, in Seconds or, if that is 0, in Frames.
type Length = ingest.Gap

// Check refuses settings that no file could make sense of. Run does that too, before it reads anything.
func (s *Settings) Check() error {
	if _, err := segment.ParseRule(s.Segment); err != nil {
		return err
	}
	if s.Colors && s.Footage == "" {
		return fault.New(fault.BadValue, "%s needs the footage", hint.Either("Colors", "--colors")).
			WithHint("give %s", hint.Either("Footage a file or a folder", "--video FILE or --video FOLDER"))
	}
	if _, err := s.readOptions(); err != nil {
		return err
	}
	_, err := s.ingestOptions()
	return err
}

func (s *Settings) readOptions() (formats.Options, error) {
	options := formats.Options{Format: s.Format, Poses: s.Poses}
	if s.Decimal != 0 && s.Decimal != DecimalPoint && s.Decimal != DecimalComma {
		return options, fault.New(fault.BadValue, "invalid decimal mark %q", s.Decimal)
	}
	shape, err := ingest.ParseShape(string(s.Box))
	if err != nil {
		return options, err
	}
	options.Table = ingest.TableOptions{
		Shape: shape, Decimal: ingest.Decimal(s.Decimal), Video: s.Name, MinKeypointScore: s.MinKeypointScore,
	}
	if s.Columns != "" {
		options.Table.Columns, err = ingest.ParseColumns(s.Columns)
	}
	return options, err
}

func (s *Settings) ingestOptions() (ingest.Options, error) {
	if err := s.checkNumbers(); err != nil {
		return ingest.Options{}, err
	}
	units, err := ingest.ParseUnits(string(s.Units))
	if err != nil {
		return ingest.Options{}, err
	}
	if err := ingest.CheckText(s.Class); err != nil {
		return ingest.Options{}, err
	}
	classes := map[string]string{}
	for old, name := range s.Rename {
		if err := ingest.CheckText(name); err != nil {
			return ingest.Options{}, err
		}
		classes[strings.ToLower(old)] = name
	}
	return ingest.Options{
		FPS: s.FPS, Width: s.Width, Height: s.Height, Units: units, Ego: s.Ego,
		SkipBadBoxes: s.SkipBadBoxes, MinScore: s.MinScore, Classes: classes, DefaultClass: s.Class,
		IDs:      ingest.RepairIDs.Unless(s.KeepIDs),
		Cleaning: ingest.Cleaning{Stitch: s.Stitch, FillGaps: s.FillGaps, Smooth: s.Smooth, MergeRiders: s.MergeRiders},
	}, nil
}

// checkNumbers holds numbers to the limits that they have as text.
func (s *Settings) checkNumbers() error {
	if s.FPS != 0 {
		if _, err := ingest.ParseRate(fmt.Sprint(s.FPS)); err != nil {
			return err
		}
	}
	if (s.Width != 0 || s.Height != 0) && min(s.Width, s.Height) < 1 {
		return fault.New(fault.BadValue, "invalid frame size %dx%d", s.Width, s.Height)
	}
	if s.MinScore != nil && math.IsNaN(*s.MinScore) || s.MinKeypointScore != nil && math.IsNaN(*s.MinKeypointScore) {
		return fault.New(fault.BadValue, "the least score is not a number")
	}
	for _, length := range []*Length{&s.Stitch, s.FillGaps, &s.Smooth} {
		if length == nil {
			continue
		}
		for _, text := range []string{fmt.Sprintf("%gs", length.Seconds), fmt.Sprintf("%df", length.Frames)} {
			if _, err := ingest.ParseGap(text); err != nil {
				return err
			}
		}
	}
	return s.ObjectSizes.Check()
}
