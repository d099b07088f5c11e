package ingest

import (
	"slices"

	"equivocal/fault"
	"equivocal/internal/hint"
)

// checkIDsLast refuses ids that only number the boxes of each frame: the boxes go on, but under one another's ids.
func (b *builder) checkIDsLast(all []track) error {
	hops, boxes := 0, 0
	for _, t := range all {
		boxes += min(len(t.entries), mostToJudge)
	}
	if boxes < fewestToJudge || len(all) > mostCandidates {
		return nil
	}
	for i := range all {
		hops += b.hopsToOthers(&all[i], all)
	}
	if 5*hops < boxes {
		return nil
	}
	return fault.New(fault.BadValue, "in video %q, %d of %d boxes leave their id's course and go on from another id's, "+
		"so the ids number each frame's detections", b.video.name, hops, boxes).
		WithHint("name the column that has the object with %s, or run a tracker first; if the ids are right, give %s",
			hint.Columns("id=NAME"), keepIDsOption())
}

const (
	fewestToJudge = 30  // boxes of a video that show how their ids were given
	mostToJudge   = 200 // boxes of a track, each of which may be compared with every other track
)

// hopsToOthers counts a track's boxes that are off its course, and where another's box has just been.
func (b *builder) hopsToOthers(t *track, all []track) (count int) {
	previous := b.rect(t.entries[0])
	for i, e := range t.entries[1:min(len(t.entries), mostToJudge)] {
		box := b.rect(e)
		apart := !box.touches(previous)
		if previous = box; !apart || i == 0 || b.miss(t.entries[i-1:i+2]) <= box.size() {
			continue
		}
		frame := t.entries[i].frame
		if slices.ContainsFunc(all, func(other track) bool {
			if frame < other.first() || frame > other.last() {
				return false
			}
			return b.rect(other.entries[other.latest(frame)]).iou(box) >= 0.5
		}) {
			count++
		}
	}
	return count
}
