package formats

import (
	"bytes"
	"context"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"equivocal/fault"
	"equivocal/internal/ingest"
)

const maxNesting = 8

func isJSONTable(f *file) bool {
	keys := f.jsonKeys()
	return keys != nil && (!f.inFolder || f.options.Table.Columns.Known(slices.Collect(maps.Keys(keys))) >= 3)
}

// jsonTable flattens JSON into rows. A row is an object, on a line of its own or in a list. Objects within it
// give columns such as box_x1. One that has no position of its own, but a list of objects, such as a frame with
// its detections, stands for those, which take its other fields.
type jsonTable struct {
	stream  *jsonStream
	visit   recordFunc
	header  []string
	columns map[string]int
	cells   []string
	fields  []jsonField // of the row being read and the objects around it
	lists   int         // bare lists of rows that have been read
	readers [maxNesting]jsonReader
	names   map[string]nameKind

	placedRows  bool // some row has had a position
	listPerLine bool // the file is several lists, one after another
}

// nameKind is what a field's name says, which is slow to work out for every row.
type nameKind struct{ frame, position, size, box, keypoints, skipped bool }

func (t *jsonTable) kind(name string) nameKind {
	kind, known := t.names[name]
	if !known && len(t.names) < 2*ingest.MaxKeys {
		role := t.stream.file.options.Table.Columns.RoleOf(name)
		kind = nameKind{frame: role == ingest.RoleFrame, position: role.IsPosition(), size: role.IsSize(), box: role == ingest.RoleBox}
		kind.keypoints = role == ingest.RoleKeypoints
		t.names[name] = kind
	}
	return kind
}

type jsonField struct{ name, text string }

// jsonReader is kept to read one nested value after another.
type jsonReader struct {
	buffer  bytes.Buffer
	decoder jsontext.Decoder
}

func (t *jsonTable) open(value jsontext.Value, depth int) (*jsontext.Decoder, error) {
	if depth == maxNesting {
		return nil, fault.New(fault.OverLimit, "JSON is nested more than %d deep", maxNesting)
	}
	r := &t.readers[depth]
	r.buffer = *bytes.NewBuffer(value)
	r.decoder.Reset(&r.buffer, jsontext.AllowDuplicateNames(true))
	_, err := r.decoder.ReadToken()
	return &r.decoder, err
}

func eachJSONRecord(_ context.Context, f *file, visit recordFunc) error {
	t := &jsonTable{stream: f.jsonStream(), visit: visit, columns: map[string]int{}, names: map[string]nameKind{}}
	t.listPerLine = f.hasListPerLine()
	for {
		if ended, err := t.stream.atEnd(); ended {
			return err
		}
		if err := t.readValue(0); err != nil {
			return err
		}
	}
}

func (f *file) hasListPerLine() bool {
	head := jsontext.NewDecoder(bytes.NewReader(f.head), jsontext.AllowDuplicateNames(true))
	return head.SkipValue() == nil && head.PeekKind() == '['
}

// readValue reads a row, or a list of rows or of lists.
func (t *jsonTable) readValue(depth int) error {
	if t.stream.PeekKind() == '[' && depth < 2 {
		err := t.stream.eachElement(func(int) error { return t.readValue(depth + 1) })
		t.lists++
		return err
	}
	line := t.stream.nextLine()
	value, err := t.stream.ReadValue()
	if err != nil {
		return t.stream.explain(err)
	}
	t.fields = t.fields[:0]
	if depth == 2 || depth == 1 && t.listPerLine {
		t.fields = append(t.fields, jsonField{listNumber, strconv.Itoa(t.lists)})
	}
	return t.readRow(value, line, 0)
}

// listNumber stands for the frame where a file has a list for each frame, as Ultralytics gives, and no frame numbers.
const listNumber = "list_number"

func (t *jsonTable) readRow(value jsontext.Value, line, depth int) error {
	if value.Kind() != '{' {
		return t.stream.file.At(line, fault.New(fault.Malformed, "a row must be a JSON object, not %.40s", value))
	}
	inherited := len(t.fields)
	defer func() { t.fields = t.fields[:inherited] }()
	lists, err := t.flatten(value, "", depth, nil)
	if err != nil {
		return t.stream.file.At(line, err)
	}
	placed := slices.ContainsFunc(t.fields[inherited:], func(f jsonField) bool {
		return t.kind(f.name).position || t.kind(f.name).keypoints
	})
	if len(lists) == 0 && !placed && depth > 0 && t.placedRows {
		t.stream.file.Report().LeaveOut("JSON objects without a box, in lists beside the boxes", 1, t.stream.file.Place(line))
		return nil
	}
	if t.placedRows = t.placedRows || placed; len(lists) == 0 || placed {
		for _, list := range lists {
			t.skipList(list.name)
		}
		return t.emit(line)
	}
	// Out here, a width and a height are the frame's.
	own := slices.DeleteFunc(t.fields[inherited:], func(f jsonField) bool { return t.kind(f.name).size })
	for _, list := range lists {
		if t.fields = t.fields[:inherited+len(own)]; ingest.IsNumber(list.name) {
			t.fields = append(t.fields, jsonField{listNumber, list.name})
		}
		if err := t.readRows(list, value, line, depth); err != nil {
			return err
		}
	}
	return nil
}

