package describe

import (
	"bufio"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/scene"
)

// Labelled is a sentence about a segment, with the ids of the objects that it is about.
type Labelled struct {
	Segment  string   `json:"segment"`
	Sentence string   `json:"sentence"`
	Objects  []string `json:"objects"`
}

// ReadLabelled reads tab-, comma- or semicolon-separated text whose header names the columns
// segment (or video), sentence and objects. Blanks separate the objects' ids.
func ReadLabelled(text io.Reader) ([]Labelled, error) {
	buffered := bufio.NewReader(text)
	header, err := buffered.ReadString('\n')
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	table := csv.NewReader(io.MultiReader(strings.NewReader(strings.ToLower(header)), buffered))
	if at := strings.IndexAny(header, "\t;,"); at >= 0 {
		table.Comma = rune(header[at])
	}
	table.LazyQuotes, table.FieldsPerRecord = true, -1
	rows, err := table.ReadAll()
	if err != nil {
		return nil, fault.New(fault.Malformed, "%v", err)
	}
	column := func(names ...string) int {
		if len(rows) == 0 {
			return -1
		}
		return slices.IndexFunc(rows[0], func(cell string) bool { return slices.Contains(names, strings.TrimSpace(cell)) })
	}
	segment, sentence, objects := column("segment"), column("sentence"), column("objects")
	if segment < 0 {
		segment = column("video")
	}
	if min(segment, sentence, objects) < 0 {
		return nil, fault.New(fault.Malformed, "the first line must name the columns segment, sentence and objects")
	}
	var all []Labelled
	for i, row := range rows[1:] {
		if strings.TrimSpace(strings.Join(row, "")) == "" {
			continue
		}
		if len(row) > len(rows[0]) || len(row) <= max(segment, sentence) {
			return nil, fault.New(fault.Malformed, "row %d has %d columns, and the header has %d", i+2, len(row), len(rows[0])).
				WithHint("put quotes round a sentence that holds the separator")
		}
		row = append(row, make([]string, len(rows[0])-len(row))...) // an editor may have trimmed an empty last column
		all = append(all, Labelled{strings.TrimSpace(row[segment]), row[sentence], strings.Fields(row[objects])})
	}
	return all, nil
}

// Examples reads labelled sentences about the named segments, and returns their notes too.
func (r *Reader) Examples(labelled []Labelled, segments map[string]*scene.Segment) (examples []Example, notes []string, err error) {
	noted, notes := map[string]bool{}, []string{}
	for i, l := range labelled {
		example := Example{Segment: segments[l.Segment], Objects: l.Objects}
		if example.Description, err = r.Read(l.Sentence); err == nil {
			err = checkObjects(l, example.Segment)
		}
		if refusal, ok := errors.AsType[*fault.Error](err); ok {
			refusal.Message = fmt.Sprintf("example %d: %s", i+1, refusal.Message)
		}
		if err != nil {
			return nil, nil, err
		}
		for _, note := range example.Description.Notes {
			if !noted[note] {
				noted[note], notes = true, append(notes, note)
			}
		}
		examples = append(examples, example)
	}
	return examples, notes, nil
}

func checkObjects(l Labelled, segment *scene.Segment) error {
	if segment == nil {
		return fault.New(fault.Unknown, "unknown segment %q", l.Segment)
	}
	ids := make([]string, segment.Objects)
	for object := range ids {
		ids[object] = segment.ID(object)
	}
	for _, id := range l.Objects {
		if !slices.Contains(ids, id) {
			return fault.New(fault.Unknown, "segment %q has no object %q", l.Segment, id).WithHint("it has: %s", fault.List(ids))
		}
	}
	return nil
}
