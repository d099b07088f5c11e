package segment

import (
	"slices"

	"equivocal/internal/scene"
	"equivocal/tracks"
)

// Window is some consecutive segments of a growing video, with what they must know of the rest.
type Window struct {
	Length int         // frames in a segment
	Frames tracks.Span // from the start of one segment to the end of another
	Video  tracks.Span // the whole video's first and last frame
	Flags  scene.Flags // the whole video's NumberFlags
}

// CutWindow gives the rows that Cut would for the segments in a window, without the whole video.
//
// V needs each object's boxes within scene.Context of the window. Where a track goes on
// beyond those, one box of any size further out is enough to say so.
func CutWindow(v *tracks.Video, w Window) ([]Row, error) {
	if err := Check(v); err != nil {
		return nil, err
	}
	pieces := slices.DeleteFunc(split(v, w.Video, w.Length), func(p *piece) bool {
		return p.Span.First < w.Frames.First || p.Span.First > w.Frames.Last
	})
	for _, p := range pieces {
		p.Flags |= w.Flags
		if p.Span.First > w.Video.First {
			p.Flags |= scene.CutBefore
		}
		if p.Span.Last < w.Video.Last {
			p.Flags |= scene.CutAfter
		}
	}
	return pack(v, pieces, w.Length, false)
}
