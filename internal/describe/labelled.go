package describe

import (
	"errors"
	"fmt"

	"equivocal/fault"
	"equivocal/internal/scene"
)

// Examples reads labelled sentences about the named segments, and returns their notes too.
func (r *Reader) Examples(labelled []Labelled, segments map[string]*scene.Segment) (examples []Example, notes []string, err error) {
	noted, notes := map[string]bool{}, []string{}
	for i, l := range labelled {
		example := Example{Segment: segments[l.Segment], Objects: l.Objects}
		if example.Description, err = r.only(example.Segment).Read(l.Sentence); err == nil {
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

// DecidingAll is Deciding for labelled sentences. It passes over those that Examples will refuse.
func (r *Reader) DecidingAll(labelled []Labelled) []Names {
	var asked []Names
	for _, l := range labelled {
		graph, err := r.vocabulary.Parse(l.Sentence)
		if err != nil {
			continue
		}
		r.ask(graph, &asked)
	}
	return asked
}

func checkObjects(l Labelled, segment *scene.Segment) error {
	if segment == nil {
		return fault.New(fault.Unknown, "unknown segment %q", l.Segment)
	}
	return segment.CheckIDs(l.Segment, l.Objects)
}
