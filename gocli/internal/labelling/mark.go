package labelling

import (
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/internal/frameset"
	"equivocal/internal/labeltable"
	"equivocal/tracks"
)

// describe gives a mark as "A (7), C (9), in frames 120-151".
func (b *storyboard) describe(mark client.EventMark) string {
	var parts []string
	for _, id := range mark.Objects {
		letter := slices.IndexFunc(b.cast, func(object int) bool { return b.video.Objects[object].ID == id })
		if letter >= 0 {
			id = objectMarks[letter:][:1] + " (" + id + ")"
		}
		parts = append(parts, id)
	}
	return strings.Join(append(parts, "in frames "+frameset.Set(mark.Frames).String()), ", ")
}

// correct applies what was typed after a yes. What that leaves out stays as proposed,
// except that wholly other objects do not get the frames, which were those of another event.
func (b *storyboard) correct(proposed client.EventMark, typed string) (mark client.EventMark, err error) {
	if strings.TrimSpace(typed) == "-" {
		return mark, nil
	}
	var ranges []string
	for _, word := range labeltable.ParseIDs(typed) {
		if id, ok := b.object(word); ok || !strings.Contains(word, "-") {
			mark.Objects = append(mark.Objects, id)
		} else {
			ranges = append(ranges, word)
		}
	}
	if mark.Frames, err = frameset.Parse(strings.Join(ranges, " ")); err != nil {
		return mark, err
	}
	if mark.Objects == nil {
		mark.Objects = proposed.Objects
	}
	shared := slices.ContainsFunc(mark.Objects, func(id string) bool { return slices.Contains(proposed.Objects, id) })
	if mark.Frames == nil && (shared || len(proposed.Objects) == 0) {
		mark.Frames = proposed.Frames
	}
	return mark, nil
}

// object lets one be named by its letter. An object's own id comes first.
func (b *storyboard) object(name string) (id string, ok bool) {
	if slices.ContainsFunc(b.video.Objects, func(o tracks.Object) bool { return o.ID == name }) {
		return name, true
	}
	letter := strings.Index(objectMarks[:len(b.cast)], strings.ToUpper(name))
	if len(name) != 1 || letter < 0 {
		return name, false
	}
	return b.video.Objects[b.cast[letter]].ID, true
}
