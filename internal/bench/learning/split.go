package learning

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/tracks"
)

// Errors are those of a tracker.
type Errors struct {
	Dropped float64 // the share of boxes that are lost
	Swapped float64 // the share of objects that trade ids with their nearest neighbour, once in a segment
}

// leastVideos is how many videos a dataset needs to be split by video.
const leastVideos = 4

// Divide copies a dataset's segments, each as a video of its own, into the two datasets of a split.
// Videos go to each by turns or, if they are few, segments do.
func Divide(ctx context.Context, db *client.Client, dataset string, into Split, errors Errors) error {
	names, err := SegmentNames(ctx, db, dataset)
	if err != nil {
		return err
	}
	var videos []string
	parts := make([]*tracks.Video, len(names))
	for i, name := range names {
		if parts[i], err = db.SegmentTracks(ctx, dataset, name); err != nil {
			return err
		}
		videos = slices.Compact(append(videos, parts[i].Name))
	}
	var halves [2][]*tracks.Video
	r := rand.New(rand.NewPCG(1, 1))
	for i, part := range parts {
		turn := i
		if len(videos) >= leastVideos {
			turn = slices.Index(videos, part.Name)
		}
		part.Name = strings.ReplaceAll(names[i], ":", "@")
		errors.apply(r, part)
		halves[turn%2] = append(halves[turn%2], part)
	}
	for i, name := range []string{into.Pool, into.Test} {
		if _, err := db.Import(ctx, name, client.Videos(halves[i]...), client.ImportOptions{Segment: "whole"}); err != nil {
			return err
		}
	}
	return nil
}

func (e Errors) apply(r *rand.Rand, v *tracks.Video) {
	for i := range v.Objects {
		if a := &v.Objects[i]; r.Float64() < e.Swapped {
			frame := a.Frames[r.IntN(len(a.Frames))]
			if b := nearest(v, a, frame); b != nil {
				before, after := func(f int32) bool { return f < frame }, func(f int32) bool { return f >= frame }
				*a, *b = joined(*a, part{*a, before}, part{*b, after}), joined(*b, part{*b, before}, part{*a, after})
			}
		}
	}
	for i, o := range v.Objects {
		v.Objects[i] = joined(o, part{o, func(frame int32) bool { return frame == o.Frames[0] || r.Float64() >= e.Dropped }})
	}
}

// nearest finds the other object of a's class that is closest to it in a frame.
func nearest(v *tracks.Video, a *tracks.Object, frame int32) (closest *tracks.Object) {
	row, _ := slices.BinarySearch(a.Frames, frame)
	least := 0.0
	for i := range v.Objects {
		b := &v.Objects[i]
		if at, seen := slices.BinarySearch(b.Frames, frame); seen && b != a && b.Property(tracks.Class) == a.Property(tracks.Class) {
			dx, dy := a.X1[row]-b.X1[at], a.Y2[row]-b.Y2[at]
			if d := dx*dx + dy*dy; closest == nil || d < least {
				closest, least = b, d
			}
		}
	}
	return closest
}

// part is some of an object's boxes.
type part struct {
	tracks.Object
	keep func(frame int32) bool
}

// joined is an object with the identity of one, and the boxes of some parts in order of time.
func joined(identity tracks.Object, parts ...part) tracks.Object {
	o := tracks.Object{ID: identity.ID, Properties: identity.Properties, States: identity.States}
	for _, numbers := range identity.Numbers {
		if !slices.ContainsFunc(parts, func(p part) bool { return p.Number(numbers.Name) == nil }) {
			o.Numbers = append(o.Numbers, tracks.Numbers{Name: numbers.Name})
		}
	}
	for _, p := range parts {
		for row, frame := range p.Frames {
			if !p.keep(frame) {
				continue
			}
			o.Frames, o.X1, o.Y1 = append(o.Frames, frame), append(o.X1, p.X1[row]), append(o.Y1, p.Y1[row])
			o.X2, o.Y2 = append(o.X2, p.X2[row]), append(o.Y2, p.Y2[row])
			for i := range o.Numbers {
				o.Numbers[i].Values = append(o.Numbers[i].Values, p.Number(o.Numbers[i].Name)[row])
			}
		}
	}
	return o
}
