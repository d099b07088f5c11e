package segment

import (
	"slices"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Excerpt makes a segment of any frames of a video. It takes the stored segments that have those frames
// or lie within scene.Context of them, and what scene.Join makes of these.
func Excerpt(segments []*scene.Segment, v *tracks.Video, frames tracks.Span) (*scene.Segment, error) {
	const ofVideo = scene.HasGround | scene.HasSizes | scene.Points | scene.SmallMap
	p := &piece{Part: scene.Part{Video: v, Span: frames, Ego: frames, Flags: segments[0].Flags & ofVideo}}
	for _, s := range segments {
		if s.Origin < int(frames.First) || s.Flags&scene.CutBefore != 0 && s.Origin == int(frames.First) {
			p.Flags |= scene.CutBefore
		}
		last := s.Origin + s.Frames - 1
		if last > int(frames.Last) || s.Flags&scene.CutAfter != 0 && last == int(frames.Last) {
			p.Flags |= scene.CutAfter
		}
	}
	for index := range v.Objects {
		if rowsBetween(&v.Objects[index], int(frames.First), int(frames.Last)) > 0 {
			p.Objects = append(p.Objects, index)
		}
	}
	overlaps := func(s tracks.Span) bool { return s.First <= frames.Last && s.Last >= frames.First }
	for index, r := range v.Relationships {
		if slices.ContainsFunc(r.Spans, overlaps) {
			p.Relationships = append(p.Relationships, index)
		}
	}
	rows, err := pack(v, []*piece{p}, int(frames.Last-frames.First)+1, true)
	if err != nil {
		return nil, err
	}
	return scene.Open(rows[0].Scene, rows[0].Boxes)
}
