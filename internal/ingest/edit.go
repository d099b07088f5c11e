package ingest

import (
	"slices"

	"equivocal/tracks"
)

// boxAt is one box of an object.
type boxAt struct {
	*tracks.Object
	i int
}

func (b boxAt) frame() int32    { return b.Frames[b.i] }
func (b boxAt) width() float64  { return b.X2[b.i] - b.X1[b.i] }
func (b boxAt) height() float64 { return b.Y2[b.i] - b.Y1[b.i] }

func (b boxAt) centre() (x, y float64) {
	return (b.X1[b.i] + b.X2[b.i]) / 2, (b.Y1[b.i] + b.Y2[b.i]) / 2
}

func boxesOf(o *tracks.Object) []boxAt {
	boxes := make([]boxAt, len(o.Frames))
	for i := range boxes {
		boxes[i] = boxAt{o, i}
	}
	return boxes
}

// gather makes an object, without attributes, of copies of some boxes.
func gather(id string, boxes []boxAt) tracks.Object {
	o := newObject(id, len(boxes))
	for i, b := range boxes {
		o.Frames[i], o.X1[i], o.Y1[i], o.X2[i], o.Y2[i] = b.frame(), b.X1[b.i], b.Y1[b.i], b.X2[b.i], b.Y2[b.i]
		for _, numbers := range b.Numbers {
			numberColumn(&o, numbers.Name)[i] = numbers.Values[b.i]
		}
	}
	return o
}

func newObject(id string, n int) tracks.Object {
	all := make([]float64, 4*n)
	return tracks.Object{ID: id, Frames: make([]int32, n), X1: all[:n:n], Y1: all[n : 2*n : 2*n], X2: all[2*n : 3*n : 3*n], Y2: all[3*n:]}
}

// part returns the boxes of an object whose frames are wanted, with its attributes. It may have none.
func part(o *tracks.Object, wanted func(frame int32) bool) tracks.Object {
	kept := gather(o.ID, slices.DeleteFunc(boxesOf(o), func(b boxAt) bool { return !wanted(b.frame()) }))
	kept.Properties = slices.Clone(o.Properties)
	if len(kept.Frames) > 0 {
		copyStates(&kept, o)
	}
	return kept
}

func copyStates(to, from *tracks.Object) {
	for _, state := range from.States {
		for _, span := range state.Spans {
			AddState(to, state.Attribute, span)
		}
	}
}

// concatenate joins objects that follow one another, under the id of the first.
// A property on which they differ becomes a state.
func concatenate(pieces []*tracks.Object) tracks.Object {
	var boxes []boxAt
	for _, piece := range pieces {
		boxes = append(boxes, boxesOf(piece)...)
	}
	whole := gather(pieces[0].ID, boxes)
	shared := func(p tracks.Attribute) bool {
		return !slices.ContainsFunc(pieces, func(piece *tracks.Object) bool { return !tracks.SameName(piece.Property(p.Key), p.Value) })
	}
	whole.Properties = slices.DeleteFunc(slices.Clone(pieces[0].Properties), func(p tracks.Attribute) bool { return !shared(p) })
	for _, piece := range pieces {
		copyStates(&whole, piece)
		for _, property := range piece.Properties {
			if whole.Property(property.Key) == "" {
				AddState(&whole, property, lifetime(piece))
			}
		}
	}
	return whole
}

// dropEmptied removes the objects that have no boxes left. The relationships of one go to its heir, by index.
func dropEmptied(video *tracks.Video, heirs map[int]int) {
	places := make([]int, len(video.Objects))
	kept := video.Objects[:0]
	for i, o := range video.Objects {
		if places[i] = len(kept); len(o.Frames) > 0 {
			kept = append(kept, o)
		}
	}
	video.Objects = kept
	for _, r := range video.Relationships {
		for k, object := range r.Objects {
			if heir, gone := heirs[object]; gone {
				object = heir
			}
			r.Objects[k] = places[object]
		}
	}
	video.Relationships = slices.DeleteFunc(video.Relationships, repeatsObject)
	mergeRelationships(video)
}
