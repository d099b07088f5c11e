package scene

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"equivocal/tracks"
)

// Join unpacks segments of one video, in any order, back into tracks. Of the
// video's Info it knows only the rate, the size and whether the camera moves.
func Join(segments []*Segment) (*tracks.Video, error) {
	ordered, err := InOrder(segments)
	if err != nil {
		return nil, err
	}
	first := ordered[0]
	j := joiner{
		video: &tracks.Video{Name: first.Video(), Unposed: first.Flags&Unposed != 0, Info: tracks.Info{
			FPS: first.FPS, Width: first.Width, Height: first.Height, Moving: first.Flags&Moving != 0,
		}},
		objects: map[string]int{}, lists: map[spanList]int{},
	}
	for _, s := range ordered {
		if err := j.add(s); err != nil {
			return nil, err
		}
	}
	for i := range j.video.Objects {
		slices.SortFunc(j.video.Objects[i].Properties, func(a, b tracks.Attribute) int { return strings.Compare(a.Key, b.Key) })
	}
	return j.video, nil
}

// InOrder sorts segments by time, and checks that they could be those of one video.
func InOrder(segments []*Segment) ([]*Segment, error) {
	if len(segments) == 0 {
		return nil, malformed("video", "it has no segments")
	}
	ordered := slices.SortedFunc(slices.Values(segments), func(a, b *Segment) int { return cmp.Compare(a.Origin, b.Origin) })
	for i, s := range ordered[1:] {
		if s.Origin < ordered[i].Origin+ordered[i].Frames || s.Origin+s.Frames-1-ordered[0].Origin > tracks.MaxSpan {
			return nil, malformed("video", "its segments overlap or lie too far apart")
		}
	}
	return ordered, nil
}

type joiner struct {
	video   *tracks.Video
	objects map[string]int
	lists   map[spanList]int // index among the object's states, or the video's relationships
	boxes   Boxes
	decoded []float64
}

type spanList struct {
	kind       Kind
	key, value string
	arity      int
	objects    [3]int
}

func (j *joiner) add(s *Segment) error {
	indexes := make([]int, s.Objects)
	for number := range indexes {
		id := s.ID(number)
		index, seen := j.objects[id]
		if !seen {
			index = len(j.video.Objects)
			j.objects[id], j.video.Objects = index, append(j.video.Objects, tracks.Object{ID: id})
		}
		indexes[number] = index
		if err := j.addRows(s, number, &j.video.Objects[index], s.Origin, s.Origin+s.Frames-1); err != nil {
			return err
		}
	}
	if s.Flags&HasEgo != 0 {
		if j.video.Ego == nil {
			j.video.Ego = &tracks.Object{ID: s.ID(s.Objects)}
		}
		if err := j.addRows(s, s.Objects, j.video.Ego, 0, math.MaxInt32); err != nil {
			return err
		}
	}
	for statement := range s.Statements() {
		objects := make([]int, len(statement.Objects))
		for i, number := range statement.Objects {
			objects[i] = indexes[number]
		}
		j.addStatement(statement, objects, s.Origin)
	}
	return nil
}

// addRows appends an object's rows in the frames from first to last, less any that it has.
func (j *joiner) addRows(s *Segment, number int, o *tracks.Object, first, last int) error {
	b := &j.boxes
	if err := s.ReadBoxes(number, b); err != nil {
		return err
	}
	had := len(o.Frames)
	if had > 0 {
		first = max(first, int(o.Frames[had-1])+1)
	}
	from := 0
	for _, run := range b.Runs {
		from += max(0, min(run.Last+1, first)-run.First)
		for frame := max(run.First, first); frame <= min(run.Last, last); frame++ {
			o.Frames = append(o.Frames, int32(frame))
		}
	}
	j.decoded = slices.Grow(j.decoded[:0], b.Rows)[:b.Rows]
	kept := j.decoded[from:][:len(o.Frames)-had]
	if number < s.Objects {
		for which, column := range []*[]float64{&o.X1, &o.Y1, &o.X2, &o.Y2} {
			b.Corner(which, j.decoded)
			*column = append(*column, kept...)
		}
	}
	for _, stored := range b.numbers {
		if name := string(stored.name); !slices.ContainsFunc(o.Numbers, func(n tracks.Numbers) bool { return n.Name == name }) {
			o.Numbers = append(o.Numbers, tracks.Numbers{Name: name, Values: slices.Repeat([]float64{math.NaN()}, had)})
		}
	}
	for i := range o.Numbers {
		b.Numbers(o.Numbers[i].Name, j.decoded)
		o.Numbers[i].Values = append(o.Numbers[i].Values, kept...)
	}
	return nil
}

func (j *joiner) addStatement(s Statement, objects []int, origin int) {
	subject, attribute := &j.video.Objects[objects[0]], tracks.Attribute{Key: s.Key, Value: s.Value}
	if s.Property {
		if !slices.Contains(subject.Properties, attribute) {
			subject.Properties = append(subject.Properties, attribute)
		}
		return
	}
	list := spanList{kind: s.Kind, key: s.Key, value: s.Value, arity: len(objects)}
	copy(list.objects[:], objects)
	index, seen := j.lists[list]
	var spans *[]tracks.Span
	if s.Kind == Attribute {
		if !seen {
			index, subject.States = len(subject.States), append(subject.States, tracks.State{Attribute: attribute})
		}
		spans = &subject.States[index].Spans
	} else {
		if !seen {
			index = len(j.video.Relationships)
			j.video.Relationships = append(j.video.Relationships,
				tracks.Relationship{Name: s.Key, Objects: objects, Defined: s.Kind == Defined})
		}
		spans = &j.video.Relationships[index].Spans
	}
	j.lists[list] = index
	for first, last := range s.Frames.Runs() {
		*spans = tracks.Extend(*spans, tracks.Span{First: int32(origin + first), Last: int32(origin + last)})
	}
}
