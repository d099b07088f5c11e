package formats

import (
	"cmp"
	"context"
	"math"
	"slices"

	"equivocal/fault"
	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// keyframe is a box that an annotator placed. The track moves evenly from it to the next.
type keyframe struct {
	ingest.Box
	outside bool // the object is not there, until the next keyframe
	last    bool // the object is there, and then not until the next keyframe
}

// interpolator adds tracks that are given by keyframes.
type interpolator struct {
	writer *ingest.Writer
	filled map[string]int64 // boxes made up, by video
}

func newInterpolator(f *file) *interpolator {
	return &interpolator{f.Writer(), map[string]int64{}}
}

// add adds one track. Attributes hold from their keyframe to the next.
func (p *interpolator) add(ctx context.Context, keys []keyframe) error {
	slices.SortStableFunc(keys, func(a, b keyframe) int { return cmp.Compare(a.Frame, b.Frame) })
	for i, key := range keys {
		if key.outside {
			continue
		}
		if err := p.writer.Add(&key.Box); err != nil {
			return err
		}
		if key.last || i+1 == len(keys) {
			continue
		}
		if err := p.fill(ctx, &key.Box, &keys[i+1].Box); err != nil {
			return err
		}
	}
	return nil
}

func (p *interpolator) fill(ctx context.Context, from, to *ingest.Box) error {
	gap, source := to.Frame-from.Frame, p.writer.Source()
	if gap <= 1 {
		return nil
	}
	if p.filled[from.Video] += min(gap-1, tracks.MaxFrame); p.filled[from.Video] > tracks.MaxBoxes {
		return source.At(to.Line, fault.New(fault.OverLimit, "filling in the frames from %d to %d would give video %q more than %d boxes",
			from.Frame, to.Frame, from.Video, tracks.MaxBoxes))
	}
	box := *from
	box.Line, box.Numbers = to.Line, slices.Clone(from.Numbers)
	last := len(box.Numbers) - 1 // where a rotation is, which every keyframe of a track has if one does
	turns := last >= 0 && box.Numbers[last].Name == rotationNumber
	for step := int64(1); step < gap; step++ {
		between := func(a, b float64) float64 { return a + (b-a)*float64(step)/float64(gap) }
		box.Frame = from.Frame + step
		box.X1, box.Y1, box.X2, box.Y2 = between(from.X1, to.X1), between(from.Y1, to.Y1), between(from.X2, to.X2), between(from.Y2, to.Y2)
		if turns { // the shorter way round
			start, end := from.Numbers[last].Value, to.Numbers[len(to.Numbers)-1].Value
			box.Numbers[last].Value = between(start, start+math.Remainder(end-start, 360))
		}
		if err := p.writer.Add(&box); err != nil {
			return err
		}
	}
	source.Report().Change("boxes filled in between keyframes", int(gap-1))
	return ctx.Err()
}
