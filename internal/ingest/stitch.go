package ingest

import (
	"equivocal/internal/stitch"
	"equivocal/tracks"
)

// wholeTracks offers a video's objects to package stitch.
type wholeTracks []tracks.Object

func (w wholeTracks) Len() int                       { return len(w) }
func (w wholeTracks) Boxes(track int) *tracks.Object { return &w[track] }

func (w wholeTracks) Lifetime(track int) (first, last int) {
	span := lifetime(&w[track])
	return int(span.First), int(span.Last)
}

func (w wholeTracks) SameClass(a, b int) bool {
	return tracks.SameName(w[a].Property(tracks.Class), w[b].Property(tracks.Class))
}

func findJoins(video *tracks.Video, longest int32) []stitch.Join {
	return stitch.Find(wholeTracks(video.Objects), video.FPS, int(longest))
}

// stitchTracks joins broken tracks under the id of their first piece, and returns the number of joins.
func stitchTracks(video *tracks.Video, longest int32) int {
	joins := findJoins(video, longest)
	heirs := map[int]int{}
	for first, chain := range stitch.Chains(joins) {
		pieces := []*tracks.Object{&video.Objects[first]}
		for _, i := range chain[1:] {
			pieces, heirs[i] = append(pieces, &video.Objects[i]), first
		}
		video.Objects[first] = concatenate(pieces)
	}
	for i := range heirs {
		video.Objects[i] = tracks.Object{}
	}
	dropEmptied(video, heirs)
	return len(joins)
}
