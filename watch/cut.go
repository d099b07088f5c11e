package watch

import (
	"slices"

	"equivocal/internal/ingest"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// windowFrames is about how many frames are cut at a time.
const windowFrames = 2048

// cutStale cuts the segments that a round has made stale.
func (b *batch) cutStale(v *video) error {
	var whole spans
	for _, stale := range v.stale {
		whole.add(v.segmentsOver(stale))
	}
	step := max(1, windowFrames/v.row.SegmentFrames) * v.row.SegmentFrames
	for _, stale := range whole {
		v.changed.add(stale)
		for first := int(stale.First); first <= int(stale.Last); first += step {
			if first > int(stale.First) {
				v.release() // so that a long stretch takes no more memory than a short one
			}
			if err := b.cut(v, frames(first, min(first+step-1, int(stale.Last)))); err != nil {
				return err
			}
		}
	}
	v.stale = nil
	return nil
}

// cut replaces the segments in a window.
func (b *batch) cut(v *video, window tracks.Span) error {
	behind, ahead := scene.Context(v.row.FPS)
	chunks := chunksOf(frames(int(window.First)-behind, int(window.Last)+ahead))
	if err := b.loadChunks(v, chunks); err != nil {
		return err
	}
	var ids []string
	for number := chunks.First; number <= chunks.Last; number++ {
		ids = append(ids, idsOf(v.chunks[number].Objects)...)
	}
	if err := b.loadObjects(v, ids); err != nil { // in one statement, where split would take one for each chunk
		return err
	}
	ids, shares := nil, objectShares{}
	for number := chunks.First; number <= chunks.Last; number++ {
		objects, err := b.split(v, v.chunks[number].Objects, v.piecesOf)
		if err != nil {
			return err
		}
		for i := range objects {
			share := &objects[i]
			if shares[share.ID] == nil {
				ids = append(ids, share.ID)
			}
			shares[share.ID] = append(shares[share.ID], share)
		}
	}
	if err := b.checkRepairs(v, chunks, ids, shares, min(window.Last, v.span().Last)); err != nil {
		return err
	}
	part, loaded := &tracks.Video{Name: v.row.Name, Info: v.row.Info()}, framesOf(chunks)
	for _, id := range ids {
		o, own := v.objects[id], shares[id]
		if o.Chunks.hull().First < chunks.First {
			own = slices.Insert(own, 0, marker(own[0], loaded.First-1))
		}
		if o.Chunks.hull().Last > chunks.Last {
			own = append(own, marker(own[0], loaded.Last+1))
		}
		part.Objects = append(part.Objects, ingest.Fill(o.outline, own))
	}
	rows, err := segment.CutWindow(part, segment.Window{Length: v.row.SegmentFrames, Frames: window, Video: v.span(), Flags: v.flags()})
	if err != nil {
		return err
	}
	if len(rows) > 0 {
		v.row.Offers = rows[0].Has
	}
	if v.tail = (tail{}); window.Last >= v.span().Last {
		v.tail = tail{window.First, rows}
	}
	return b.putSegments(v, window, rows)
}

// marker is a box that stands for the rest of a track, too far from the window to be stored.
func marker(like *tracks.Object, frame int32) *tracks.Object {
	return &tracks.Object{ID: like.ID, Frames: []int32{frame}, X1: like.X1[:1], Y1: like.Y1[:1], X2: like.X2[:1], Y2: like.Y2[:1]}
}
