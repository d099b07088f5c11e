package scene

import (
	"cmp"
	"slices"
	"sort"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/internal/mask"
	"equivocal/tracks"
)

// Bounds on one segment, far below PostgreSQL's 1 GB for a row.
const (
	maxMaskWords = 16 << 20
	maxBoxBytes  = 640 << 20
)

// Part is the piece of a video that becomes one segment.
type Part struct {
	Video         *tracks.Video
	Span          tracks.Span
	Flags         Flags // HasGround, HasSizes, Points, SmallMap, CutBefore and CutAfter
	Objects       []int // those with a box in Span
	Relationships []int // those with a frame in Span
	// Ego is the frames of the ego vehicle to keep beyond the usual context: those that no segment covers.
	Ego tracks.Span
}

// Encode packs a part of a valid video, without the standard tables.
func Encode(part Part) (scene, boxes []byte, err error) {
	e := encoder{Part: part, numbers: make(map[int]int, len(part.Objects)), texts: map[tracks.Attribute]uint32{}}
	e.Objects = slices.Clone(part.Objects)
	slices.SortFunc(e.Objects, func(i, j int) int {
		a, b := &e.Video.Objects[i], &e.Video.Objects[j]
		return cmp.Or(cmp.Compare(a.Frames[rowOf(a, int(e.Span.First))], b.Frames[rowOf(b, int(e.Span.First))]),
			strings.Compare(a.ID, b.ID))
	})
	for number, index := range e.Objects {
		e.numbers[index] = number
		e.addObject(&e.Video.Objects[index], false)
		e.addAttributes(number, &e.Video.Objects[index])
		if err := e.checkSize(); err != nil {
			return nil, nil, err
		}
	}
	if e.Video.Ego != nil {
		e.Flags |= HasEgo
		e.addObject(e.Video.Ego, true)
	}
	for _, index := range e.Relationships {
		e.addRelationship(&e.Video.Relationships[index])
		if err := e.checkSize(); err != nil {
			return nil, nil, err
		}
	}
	offsets := append(e.boxOffsets, uint32(len(e.boxes)))
	return e.scene(), slices.Concat(boxesMagic[:], put(nil, offsets...), e.boxes), nil
}

type encoder struct {
	Part
	numbers    map[int]int // an object's number in the segment, by its index in the video
	objects    []objectRecord
	stated     []stated
	words      []uint64
	text       []byte
	texts      map[tracks.Attribute]uint32
	boxes      []byte
	boxOffsets []uint32
	scratch    mask.Arena
}

type stated struct {
	Name
	instance
	kind  Kind
	arity int
}

func (e *encoder) checkSize() error {
	if len(e.words) > maxMaskWords || len(e.boxes) > maxBoxBytes {
		return fault.New(fault.OverLimit, "video %q is too large for segments of %d frames", e.Video.Name, e.frames()).
			WithHint("cut it into shorter ones, for example with %s", hint.Segment("5s"))
	}
	return nil
}

func (e *encoder) frames() int { return int(e.Span.Last-e.Span.First) + 1 }

// rowOf finds the first of an object's rows at or after a frame.
func rowOf(o *tracks.Object, frame int) int {
	return sort.Search(len(o.Frames), func(i int) bool { return int(o.Frames[i]) >= frame })
}

func (e *encoder) addObject(o *tracks.Object, ego bool) {
	origin, last := int(e.Span.First), int(e.Span.Last)
	from, to := rowOf(o, origin), rowOf(o, last+1)
	var visible mask.Mask
	if from < to {
		visible = mask.New(&e.scratch, int(o.Frames[from])-origin, int(o.Frames[to-1])-origin)
	}
	for _, frame := range o.Frames[from:to] {
		bit := int(frame) - origin
		visible.Words[bit>>6-visible.Lo] |= 1 << (bit & 63)
	}
	record := objectRecord{Visible: e.addMask(visible), ID: uint32(len(e.text))}
	e.text = putText(e.text, o.ID)
	if from == 0 {
		record.Starts = 1
	}
	if to == len(o.Frames) {
		record.Ends = 1
	}
	e.objects = append(e.objects, record)

	before, after := Context(e.Video.FPS)
	first, last := origin-before, last+after
	if ego {
		first, last = min(first, int(e.Ego.First)), max(last, int(e.Ego.Last))
	}
	e.boxOffsets = append(e.boxOffsets, uint32(len(e.boxes)))
	e.boxes = putBoxes(e.boxes, o, rowOf(o, first), rowOf(o, last+1), ego)
}

