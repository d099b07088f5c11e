package store

import (
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// Amend unpacks some of the video's segments, and lets change alter the attributes and relationships of objects
// that are in no others. It updates the row, and returns the new scene values, which have no user-defined answers.
func (v *Video) Amend(segments []*scene.Segment, change func(*tracks.Video) error) ([][]byte, error) {
	part, err := v.Unpack(segments)
	if err != nil {
		return nil, err
	}
	v.Facts.countVideo(part, -1)
	if err := change(part); err != nil {
		return nil, err
	}
	if err := segment.Check(part); err != nil {
		return nil, err
	}
	v.Facts.countVideo(part, 1)
	v.setAdditions(part.Added)
	return scene.WithFactsOf(part, segments)
}
