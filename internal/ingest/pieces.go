package ingest

import (
	"math"
	"slices"
	"strconv"

	"equivocal/tracks"
)

// erraticShare: an object with a jump in every so many boxes just moves that way.
const erraticShare = 5

// Jumps are the frames in which an id's box does not follow on from the one before, each list in order.
// Each depends only on the boxes nearby, so a watch can keep them up to date.
type Jumps struct {
	At      []int32 `json:"at,omitempty"`      // one object could not have got there
	Resumed []int32 `json:"resumed,omitempty"` // of those, where it is back with the object from before the last jump
	Strays  []int32 `json:"strays,omitempty"`  // it could have, but is off its course
}

// Replace takes, for some frames, the jumps of another.
func (j *Jumps) Replace(within tracks.Span, other Jumps) {
	bounds := func(frames []int32) (from, to int) {
		from, _ = slices.BinarySearch(frames, within.First)
		to, _ = slices.BinarySearch(frames, within.Last+1)
		return from, to
	}
	replace := func(old, now []int32) []int32 {
		from, to := bounds(old)
		first, end := bounds(now)
		return slices.Replace(old, from, to, now[first:end]...)
	}
	*j = Jumps{replace(j.At, other.At), replace(j.Resumed, other.Resumed), replace(j.Strays, other.Strays)}
}

// Piece is the frames in which an id is one object's, from First until the next piece.
type Piece struct {
	First  int32
	Object int // from 0, in the order in which they first had the id
}

// Pieces cuts an id of so many boxes at its jumps. It is nil if there is none, or if jumping is how the object moves.
func (j *Jumps) Pieces(boxes int) []Piece {
	jumps := len(j.At)
	if jumps <= 2*len(j.Strays) || jumps > 2 && erraticShare*jumps > boxes {
		return nil
	}
	pieces, objects := append(make([]Piece, 0, jumps+1), Piece{}), 1
	for i, frame := range j.At {
		if _, resumed := slices.BinarySearch(j.Resumed, frame); resumed && i > 0 {
			pieces = append(pieces, Piece{frame, pieces[i-1].Object})
		} else {
			pieces, objects = append(pieces, Piece{frame, objects}), objects+1
		}
	}
	return pieces
}

// PieceID names one of the objects that had an id: 7, then 7-2 and 7-3.
func PieceID(id string, object int) string {
	if object == 0 {
		return id
	}
	return id + "-" + strconv.Itoa(object+1)
}

// pieceAt is the index of the piece that has a frame.
func pieceAt(pieces []Piece, frame int32) int {
	next, _ := slices.BinarySearchFunc(pieces, frame+1, func(p Piece, frame int32) int { return int(p.First - frame) })
	return next - 1
}

// Split divides an id's share of a Part among the objects that had it.
func Split(share *tracks.Object, pieces []Piece) []tracks.Object {
	if pieces == nil {
		return []tracks.Object{*share}
	}
	var order []int
	rows := map[int][]int{}
	for row, frame := range share.Frames {
		object := pieces[pieceAt(pieces, frame)].Object
		if rows[object] == nil {
			order = append(order, object)
		}
		rows[object] = append(rows[object], row)
	}
	objects := make([]tracks.Object, len(order))
	for i, object := range order {
		if objects[i] = *share; len(order) > 1 {
			objects[i] = someRows(share, rows[object])
		}
		objects[i].ID = PieceID(share.ID, object)
	}
	return objects
}

// someRows copies some of a share's boxes, with only the numbers and states that they have.
func someRows(share *tracks.Object, rows []int) tracks.Object {
	o := tracks.Object{
		Frames: chosenRows(share.Frames, rows),
		X1:     chosenRows(share.X1, rows), Y1: chosenRows(share.Y1, rows),
		X2: chosenRows(share.X2, rows), Y2: chosenRows(share.Y2, rows),
	}
	for _, numbers := range share.Numbers {
		values := chosenRows(numbers.Values, rows)
		if slices.ContainsFunc(values, func(value float64) bool { return !math.IsNaN(value) }) {
			o.Numbers = append(o.Numbers, tracks.Numbers{Name: numbers.Name, Values: values})
		}
	}
	for _, state := range share.States {
		var spans []tracks.Span
		for _, frame := range o.Frames {
			hasFrame := func(s tracks.Span) bool { return s.First <= frame && frame <= s.Last }
			if slices.ContainsFunc(state.Spans, hasFrame) {
				spans = tracks.Extend(spans, tracks.Span{First: frame, Last: frame})
			}
		}
		if spans != nil {
			o.States = append(o.States, tracks.State{Attribute: state.Attribute, Spans: spans})
		}
	}
	return o
}

func chosenRows[Value int32 | float64](column []Value, rows []int) []Value {
	values := make([]Value, len(rows))
	for i, row := range rows {
		values[i] = column[row]
	}
	return values
}
