package client

import (
	"bytes"
	"encoding/json"
	"errors"
	"math"
	"slices"
	"strconv"

	"equivocal/tracks"
)

// ExportMark is how the text of an export starts.
const ExportMark = `{"equivocal_export":`

// exportVersion 2 has labels with frames, which a reader of 1 would take for labels of whole segments.
const exportVersion = 2

// exportedTables hold a dataset's data beside its tracks. Each comes after those that it refers to.
// A table is carried whole, so to add one is to name it here.
var exportedTables = []string{
	"zones", "calibrations", "saved_queries", "words", "weights", "tasks", "labels", "questions", "populations",
	"verdicts", "learned_predicates",
}

// entry is one line of an export. The first has a version, then come videos and rows of tables, and last the end.
type entry struct {
	Version       int    `json:"equivocal_export,omitzero"`
	SegmentLength string `json:"segment_length,omitzero"`

	Video         *Video                `json:"video,omitzero"`
	Objects       []plainObject         `json:"objects,omitzero"`
	Relationships []tracks.Relationship `json:"relationships,omitzero"`
	Ego           *plainObject          `json:"ego,omitzero"`
	Unposed       bool                  `json:"unposed,omitzero"`

	Table string          `json:"table,omitzero"`
	Rows  json.RawMessage `json:"rows,omitzero"`

	Predicates []exportedPredicate `json:"predicates,omitzero"`

	End bool `json:"end,omitzero"`
}

type exportedPredicate struct {
	Name       string `json:"name"`
	Definition string `json:"definition"`
}

type plainObject struct {
	ID         string             `json:"id"`
	Frames     []int32            `json:"frames"`
	X1         column             `json:"x1,omitzero"`
	Y1         column             `json:"y1,omitzero"`
	X2         column             `json:"x2,omitzero"`
	Y2         column             `json:"y2,omitzero"`
	Numbers    []plainNumbers     `json:"numbers,omitzero"`
	Properties []tracks.Attribute `json:"properties,omitzero"`
	States     []tracks.State     `json:"states,omitzero"`
}

type plainNumbers struct {
	Name   string `json:"name"`
	Values column `json:"values"`
}

func videoEntry(row *Video, video *tracks.Video) entry {
	e := entry{Video: row, Unposed: video.Unposed}
	// What a user-defined predicate found is worked out again from its definition.
	e.Relationships = slices.DeleteFunc(video.Relationships, func(r tracks.Relationship) bool { return r.Defined })
	for i := range video.Objects {
		e.Objects = append(e.Objects, plain(&video.Objects[i]))
	}
	if video.Ego != nil {
		e.Ego = new(plain(video.Ego))
	}
	return e
}

func (e *entry) tracks() *tracks.Video {
	video := &tracks.Video{Name: e.Video.Name, Info: e.Video.Info(), Relationships: e.Relationships, Unposed: e.Unposed}
	video.Source, video.Added = e.Video.Source, e.Video.row().Additions()
	for i := range e.Objects {
		video.Objects = append(video.Objects, e.Objects[i].object())
	}
	if e.Ego != nil {
		video.Ego = new(e.Ego.object())
	}
	return video
}

func plain(o *tracks.Object) plainObject {
	p := plainObject{ID: o.ID, Frames: o.Frames, X1: o.X1, Y1: o.Y1, X2: o.X2, Y2: o.Y2, Properties: o.Properties, States: o.States}
	for _, numbers := range o.Numbers {
		p.Numbers = append(p.Numbers, plainNumbers{numbers.Name, numbers.Values})
	}
	return p
}

func (p *plainObject) object() tracks.Object {
	o := tracks.Object{ID: p.ID, Frames: p.Frames, X1: p.X1, Y1: p.Y1, X2: p.X2, Y2: p.Y2, Properties: p.Properties, States: p.States}
	for _, numbers := range p.Numbers {
		o.Numbers = append(o.Numbers, tracks.Numbers{Name: numbers.Name, Values: numbers.Values})
	}
	return o
}

// column is a list of numbers in which null stands for NaN, which JSON lacks.
type column []float64

func (c column) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range c {
		if i > 0 {
			text = append(text, ',')
		}
		switch {
		case math.IsNaN(value):
			text = append(text, "null"...)
		case math.IsInf(value, 0):
			text = append(strconv.AppendFloat(text, math.Copysign(1, value), 'g', -1, 64), "e999"...)
		default:
			text = strconv.AppendFloat(text, value, 'g', -1, 64)
		}
	}
	return append(text, ']'), nil
}

func (c *column) UnmarshalJSON(text []byte) error {
	*c = make(column, 0, bytes.Count(text, []byte(","))+1)
	for word := range bytes.FieldsFuncSeq(text, func(r rune) bool { return r <= ' ' || r == ',' || r == '[' || r == ']' }) {
		if string(word) == "null" {
			*c = append(*c, math.NaN())
			continue
		}
		value, err := strconv.ParseFloat(string(word), 64)
		if err != nil && !errors.Is(err, strconv.ErrRange) {
			return err
		}
		*c = append(*c, value)
	}
	return nil
}
