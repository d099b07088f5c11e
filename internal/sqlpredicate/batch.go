package sqlpredicate

import (
	"encoding/json"
	"slices"
	"sort"

	"equivocal/tracks"
)

// boxBits holds the number of a box within a batch.
const boxBits = 20

// batch is the boxes of some whole frames, in order of segment and frame.
type batch struct {
	moments, frames []int32 // boxes of one frame of one segment share a moment
	corners         [4][]float64
	numbers         []map[string]float64 // ends with the last box that has any
	subjectOf       []int32
	subjects        []subject
	latest          map[*tracks.Object]int32 // each object's subject
	tuples          int
}

// subject is what stays the same from one box of an object to the next.
type subject struct {
	Video      string            `json:"video"`
	Object     string            `json:"object"`
	Class      string            `json:"class,omitzero"`
	Attributes map[string]string `json:"attributes"`
	FPS        float64           `json:"fps,omitzero"`
	Width      int               `json:"width,omitzero"`
	Height     int               `json:"height,omitzero"`

	segment, object int
	states          []int
}

// box places one in a video.
type box struct{ frame, object, row int32 }

// addFrame adds the boxes of one frame of a segment, which is unpacked as v.
func (b *batch) addFrame(segment int, v *tracks.Video, boxes []box) {
	moment := int32(len(b.moments))
	for _, at := range boxes {
		o := &v.Objects[at.object]
		if numbers := o.NumbersAt(int(at.row)); numbers != nil {
			for len(b.numbers) < len(b.frames) {
				b.numbers = append(b.numbers, map[string]float64{})
			}
			b.numbers = append(b.numbers, numbers)
		}
		b.moments, b.frames, b.subjectOf = append(b.moments, moment), append(b.frames, at.frame), append(b.subjectOf, b.subject(segment, v, at))
		for i, column := range [...][]float64{o.X1, o.Y1, o.X2, o.Y2} {
			b.corners[i] = append(b.corners[i], column[at.row])
		}
	}
}

func (b *batch) subject(segment int, v *tracks.Video, at box) int32 {
	o := &v.Objects[at.object]
	var states []int
	for i, state := range o.States {
		next := sort.Search(len(state.Spans), func(i int) bool { return state.Spans[i].Last >= at.frame })
		if next < len(state.Spans) && state.Spans[next].First <= at.frame {
			states = append(states, i)
		}
	}
	if known, ok := b.latest[o]; ok && slices.Equal(b.subjects[known].states, states) {
		return known
	}
	attributes := map[string]string{}
	for _, property := range o.Properties {
		attributes[property.Key] = property.Value
	}
	for _, i := range states {
		attributes[o.States[i].Key] = o.States[i].Value
	}
	if b.latest == nil {
		b.latest = map[*tracks.Object]int32{}
	}
	b.latest[o] = int32(len(b.subjects))
	b.subjects = append(b.subjects, subject{v.Name, o.ID, o.Property(tracks.Class), attributes, v.FPS, v.Width, v.Height, segment, int(at.object), states})
	return b.latest[o]
}

// arguments are the parameters of Predicate.Statement.
func (b *batch) arguments() ([]any, error) {
	subjects, err := json.Marshal(b.subjects)
	if err != nil {
		return nil, err
	}
	numbers := []byte("[]")
	if b.numbers != nil {
		numbers, err = json.Marshal(b.numbers)
	}
	return []any{
		len(b.frames), b.moments, json.RawMessage(subjects), b.frames,
		b.corners[0], b.corners[1], b.corners[2], b.corners[3], json.RawMessage(numbers), b.subjectOf,
	}, err
}
