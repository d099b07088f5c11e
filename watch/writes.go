package watch

import (
	"encoding/json"
	"slices"
	"sync"

	"github.com/jackc/pgx/v5"
	"github.com/klauspost/compress/s2"

	"equivocal/internal/segment"
	"equivocal/internal/store"
	"equivocal/tracks"
)

// heldSegmentBytes is how much of a round's segments may wait to be written.
const heldSegmentBytes = 32 << 20

// writes gathers what a round's goroutines change, so that each table takes one statement for all videos.
type writes struct {
	mutex sync.Mutex
	rowWrites
	segmentWrites
}

type rowWrites struct {
	cleared struct {
		videos []string
		chunks []int32
	}
	parts [][]any // rows of equivocal.watched_rows, without the dataset
	// An empty tally deletes its object.
	objects struct{ videos, ids, tallies []string }
}

type segmentWrites struct {
	replaced []store.Window
	segments []store.Segment
	bytes    int
}

// putChunk stores the last of a chunk's parts, alone or after the others.
func (w *writes) putChunk(v *video, number int32, parts []string, alone bool) {
	var packed []byte
	if len(parts) > 0 {
		packed = s2.Encode(nil, []byte(parts[len(parts)-1]))
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	if alone {
		w.cleared.videos, w.cleared.chunks = append(w.cleared.videos, v.row.Name), append(w.cleared.chunks, number)
	}
	if packed != nil {
		w.parts = append(w.parts, []any{v.row.Name, number, len(parts), packed})
	}
}

func (w *writes) putObjects(v *video, ids []string) error {
	tallies := make([]string, len(ids))
	for i, id := range ids {
		if o := v.objects[id]; o.Boxes > 0 {
			tally, err := json.Marshal(o)
			if err != nil {
				return err
			}
			tallies[i] = string(tally)
		}
	}
	w.mutex.Lock()
	defer w.mutex.Unlock()
	o := &w.objects
	o.videos, o.ids, o.tallies = append(o.videos, slices.Repeat([]string{v.row.Name}, len(ids))...), append(o.ids, ids...), append(o.tallies, tallies...)
	return nil
}

// writeRows stores the round's chunks and tallies.
func (b *batch) writeRows() error {
	w := b.writes.rowWrites
	b.writes.rowWrites = rowWrites{}
	var statements pgx.Batch
	// Rows are found one key at a time. A join might be planned as a scan, whose time would grow with the videos.
	if len(w.cleared.videos) > 0 {
		statements.Queue(`delete from equivocal.watched_rows where ctid = any (array(
			select r.ctid from unnest($2::text[], $3::integer[]) gone (video, chunk), lateral (
				select ctid from equivocal.watched_rows where dataset = $1 and video = gone.video and chunk = gone.chunk offset 0) r))`,
			b.Dataset, w.cleared.videos, w.cleared.chunks)
	}
	statements.Queue(`
		with new (video, object, tally) as (select * from unnest($2::text[], $3::text[], $4::text[])),
		gone as (delete from equivocal.watched_objects where ctid = any (array(
			select (select ctid from equivocal.watched_objects where dataset = $1 and video = new.video and object = new.object) from new where tally = '')))
		insert into equivocal.watched_objects select $1, * from new where tally <> ''
		on conflict (dataset, video, object) do update set tally = excluded.tally`,
		b.Dataset, w.objects.videos, w.objects.ids, w.objects.tallies)
	if err := b.tx.SendBatch(b.ctx, &statements).Close(); err != nil {
		return err
	}
	_, err := b.tx.CopyFrom(b.ctx, pgx.Identifier{"equivocal", "watched_rows"}, []string{"dataset", "video", "chunk", "part", "rows"},
		pgx.CopyFromSlice(len(w.parts), func(i int) ([]any, error) { return append([]any{b.Dataset}, w.parts[i]...), nil }))
	return err
}

// putSegments replaces those in a window of a video.
func (b *batch) putSegments(v *video, window tracks.Span, rows []segment.Row) error {
	w := &b.writes
	w.mutex.Lock()
	defer w.mutex.Unlock()
	replaced := store.Window{Video: v.row.Name}
	for frame := int(window.First); frame <= int(window.Last); frame += v.row.SegmentFrames {
		replaced.Segments = append(replaced.Segments, segment.Name(v.row.Name, frame, v.row.SegmentFrames))
	}
	w.replaced = append(w.replaced, replaced)
	for _, row := range rows {
		w.segments, w.bytes = append(w.segments, store.Segment{Video: v.row.Name, Row: row}), w.bytes+len(row.Scene)+len(row.Boxes)
	}
	if w.bytes < heldSegmentBytes {
		return nil
	}
	return b.writeSegments()
}

// writeSegments stores those that wait.
func (b *batch) writeSegments() error {
	w := b.writes.segmentWrites
	b.writes.segmentWrites = segmentWrites{}
	b.using.Lock()
	defer b.using.Unlock()
	return b.store.ReplaceSegments(w.replaced, w.segments)
}

// addVideos makes videos the watch's own, in place of any of their names.
func (b *batch) addVideos(names []string) error {
	rows := make([]*store.Video, len(names))
	for i, name := range names {
		rows[i] = &b.videos[name].row
	}
	b.added, b.rebind = append(b.added, names...), true // they may have zones of their own
	if err := b.store.AddVideos(rows, b.copiedAt); err != nil {
		return err
	}
	_, err := b.tx.Exec(b.ctx, "insert into equivocal.watched_videos select $1, unnest($2::text[]), '{}'",
		b.Dataset, names)
	return err
}

// writeVideos stores what a round has changed in the rows of videos.
func (b *batch) writeVideos(videos []*video) error {
	rows := make([]*store.Video, len(videos))
	crowded := map[string][]string{}
	for i, v := range videos {
		rows[i] = &v.row
		if len(v.crowded) > 0 {
			crowded[v.row.Name] = v.crowded
		}
	}
	if err := b.store.UpdateVideos(rows); err != nil {
		return err
	}
	if len(crowded) == 0 {
		return nil
	}
	_, err := b.tx.Exec(b.ctx, `
		update equivocal.watched_videos w set crowded = array(select jsonb_array_elements_text(new.value))
		from jsonb_each($2) new where w.dataset = $1 and w.video = new.key and to_jsonb(w.crowded) <> new.value`,
		b.Dataset, crowded)
	return err
}
