package segment

import (
	"maps"
	"math"
	"slices"
	"sort"
	"strconv"

	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Row is one segment, ready to store.
type Row struct {
	Name        string
	First, Last int32 // its frames, as far as the video has them
	Objects     int
	BoxCount    int
	Masked      bool           // the paper's predicates are answered from Scene alone
	Has         predicate.Need // what its video offers to predicates
	Scene       []byte
	Boxes       []byte
}

// Cut checks a video and packs it into segments, in order of time. A video with no boxes gives none.
func Cut(v *tracks.Video, rule Rule) ([]Row, error) {
	if err := Check(v); err != nil {
		return nil, err
	}
	length, err := rule.Length(v.FPS)
	if err != nil {
		return nil, err
	}
	span, _ := v.Span()
	whole := length == 0 || !rule.Growing && 2*(int(span.Last)-int(span.First)+1) <= 3*length
	if whole {
		length = math.MaxInt32
	}
	return pack(v, split(v, span, length), length, whole)
}

func pack(v *tracks.Video, pieces []*piece, length int, whole bool) (rows []Row, err error) {
	if err := checkSize(v, pieces, length); err != nil {
		return nil, err
	}
	rows = make([]Row, len(pieces))
	for i, p := range pieces {
		row := Row{Name: v.Name, First: p.Span.First, Last: p.Span.Last, Objects: len(p.Objects), BoxCount: p.boxes}
		if !whole {
			row.Name = Name(v.Name, int(p.Span.First), length)
		}
		if row.Scene, row.Boxes, err = scene.Encode(p.Part); err != nil {
			return nil, err
		}
		if err := row.finish(); err != nil {
			return nil, err
		}
		rows[i] = row
	}
	return rows, nil
}

// Name is that of the segment that holds a frame, in a video cut to the given length.
func Name(video string, frame, length int) string {
	return video + ":" + strconv.Itoa(frame/length*length)
}

// finish notes what the segment offers, and adds the standard masks if it is small enough.
func (r *Row) finish() error {
	s, err := scene.Open(r.Scene, r.Boxes)
	if err != nil {
		return err
	}
	if r.Has, r.Masked = predicate.Has(s), scene.Maskable(s.Objects, s.Frames); !r.Masked {
		return nil
	}
	tables, err := predicate.StandardTables(s)
	if err == nil {
		r.Scene = s.AppendTables(r.Scene, tables)
	}
	return err
}

// NumberFlags are what every segment says of its video, given whether any of its objects has a number.
func NumberFlags(has func(name string) bool) (flags scene.Flags) {
	if has(tracks.GroundX) {
		flags |= scene.HasGround
	}
	if has(tracks.Length) && has(tracks.Breadth) {
		flags |= scene.HasSizes
	}
	return flags
}

type piece struct {
	scene.Part
	boxes int
}

// split deals the video's objects and relationships out to the segments that they touch.
func split(v *tracks.Video, span tracks.Span, length int) []*piece {
	byNumber := map[int]*piece{}
	flags := scene.Points | NumberFlags(func(name string) bool {
		return slices.ContainsFunc(v.Objects, func(o tracks.Object) bool { return o.Number(name) != nil })
	})
	for index := range v.Objects {
		if !slices.Equal(v.Objects[index].X1, v.Objects[index].X2) {
			flags &^= scene.Points
		}
		for frames := v.Objects[index].Frames; len(frames) > 0; {
			k := int(frames[0]) / length
			if byNumber[k] == nil {
				byNumber[k] = &piece{Part: scene.Part{Video: v, Span: tracks.Span{
					First: max(span.First, int32(k*length)), Last: int32(min(int(span.Last), (k+1)*length-1)),
				}}}
			}
			p := byNumber[k]
			n := sort.Search(len(frames), func(i int) bool { return frames[i] > p.Span.Last })
			p.Objects, p.boxes, frames = append(p.Objects, index), p.boxes+n, frames[n:]
		}
	}
	var pieces []*piece
	for _, k := range slices.Sorted(maps.Keys(byNumber)) {
		pieces = append(pieces, byNumber[k])
	}
	for i, p := range pieces {
		p.Flags, p.Ego = flags, tracks.Span{Last: tracks.MaxFrame}
		if i > 0 {
			p.Flags |= scene.CutBefore
			p.Ego.First = p.Span.First
		}
		if i+1 < len(pieces) {
			p.Flags |= scene.CutAfter
			p.Ego.Last = pieces[i+1].Span.First - 1
		}
	}
	for index, r := range v.Relationships {
		for _, s := range r.Spans {
			from := sort.Search(len(pieces), func(i int) bool { return pieces[i].Span.Last >= s.First })
			for _, p := range pieces[from:] {
				if p.Span.First > s.Last {
					break
				}
				if n := len(p.Relationships); n == 0 || p.Relationships[n-1] != index {
					p.Relationships = append(p.Relationships, index)
				}
			}
		}
	}
	return pieces
}
