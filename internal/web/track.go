package web

import (
	"math"
	"slices"
	"strconv"

	"equivocal/internal/calibration"
	"equivocal/tracks"
)

const mostBoxes = 150_000 // of a clip; two keypoints count as one

// track is what the player draws of an object.
type track struct {
	ID, Class  string
	Properties []tracks.Attribute // but for the class
	States     []tracks.State
	Frames     []int32
	Boxes      series            `json:",omitzero"` // x1, y1, x2 and y2 for each frame, if there is a picture
	Footprints series            `json:",omitzero"` // calibration.FootprintNumbers for each frame
	Keypoints  map[string]series `json:",omitzero"` // x and y for each frame, in pixels or, on a map, metres
}

// series has null in JSON where a number is unknown.
type series []float64

func (s series) MarshalJSON() ([]byte, error) {
	text := []byte{'['}
	for i, value := range s {
		if i > 0 {
			text = append(text, ',')
		}
		if math.IsNaN(value) || math.IsInf(value, 0) {
			text = append(text, "null"...)
		} else {
			text = strconv.AppendFloat(text, value, 'f', -1, 64)
		}
	}
	return append(text, ']'), nil
}

// tracksIn cuts tracks to a span. Where there are more than mostBoxes, it keeps only every few boxes of each.
// Ego is nil if the video has none.
func tracksIn(video *tracks.Video, span tracks.Span) (cut []track, ego *track) {
	boxes := 0
	for _, o := range video.Objects {
		boxes += len(o.Frames) * (2 + len(o.Keypoints())) / 2
	}
	stride := 1 + boxes/mostBoxes
	for i := range video.Objects {
		if t := cutTrack(&video.Objects[i], span, stride, video.Map != nil); t.Frames != nil {
			cut = append(cut, t)
		}
	}
	if video.Ego != nil {
		t := cutTrack(video.Ego, span, stride, true)
		ego = &t
	}
	return cut, ego
}

func cutTrack(o *tracks.Object, span tracks.Span, stride int, onMap bool) track {
	t := track{ID: o.ID, Class: o.Property(tracks.Class), States: o.States}
	isClass := func(p tracks.Attribute) bool { return p.Key == tracks.Class }
	t.Properties = slices.DeleteFunc(slices.Clone(o.Properties), isClass)
	var rows []int
	first, _ := slices.BinarySearch(o.Frames, span.First)
	for row := first; row < len(o.Frames) && o.Frames[row] <= span.Last; row += stride {
		rows, t.Frames = append(rows, row), append(t.Frames, o.Frames[row])
	}
	round := calibration.Round
	if !onMap {
		round = rounded
		t.Boxes = interleave(rows, round, o.X1, o.Y1, o.X2, o.Y2)
	}
	if o.Number(tracks.GroundX) != nil {
		var columns [][]float64
		for _, name := range calibration.FootprintNumbers {
			columns = append(columns, o.Number(name))
		}
		t.Footprints = interleave(rows, calibration.Round, columns...)
	}
	for _, name := range o.Keypoints() {
		places := interleave(rows, round, o.Number(name+tracks.KeypointX), o.Number(name+tracks.KeypointY))
		for i := 1; onMap && i < len(places); i += 2 {
			places[i] = -places[i] // stored as in a picture
		}
		if t.Keypoints == nil {
			t.Keypoints = map[string]series{}
		}
		t.Keypoints[name] = places
	}
	return t
}

// interleave lists some rows of columns, row by row. A nil column is unknown.
func interleave(rows []int, round func(float64) float64, columns ...[]float64) series {
	values := make(series, 0, len(rows)*len(columns))
	for _, row := range rows {
		for _, column := range columns {
			value := math.NaN()
			if column != nil {
				value = round(column[row])
			}
			values = append(values, value)
		}
	}
	return values
}

// rounded keeps more than a screen can show, also of coordinates that are fractions of the frame.
func rounded(coordinate float64) float64 {
	if math.Abs(coordinate) < 100 {
		return math.Round(coordinate*1000) / 1000
	}
	return math.Round(coordinate*10) / 10
}
