package gauge

import (
	"fmt"

	"equivocal/internal/match"
	"equivocal/tracks"
)

// Series is some objects, and the frames in which they are to be measured.
type Series struct {
	Objects []string
	Frames  []tracks.Span
}

// SeriesOfEvents joins the events of the same objects, so that no frame comes twice.
func SeriesOfEvents(events []match.Event) (all []Series) {
	places := map[string]int{}
	for _, e := range events {
		key := fmt.Sprintf("%q", e.Objects)
		at, seen := places[key]
		if !seen {
			at = len(all)
			places[key], all = at, append(all, Series{Objects: e.Objects})
		}
		all[at].Frames = tracks.Extend(all[at].Frames, e.Span)
	}
	return all
}

// MaxFreeVariables is the most objects whose every combination EachSeries gives.
const MaxFreeVariables = 2

// EachSeries visits the whole video, each track, or each ordered pair of tracks that share frames: 0, 1 or 2 objects.
func (g *Gauge) EachSeries(objects int, visit func(Series) error) error {
	if objects == 0 {
		last := g.segments[len(g.segments)-1]
		whole := tracks.Span{First: int32(g.segments[0].Origin), Last: int32(last.Origin + last.Frames - 1)}
		return visit(Series{Frames: []tracks.Span{whole}})
	}
	for i, a := range g.tracks {
		if objects == 1 {
			if err := visit(Series{[]string{a.ID}, []tracks.Span{a.Span}}); err != nil {
				return err
			}
			continue
		}
		for _, b := range g.tracks[i+1:] {
			if b.First > a.Last {
				break
			}
			shared := []tracks.Span{{First: b.First, Last: min(a.Last, b.Last)}}
			for _, pair := range [][]string{{a.ID, b.ID}, {b.ID, a.ID}} {
				if err := visit(Series{pair, shared}); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

// EachFrame visits the frames of a series in which any of the measures is known.
// The others are NaN, and all last only until visit returns.
func (g *Gauge) EachFrame(s Series, measures []Measure, visit func(frame int32, values []float64) error) error {
	columns, row := make([][]float64, len(measures)), make([]float64, len(measures))
	for _, piece := range pieces(s.Frames...) {
		for i, m := range measures {
			values, err := g.values(m, s.Objects, piece)
			if err != nil {
				return err
			}
			columns[i] = append(columns[i][:0], values...)
		}
		for frame := piece.First; frame <= piece.Last; frame++ {
			some := false
			for i := range row {
				row[i] = toMillionths(columns[i][frame-piece.First])
				some = some || isKnown(row[i])
			}
			if !some {
				continue
			}
			if err := visit(frame, row); err != nil {
				return err
			}
		}
	}
	return nil
}
