package engine

import (
	"fmt"
	"iter"
	"unsafe"

	"equivocal/fault"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/pgcall"
)

// Streamed segments are handed on in batches of about this size.
const scanBatchBytes = 4 << 20

// Names under which segments are kept, and under which it is noted that they do not fit.
const (
	keptScenes = "scenes"
	keptBoxes  = "scenes and boxes"
	tooLarge   = " need more than"
)

// stored is one opened segment. It is shared between calls, and never changed.
type stored struct {
	name, video string
	bytes       int64
	scene       scene.Segment // held by value, so that a scan reads memory in order
}

// selection says which segments a scan yields. The zero value is all of them.
type selection struct {
	videos      []string // if not nil, only the segments of these
	segments    []string // if not nil, only these
	boxes       bool     // with their boxes; those that are not masked always have them
	anyOrder    bool     // spares a sort of those that are named
	wholeVideos bool     // never split a video between batches
}

// scan yields segments in batches, in order of video and then of time. It is the one way to read them.
//
// The first scan of a whole dataset leaves a copy in the backend, if that fits
// in equivocal.memory, and later scans of the same version read no rows.
func (d *dataset) scan(want selection) iter.Seq2[[]stored, error] {
	return func(yield func([]stored, error) bool) {
		if all, ok := d.resident(want.boxes); ok {
			yield(want.pick(all), nil)
			return
		}
		what := keptScenes
		if want.boxes {
			what = keptBoxes
		}
		least, _ := kept[int64](d, what+tooLarge)
		keeping := d.shared && want.videos == nil && want.segments == nil && least <= d.budget()
		var all []stored
		var total int64
		finished, err := d.read(want, func(batch []stored, bytes int64) bool {
			if total += bytes; keeping && d.makeRoom(total) {
				all = append(all, batch...)
			} else if keeping {
				keep(d, what+tooLarge, total, 0)
				keeping, all = false, nil
			}
			return yield(batch, nil)
		})
		if err != nil {
			yield(nil, err)
		} else if finished && keeping {
			memory.remove(d.name, keptScenes)
			keep(d, what, all, total)
		}
	}
}

// gather returns a selection all at once, for work that needs it so. It refuses one that does not fit in memory.
func (d *dataset) gather(want selection) ([]stored, error) {
	if all, ok := d.resident(want.boxes); ok {
		return want.pick(all), nil
	}
	var all []stored
	var total int64
	for batch, err := range d.scan(want) {
		if err != nil {
			return nil, err
		}
		for i := range batch {
			total += batch[i].bytes
		}
		if total > d.budget() {
			return nil, overMemory(d.call, "the segments of dataset %q", d.name)
		}
		all = append(all, batch...)
	}
	return all, nil
}

func overMemory(c *pgcall.Call, format string, args ...any) error {
	return fault.New(fault.OverLimit, "%s cannot fit in equivocal.memory (%d kB)", fmt.Sprintf(format, args...), c.Memory>>10).
		WithHint("raise it, as in: SET equivocal.memory = '4GB'")
}

func (d *dataset) resident(boxes bool) ([]stored, bool) {
	all, ok := kept[[]stored](d, keptBoxes)
	if !ok && !boxes {
		return kept[[]stored](d, keptScenes)
	}
	return all, ok
}

func (want selection) pick(all []stored) []stored {
	if want.videos == nil && want.segments == nil {
		return all
	}
	inVideos, inSegments := among(want.videos), among(want.segments)
	var picked []stored
	for i := range all {
		if inVideos(all[i].video) && inSegments(all[i].name) {
			picked = append(picked, all[i])
		}
	}
	return picked
}

// among tests for membership of names, where nil stands for every name.
func among(names []string) func(string) bool {
	set := make(map[string]bool, len(names))
	for _, name := range names {
		set[name] = true
	}
	return func(name string) bool { return names == nil || set[name] }
}

// read streams a selection from the table, and reports whether it came to the end.
func (d *dataset) read(want selection, yield func(batch []stored, bytes int64) bool) (bool, error) {
	sql := "select segment, video, scene, case when $2 or not masked then boxes end from " + d.rows()
	if d.parts != nil && !want.boxes { // a shard would send the boxes for that CASE to drop
		sql = fmt.Sprintf(`select segment, video, scene, boxes from (
			select segment, video, first_frame, scene, null::bytea as boxes from %[1]s and masked union all
			select segment, video, first_frame, scene, boxes from %[1]s and not masked) s where not $2`, d.rows())
	}
	args, mode := []any{d.name, want.boxes}, pgcall.ByIndex
	if want.videos != nil {
		args = append(args, want.videos)
		sql += " and video = any ($3)"
	}
	if want.segments != nil {
		args, mode = append(args, want.segments), pgcall.Read
		sql += fmt.Sprintf(" and segment = any ($%d)", len(args))
	}
	if !want.anyOrder {
		sql += " order by video, first_frame"
	}
	var batch []stored
	var bytes int64
	var video string
	var count int
	for row, err := range d.call.Run(mode, sql, args...) {
		if err != nil {
			return false, err
		}
		count++
		sameVideo := string(row.Values[1]) == video
		if bytes >= scanBatchBytes && (!sameVideo || !want.wholeVideos) {
			if !yield(batch, bytes) {
				return false, nil
			}
			batch, bytes = make([]stored, 0, len(batch)), 0
		}
		if bytes > d.call.Memory+scanBatchBytes {
			return false, overMemory(d.call, "video %q", video)
		}
		if !sameVideo {
			video = string(row.Values[1])
		}
		opened, err := scene.Open(row.Values[2], row.Values[3])
		if err != nil {
			return false, fmt.Errorf("segment %q: %w", row.Values[0], err)
		}
		size := int64(int(unsafe.Sizeof(stored{})) + 2*(len(row.Values[0])+len(video)) + len(row.Values[2]) + len(row.Values[3]))
		batch, bytes = append(batch, stored{string(row.Values[0]), video, size, *opened}), bytes+size
	}
	if want.videos == nil && want.segments == nil && d.segmentCount != 0 && count != d.segmentCount {
		return false, fault.New(fault.Incomplete, "%q has %d segments where there should be %d", d.name, count, d.segmentCount)
	}
	return len(batch) == 0 || yield(batch, bytes), nil
}

// byVideo splits a batch into the segments of each video.
func byVideo(batch []stored) [][]*scene.Segment {
	var videos [][]*scene.Segment
	all, start := make([]*scene.Segment, len(batch)), 0
	for i := range batch {
		all[i] = &batch[i].scene
		if i+1 == len(batch) || batch[i+1].video != batch[i].video {
			videos, start = append(videos, all[start:i+1:i+1]), i+1
		}
	}
	return videos
}
