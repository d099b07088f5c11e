// Package labeltable reads a table of labels, from a file or from SQL: verdicts on segments,
// bouts with their first and last frame or time, and the events that BORIS exports.
package labeltable

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// Row is one label. It is about a Segment, or else about a Video.
type Row struct {
	Place   string `json:",omitzero"` // what errors call it, such as its file and line
	Segment string `json:",omitzero"`
	// Video is its name, or that of its footage's file. It may be left out if the dataset has only one.
	Video   string  `json:",omitzero"`
	Verdict Verdict // a row that is Undecided only names its video as scored
	Source  string  `json:",omitzero"`
	// Objects are ids, in the order of their roles. A Subject comes before them if it is an id too.
	Objects []string `json:",omitzero"`
	Subject string   `json:",omitzero"`

	// Frames or Seconds say when it happens. Without a Segment, they make the row a bout.
	Frames  []tracks.Span `json:",omitzero"`
	Seconds *[2]float64   `json:",omitzero"` // its start and end, from the start of the footage

	// Frame stands for the segment that has it, and Span for one that had just those frames.
	// Beside a Segment, a Span that is not all of it says when it happens.
	Frame *int32       `json:",omitzero"`
	Span  *tracks.Span `json:",omitzero"`

	// Behavior is what the bout is of, where a table has several kinds.
	Behavior string `json:",omitzero"`
}

// Pick leaves only the bouts of one behaviour decided, and names the others. It may be "" if there is no other.
func Pick(rows []Row, behavior string) (others []string, err error) {
	var names []string
	for _, row := range rows {
		isNew := !slices.ContainsFunc(names, func(name string) bool { return tracks.SameName(name, row.Behavior) })
		if row.Behavior != "" && isNew && len(names) < mostBehaviors {
			names = append(names, row.Behavior)
		}
	}
	picked := func(name string) bool { return tracks.SameName(name, behavior) }
	switch {
	case behavior == "" && len(names) > 1:
		return nil, fault.New(fault.BadValue, "the labels are of several behaviors: %s", fault.List(names)).
			WithHint("pick one with %s", hint.Either("behavior => ", "--behavior ")+hint.Name(names[0]))
	case behavior == "":
		return nil, nil
	case names == nil:
		return nil, fault.New(fault.BadValue, "the labels have no behaviors to pick %q from", behavior).
			WithHint("give them in a column named behavior or event")
	case !slices.ContainsFunc(rows, func(row Row) bool { return picked(row.Behavior) }):
		return nil, fault.NotFound("behavior", behavior, names)
	}
	for i, row := range rows {
		if row.Behavior != "" && !picked(row.Behavior) {
			rows[i].Verdict = Undecided
		}
	}
	return slices.DeleteFunc(names, picked), nil
}

// mostBehaviors bounds those that a message chooses from.
const mostBehaviors = 100
