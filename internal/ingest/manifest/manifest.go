// Package manifest says which camera filmed each video and when, and gives it metadata.
// The word comes from options, from a pattern in the videos' names, and from a table with a row for each.
package manifest

import (
	"cmp"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/internal/walltime"
	"equivocal/tracks"
)

// The keys with a meaning. Any other is metadata.
const (
	Video      = "video"
	Camera     = "camera"
	Start      = "start"
	StartFrame = "start_frame"
	TimeZone   = "timezone"
	Duration   = "duration"
	FPS        = "fps"
	Moving     = "moving"
)

// Fields holds values by key.
type Fields map[string]string

// Manifest describes videos. A row wins over the pattern, and that over Common.
type Manifest struct {
	Common  Fields
	Pattern *walltime.Pattern
	rows    map[string]Row
}

// Row is a row of the table.
type Row struct {
	Place  string // its file and line
	Fields Fields // by Key
}

// Key returns the key with a meaning that a column stands for, or else the column's own name.
func Key(column string) string {
	switch plain := ingest.PlainName(column); plain {
	case "file", "filename":
		return Video
	case "starttime":
		return Start
	case "startframe":
		return StartFrame
	case "tz":
		return TimeZone
	case Video, Camera, Start, TimeZone, Duration, FPS, Moving:
		return plain
	}
	return column
}

func (f Fields) take(others map[string]string) {
	for column, value := range others {
		f[Key(column)] = value
	}
}

// AddRows takes a table whose column video names a video or its file.
func (m *Manifest) AddRows(rows []Row) error {
	var starts []string
	for _, row := range rows {
		starts = append(starts, row.Fields[Start])
	}
	order := walltime.FindDateOrder(starts)
	m.rows = map[string]Row{}
	for _, row := range rows {
		name := row.Fields[Video]
		if name == "" {
			return ingest.At(row.Place, fault.New(fault.BadValue, "the row names no video"))
		}
		if m.Names(name) {
			return ingest.At(row.Place, fault.New(fault.Duplicate, "the manifest has two rows for %q", name))
		}
		if order != 0 && row.Fields[Start] != "" {
			iso, _ := order.ISO(row.Fields[Start]) // a date that cannot be read is refused if its row is used
			row.Fields[Start] = cmp.Or(iso, row.Fields[Start])
		}
		m.rows[name] = row
	}
	for _, name := range slices.Sorted(maps.Keys(m.rows)) {
		file := strings.TrimSuffix(name, ".gz")
		if stem := strings.TrimSuffix(file, path.Ext(file)); !m.Names(stem) {
			m.rows[stem] = m.rows[name]
		}
	}
	return nil
}

// Names reports whether the table has a row for a video.
func (m *Manifest) Names(video string) bool { return m.rows[video].Fields != nil }

// Expects reports whether something is said of a video that would make an empty file of it footage.
func (m *Manifest) Expects(video string) bool {
	if m.rows != nil {
		return m.Names(video)
	}
	if m.Pattern == nil {
		return m.Common[Duration] != ""
	}
	_, _, err := m.Pattern.Match(video)
	return err == nil
}

// FromJSON reads one row. A number or a boolean stands for its text, and null for nothing.
func FromJSON(record map[string]json.RawMessage) (Fields, error) {
	fields := Fields{}
	for column, value := range record {
		text := string(value)
		if text == "null" {
			continue
		}
		if strings.ContainsAny(text[:1], `"{[`) && json.Unmarshal(value, &text) != nil {
			return nil, fault.New(fault.BadValue, "the manifest's %s is %.100s, not text", column, value)
		}
		fields[Key(column)] = text
	}
	if fields[Video] == "" {
		return nil, fault.New(fault.BadValue, "a row of the manifest names no video")
	}
	return fields, nil
}

// Of returns all that is said of a video.
func (m *Manifest) Of(video string) (Fields, error) {
	fields := Fields{}
	fields.take(m.Common)
	if m.Pattern != nil {
		start, found, err := m.Pattern.Match(video)
		if err != nil && !m.Names(video) {
			return nil, err
		}
		if fields.take(found); start != "" {
			fields[Start] = start
		}
	}
	row := m.rows[video]
	fields.take(row.Fields)
	fields[Video] = video
	if err := row.check(fields[TimeZone]); err != nil {
		return nil, ingest.At(row.Place, err)
	}
	return fields, nil
}

// check refuses a value that no video could take. A stored video may have the time zone that the row lacks.
func (r Row) check(zoneName string) error {
	zone, err := namedZone(zoneName)
	if err != nil && r.Fields[TimeZone] != "" {
		return err
	}
	for _, key := range slices.Sorted(maps.Keys(r.Fields)) {
		if err := set(&tracks.Info{}, key, r.Fields[key], cmp.Or(zone, time.UTC)); err != nil {
			return err
		}
	}
	return nil
}

// Describe puts what is said of a video into its Info.
func (m *Manifest) Describe(video string, info *tracks.Info) error {
	fields, err := m.Of(video)
	if err != nil {
		return err
	}
	zone, err := namedZone(fields[TimeZone])
	if err != nil {
		return err
	}
	if !info.Start.IsZero() {
		zone = cmp.Or(zone, info.Start.Location())
		info.Start = info.Start.In(zone)
	}
	for _, key := range slices.Sorted(maps.Keys(fields)) {
		err := set(info, key, fields[key], zone)
		if row := m.rows[video]; err != nil && row.Fields[key] != "" {
			return ingest.At(row.Place, err)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Zone is the time zone common to all videos, or nil.
func (m *Manifest) Zone() (*time.Location, error) { return namedZone(m.Common[TimeZone]) }

// namedZone is nil for no name.
func namedZone(name string) (zone *time.Location, err error) {
	if name != "" {
		zone, err = walltime.Zone(name)
	}
	return zone, err
}

func set(info *tracks.Info, key, value string, zone *time.Location) (err error) {
	switch key {
	case Video, TimeZone:
	case Camera:
		info.Camera = value
	case Start:
		info.Start, err = walltime.Parse(value, zone)
	case FPS:
		info.FPS, err = ingest.ParseRate(value)
	case Duration:
		info.Duration, err = walltime.ParseDuration(value)
	case StartFrame:
		frame, failure := strconv.ParseInt(value, 10, 32)
		if info.StartFrame = int32(frame); failure != nil || frame < 0 {
			return fault.New(fault.BadValue, "invalid start frame %q", value)
		}
	case Moving:
		switch strings.ToLower(ingest.WholeText(value)) {
		case "true", "t", "yes", "y", "1":
			info.Moving = true
		case "false", "f", "no", "n", "0":
		default:
			return fault.New(fault.BadValue, "moving is %q, not true or false", value)
		}
	default:
		metadata := map[string]string{}
		maps.Copy(metadata, info.Metadata)
		if metadata[key], info.Metadata = value, metadata; value == "" {
			delete(metadata, key)
		}
	}
	return err
}
