package sqlpredicate

import (
	"encoding/json"
	"slices"
	"sort"

	"equivocal/tracks"
)

// boxBits holds the number of a box within a batch.
const boxBits = 20

// floatColumns are those of a box that are passed as arrays, in the order of their parameters.
var floatColumns = [...]string{"x1", "y1", "x2", "y2", "cx", "cy", "width", "height"}

// wanted says which columns the predicates may read.
type wanted struct {
	floatsAt                                         []int
	withFrames, withNumbers, withSubjects, withPairs bool
}

func wantedBy(predicates []Predicate) *wanted {
	w := &wanted{
		withNumbers: mayRead(predicates, "numbers"), withSubjects: mayReadSubject(predicates),
		withFrames: mayRead(predicates, "frame"), withPairs: slices.ContainsFunc(predicates, Predicate.triesEveryPair),
	}
	for i, column := range floatColumns {
		if mayRead(predicates, column) {
			w.floatsAt = append(w.floatsAt, i)
		}
	}
	return w
}

// batch is the boxes of some whole frames, in order of segment and frame.
type batch struct {
	moments, frames []int32 // boxes of one frame of one segment share a moment: the number of the first
	*wanted
	floats    [len(floatColumns)][]float64 // nil unless wanted
	numbers   []map[string]float64         // ends with the last box that has any
	subjectOf []int32
	subjects  []subject
	latest    []int32 // 1 + the subject of each object of the segment in hand, or 0
	tuples    int
	found     [][]byte // the tuples of each predicate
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

// next returns an empty batch, with room for about as many boxes.
func (b *batch) next() *batch {
	room := len(b.frames) * 9 / 8
	next := &batch{
		wanted:  b.wanted,
		moments: make([]int32, 0, room), frames: make([]int32, 0, room), subjectOf: make([]int32, 0, room),
	}
	for _, i := range b.floatsAt {
		next.floats[i] = make([]float64, 0, room)
	}
	return next
}

// addFrame adds the boxes of one frame of a segment, which is unpacked as v.
func (b *batch) addFrame(segment int, v *tracks.Video, boxes []box) {
	moment := int32(len(b.moments))
	for _, at := range boxes {
		o := &v.Objects[at.object]
		if b.withNumbers {
			b.addNumbers(o.NumbersAt(int(at.row)))
		}
		b.moments, b.frames = append(b.moments, moment), append(b.frames, at.frame)
		b.subjectOf = append(b.subjectOf, b.subject(segment, v, at))
		x1, y1, x2, y2 := o.X1[at.row], o.Y1[at.row], o.X2[at.row], o.Y2[at.row]
		floats := [...]float64{x1, y1, x2, y2, (x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1}
		for _, i := range b.floatsAt {
			b.floats[i] = append(b.floats[i], floats[i])
		}
	}
}

// addNumbers takes those of the next box.
func (b *batch) addNumbers(numbers map[string]float64) {
	if numbers == nil {
		return
	}
	for len(b.numbers) < len(b.frames) {
		b.numbers = append(b.numbers, map[string]float64{})
	}
	b.numbers = append(b.numbers, numbers)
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
	if n := len(b.subjects); n == 0 || b.subjects[n-1].segment != segment {
		b.latest = make([]int32, len(v.Objects))
	}
	if known := b.latest[at.object] - 1; known >= 0 && slices.Equal(b.subjects[known].states, states) {
		return known
	}
	attributes := map[string]string{}
	for _, property := range o.Properties {
		attributes[property.Key] = property.Value
	}
	for _, i := range states {
		attributes[o.States[i].Key] = o.States[i].Value
	}
	b.subjects = append(b.subjects, subject{v.Name, o.ID, o.Property(tracks.Class), attributes, v.FPS, v.Width, v.Height, segment, int(at.object), states})
	b.latest[at.object] = int32(len(b.subjects))
	return int32(len(b.subjects) - 1)
}

// arguments are the parameters of a predicate's statements. Those that none reads are left empty.
func (b *batch) arguments() ([]any, error) {
	var frames, subjectOf, pairs []int32
	subjects, numbers := []byte("[]"), []byte("[]")
	var err error
	if b.withSubjects {
		subjectOf = b.subjectOf
		if subjects, err = json.Marshal(b.subjects); err != nil {
			return nil, err
		}
	}
	if b.withFrames {
		frames = b.frames
	}
	if b.withPairs {
		pairs = b.pairs()
	}
	if b.numbers != nil {
		numbers, err = json.Marshal(b.numbers)
	}
	arguments := []any{len(b.frames), b.moments, json.RawMessage(subjects), frames}
	for _, column := range b.floats {
		arguments = append(arguments, column)
	}
	return append(arguments, json.RawMessage(numbers), subjectOf, pairs), err
}
