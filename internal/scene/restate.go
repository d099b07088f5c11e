package scene

import (
	"slices"

	"equivocal/tracks"
)

// Restate returns the scene value with new answers of user-defined predicates, and of the
// old ones only those that are named. Their Objects are the segment's numbers. The boxes value stays valid.
func (s *Segment) Restate(kept []string, answers []tracks.Relationship) ([]byte, error) {
	e := s.encoderOfObjects()
	for _, fact := range s.facts {
		for _, in := range s.instances[fact.first:][:fact.count] {
			stored := reader{rest: s.text[in.Text:]}
			text := tracks.Attribute{Key: string(stored.text()), Value: string(stored.text())}
			if fact.kind == Defined && !slices.ContainsFunc(kept, func(name string) bool { return tracks.SameName(name, text.Key) }) {
				break
			}
			frames := e.objects[in.Tuple.objects()[0]].Visible
			if in.Tuple&1 == 0 {
				frames = e.addMask(s.mask(in.Frames))
			}
			e.state(fact.Name, fact.kind, text, in.Tuple, int(fact.arity), frames)
		}
	}
	for i := range answers {
		e.addRelationship(&answers[i])
		if err := e.checkSize(); err != nil {
			return nil, err
		}
	}
	return s.finish(e), nil
}

// WithFactsOf returns the scene values of some segments with the attributes and relationships that the video,
// which was joined from them, has now. They have no answers of user-defined predicates. The boxes values stay valid.
func WithFactsOf(v *tracks.Video, segments []*Segment) ([][]byte, error) {
	indexes, bySubject := v.ObjectsByID(), map[int][]*tracks.Relationship{}
	for i := range v.Relationships {
		if r := &v.Relationships[i]; !r.Defined {
			bySubject[r.Objects[0]] = append(bySubject[r.Objects[0]], r)
		}
	}
	scenes := make([][]byte, len(segments))
	for i, s := range segments {
		e := s.encoderOfObjects()
		clear(e.numbers)
		for number := range s.Objects {
			e.numbers[indexes[s.ID(number)]] = number
		}
		for number := range s.Objects {
			index := indexes[s.ID(number)]
			e.addAttributes(number, &v.Objects[index])
			for _, r := range bySubject[index] {
				e.addRelationship(r)
			}
			if err := e.checkSize(); err != nil {
				return nil, err
			}
		}
		scenes[i] = s.finish(e)
	}
	return scenes, nil
}

// encoderOfObjects starts the scene again, with its objects and no facts.
func (s *Segment) encoderOfObjects() *encoder {
	e := &encoder{numbers: make(map[int]int, s.Objects), texts: map[tracks.Attribute]uint32{}, Part: Part{
		Video: &tracks.Video{Name: s.Video(), Info: tracks.Info{FPS: s.FPS, Width: s.Width, Height: s.Height}},
		Span:  tracks.Span{First: int32(s.Origin), Last: int32(s.Origin + s.Frames - 1)},
		Flags: s.Flags &^ Masked,
	}}
	for number, record := range s.objects {
		record.Visible, record.ID = e.addMask(s.Visible(number)), uint32(len(e.text))
		e.numbers[number], e.objects, e.text = number, append(e.objects, record), putText(e.text, s.ID(number))
	}
	return e
}

func (s *Segment) finish(e *encoder) []byte {
	if s.Flags&Masked == 0 {
		return e.scene()
	}
	return s.AppendTables(e.scene(), s.tables)
}
