package describe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/scene"
)

// LabelledIn reads the records of a table with the columns segment (or video), sentence
// and objects, in any letter case. Blanks separate the objects' ids.
func LabelledIn(records []map[string]string) (all []Labelled, err error) {
	for _, record := range records {
		cells := map[string]string{}
		for column, cell := range record {
			cells[strings.ToLower(column)] = cell
		}
		if len(cells) > 0 {
			all = append(all, Labelled{
				Segment:  cmp.Or(cells["segment"], cells["video"]),
				Sentence: cells["sentence"], Objects: strings.Fields(cells["objects"]),
			})
		}
	}
	if !slices.ContainsFunc(all, func(l Labelled) bool { return l.Segment != "" && l.Sentence != "" && len(l.Objects) > 0 }) {
		return nil, fault.New(fault.Malformed, "no row has a segment, a sentence and objects").WithHint("name those columns in the first line")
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
	return segment.CheckIDs(l.Segment, l.Objects)
}