// jsonList is a list of objects, or an empty one, within a row.
type jsonList struct {
	name  string
	value jsontext.Value // part of the row's own memory
}

func (t *jsonTable) readRows(list jsonList, row jsontext.Value, line, depth int) error {
	decoder, err := t.open(list.value, depth)
	counted := 0 // bytes of row whose line breaks are in line
	for err == nil && decoder.PeekKind() != ']' {
		var inner jsontext.Value
		if inner, err = decoder.ReadValue(); err == nil {
			start := cap(row) - cap(list.value) + int(decoder.InputOffset()) - len(inner)
			line, counted = line+bytes.Count(row[counted:start], []byte("\n")), start
			err = t.readRow(row[start:start+len(inner)], line, depth+1)
		}
	}
	return err
}

// flatten adds an object's fields, and returns its lists of objects.
func (t *jsonTable) flatten(object jsontext.Value, prefix string, depth int, lists []jsonList) ([]jsonList, error) {
	decoder, err := t.open(object, depth)
	for err == nil && decoder.PeekKind() != '}' {
		var key jsontext.Token
		var value jsontext.Value
		if key, err = decoder.ReadToken(); err != nil {
			break
		}
		name := prefix + key.String()
		if value, err = decoder.ReadValue(); err != nil {
			break
		}
		end := int(decoder.InputOffset())
		switch value = object[end-len(value) : end]; {
		case name == t.stream.file.wholeColumn && name != "" && isIDs(value):
			t.fields = append(t.fields, jsonField{name, string(value)})
		case (value.Kind() == '{' || value.Kind() == '[') && t.kind(name).keypoints && isPointList(value):
			t.fields = append(t.fields, jsonField{name, string(value)})
		case value.Kind() == '{' && name == "attributes":
			lists, err = t.flatten(value, "", depth+1, lists)
		case value.Kind() == '{':
			lists, err = t.flatten(value, name+"_", depth+1, lists)
		case value.Kind() != '[':
			var text string
			text, err = scalarText(value)
			t.fields = append(t.fields, jsonField{name, text})
		case bytes.ContainsAny(bytes.TrimSpace(value[1:])[:1], "{]"):
			lists = append(lists, jsonList{name, value})
		case t.kind(name).box:
			t.fields = append(t.fields, jsonField{name, string(bytes.Join(bytes.Fields(value), nil))})
		default:
			t.skipList(name)
		}
	}
	return lists, err
}

// isPointList is false of keypoints under their own names, as in {"nose": {"x": 1, "y": 2}}, which are columns.
func isPointList(value jsontext.Value) bool {
	return value.Kind() == '[' || bytes.Contains(value, []byte(`"x"`)) && !bytes.Contains(value[1:], []byte("{"))
}

// isIDs is true of a list or an object that has no objects within it.
func isIDs(value jsontext.Value) bool {
	return (value.Kind() == '[' || value.Kind() == '{') && !bytes.Contains(value[1:], []byte("{"))
}

func (t *jsonTable) skipList(name string) {
	if kind := t.kind(name); !kind.skipped && len(t.names) < 2*ingest.MaxKeys {
		kind.skipped = true
		t.names[name] = kind
		t.stream.file.skipColumn(name)
	}
}

func (f *file) skipColumn(name string) {
	f.skipped = append(f.skipped, name)
	f.Report().Assume("column %q is not kept, since it holds lists or other values that are neither text nor numbers", name)
}

func (t *jsonTable) emit(line int) error {
	f := t.stream.file
	clear(t.cells)
	for _, field := range t.fields {
		if field.name == listNumber {
			if slices.ContainsFunc(t.fields, func(other jsonField) bool { return t.kind(other.name).frame }) {
				continue
			}
			if field.name = string(ingest.RoleFrame); len(t.header) == 0 {
				f.Report().Assume("rows have no frame number, so each JSON list is one frame, numbered by its key or else from 0")
			}
		}
		column, known := t.columns[field.name]
		if !known {
			if column = len(t.header); column == ingest.MaxKeys {
				return f.At(line, fault.New(fault.OverLimit, "the rows have more than %d different fields", ingest.MaxKeys).
					WithHint("write each box as an object with fields such as frame, id, x1, y1, x2 and y2"))
			}
			t.columns[field.name], t.header, t.cells = column, append(t.header, field.name), append(t.cells, "")
		}
		t.cells[column] = field.text
	}
	return t.visit(line, t.header, t.cells)
}