func (e *encoder) addMask(m mask.Mask) maskRef {
	m = m.Trim()
	ref := maskRef{At: uint32(len(e.words)), Lo: uint32(m.Lo), Len: uint32(len(m.Words))}
	e.words = append(e.words, m.Words...)
	e.scratch.Reset()
	return ref
}

// addSpans stores the frames of the spans in which all the objects are visible.
func (e *encoder) addSpans(spans []tracks.Span, objects []int) maskRef {
	visible := func(object int) mask.Mask {
		ref := e.objects[object].Visible
		return mask.Mask{Lo: int(ref.Lo), Words: e.words[ref.At:][:ref.Len]}
	}
	first, last := visible(objects[0]).Bounds()
	frames := mask.New(&e.scratch, first, last)
	for _, span := range spans[sort.Search(len(spans), func(i int) bool { return spans[i].Last >= e.Span.First }):] {
		if span.First > e.Span.Last {
			break
		}
		frames.Set(int(span.First-e.Span.First), int(span.Last-e.Span.First))
	}
	for _, object := range objects {
		frames.And(visible(object))
	}
	return e.addMask(frames)
}

func (e *encoder) state(name Name, kind Kind, text tracks.Attribute, objects tuple, arity int, frames maskRef) {
	if frames.Len == 0 {
		return
	}
	offset, seen := e.texts[text]
	if !seen {
		offset = uint32(len(e.text))
		e.texts[text], e.text = offset, putText(putText(e.text, text.Key), text.Value)
	}
	e.stated = append(e.stated, stated{name, instance{objects, frames, offset}, kind, arity})
}

func (e *encoder) addAttributes(number int, o *tracks.Object) {
	subject := []int{number}
	for _, p := range o.Properties {
		e.state(AttributeName(p.Key, p.Value), Attribute, p, newTuple(subject)|1, 1, e.objects[number].Visible)
	}
	for _, s := range o.States {
		if frames := e.addSpans(s.Spans, subject); frames.Len > 0 {
			e.state(AttributeName(s.Key, s.Value), Attribute, s.Attribute, newTuple(subject), 1, frames)
		}
	}
}

func (e *encoder) addRelationship(r *tracks.Relationship) {
	objects := make([]int, len(r.Objects))
	for i, index := range r.Objects {
		number, present := e.numbers[index]
		if !present {
			return
		}
		objects[i] = number
	}
	kind := Relationship
	if r.Defined {
		kind = Defined
	}
	e.state(RelationshipName(kind, r.Name, len(objects)), kind, tracks.Attribute{Key: r.Name},
		newTuple(objects), len(objects), e.addSpans(r.Spans, objects))
}

func (e *encoder) scene() []byte {
	slices.SortStableFunc(e.stated, func(a, b stated) int { return cmp.Or(a.compare(b.Name), cmp.Compare(a.Tuple, b.Tuple)) })
	var facts []Fact
	instances := make([]instance, len(e.stated))
	for i, s := range e.stated {
		if i == 0 || s.Name != e.stated[i-1].Name {
			facts = append(facts, Fact{Name: s.Name, first: uint32(i), kind: s.kind, arity: uint8(s.arity)})
		}
		fact := &facts[len(facts)-1]
		fact.count++
		fact.Subjects |= 1 << s.Tuple.objects()[0]
		fact.changing |= uint8(^s.Tuple & 1)
		instances[i] = s.instance
	}
	if e.Video.Moving {
		e.Flags |= Moving
	}
	if e.Video.Map.Small() {
		e.Flags |= SmallMap
	}
	if e.Video.Unposed {
		e.Flags |= Unposed
	}
	name := len(e.text)
	e.text = putText(e.text, e.Video.Name)
	e.text = append(e.text, make([]byte, -len(e.text)&7)...) // keeps the tables aligned
	return slices.Concat(put(nil, header{
		Magic: sceneMagic, Flags: e.Flags, FPS: e.Video.FPS, Width: uint32(e.Video.Width), Height: uint32(e.Video.Height),
		Origin: uint32(e.Span.First), Frames: uint32(e.frames()), Objects: uint32(len(e.objects)), Facts: uint32(len(facts)),
		Instances: uint32(len(instances)), Words: uint32(len(e.words)), TextBytes: uint32(len(e.text)), VideoName: uint32(name),
	}), put(nil, e.objects...), put(nil, facts...), put(nil, instances...), put(nil, e.words...), e.text)
}
