package dataset

import (
	"fmt"
	"slices"
	"unsafe"

	"equivocal/fault"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
)

// Streamed segments are handed on in batches of about this size.
const batchBytes = 4 << 20

// These have a variant with boxes and one without.
const (
	residentKey cache.Key[Batch] = "segments"
	tooLargeKey cache.Key[int64] = "bytes that segments exceed"
)

// Segments is all the segments of a dataset or, on a shard, of a part.
type Segments struct {
	Call   *pgcall.Call
	name   string
	cache  *cache.Cache
	source source
}

// Scan visits segments in batches, in order of video and then of time. It is the one way to read them.
//
// The first scan of them all leaves a copy in the backend, if that fits in
// equivocal.memory, and later scans of the same version read no rows.
func (s *Segments) Scan(want Selection, visit func(Batch) error) error {
	if all, ok := s.resident(want.Boxes); ok {
		return visit(want.pick(all))
	}
	exceeded, _ := tooLargeKey.For(want.Boxes).Get(s.cache)
	keeping := s.cache.Enabled && want.isAll() && exceeded <= s.cache.Budget()
	var all Batch
	var total int64
	err := s.read(want, func(batch Batch) error {
		total += batch.bytes()
		switch {
		case !keeping:
		case s.cache.MakeRoom(total):
			all = append(all, batch...)
		default:
			tooLargeKey.For(want.Boxes).Put(s.cache, total, 0)
			keeping, all = false, nil
		}
		return visit(batch)
	})
	if err != nil || !keeping {
		return err
	}
	all.link()
	residentKey.For(false).Remove(s.cache)
	residentKey.For(want.Boxes).Put(s.cache, all, total)
	return nil
}

// ScanVideos is Scan for work on whole videos. It visits a few thousand at most at a time.
func (s *Segments) ScanVideos(want Selection, visit func([]Video) error) error {
	const videosAtOnce = 4096
	want.WholeVideos = true
	return s.Scan(want, func(batch Batch) error {
		return YieldEach(slices.Collect(slices.Chunk(batch.ByVideo(), videosAtOnce)), visit)
	})
}

// Gather returns a selection all at once, for work that needs it so. It refuses one that does not fit in memory.
func (s *Segments) Gather(want Selection) (Batch, error) {
	if all, ok := s.resident(want.Boxes); ok {
		return want.pick(all), nil
	}
	var all Batch
	var total int64
	err := s.Scan(want, func(batch Batch) error {
		if total += batch.bytes(); total > s.cache.Budget() {
			return s.Call.OverMemory("the segments of dataset %q", s.name)
		}
		all = append(all, batch...)
		return nil
	})
	return all, err
}

// ScanVideosOf visits the whole videos that have some segments, with their boxes.
func (s *Segments) ScanVideosOf(names []string, visit func(Batch) error) error {
	if len(names) == 0 {
		return nil
	}
	videos, err := pgcall.Value[[]string](s.Call,
		"select array(select distinct video from "+s.source.from()+" and segment = any ($2))", s.name, names)
	if err != nil {
		return err
	}
	return s.Scan(Selection{Videos: videos, Boxes: true, WholeVideos: true}, visit)
}

const positionsKey cache.Key[map[string]int] = "positions of segments"

// Fetch opens segments by name, in that order. Passages is as in a Selection.
func (s *Segments) Fetch(names []string, boxes bool, passages *predicate.Sites) ([]*scene.Segment, error) {
	if len(names) == 0 {
		return nil, nil
	}
	batch, positions, err := s.indexed(Selection{Segments: names, Boxes: boxes, AnyOrder: true, Passages: passages})
	if err != nil {
		return nil, err
	}
	segments := make([]*scene.Segment, len(names))
	for i, name := range names {
		at, ok := positions[name]
		if !ok {
			return nil, fault.New(fault.Unknown, "unknown segment %q", name)
		}
		segments[i] = &batch[at].Scene
	}
	return segments, nil
}

// indexed returns a batch that has at least the named segments, and where each one is in it.
func (s *Segments) indexed(want Selection) (Batch, map[string]int, error) {
	all, ok := s.resident(want.Boxes)
	if !ok {
		batch, err := s.Gather(want)
		return batch, batch.positions(), err
	}
	positions, err := positionsKey.Load(s.cache, func() (map[string]int, int64, error) {
		const bytesEach = 48
		return all.positions(), bytesEach * int64(len(all)), nil
	})
	return all, positions, err
}

// Touch makes the backend's copy the last thing that it would evict.
func (s *Segments) Touch() { s.resident(false) }

func (s *Segments) resident(boxes bool) (Batch, bool) {
	all, ok := residentKey.For(true).Get(s.cache)
	if !ok && !boxes {
		return residentKey.For(false).Get(s.cache)
	}
	return all, ok
}

// Names visits the name of each segment of some videos, or of all, in no order. It opens none.
func (s *Segments) Names(videos []string, visit func(name []byte)) error {
	sql, args := "select segment from "+s.source.from(), []any{s.name}
	if videos != nil {
		sql, args = sql+" and video = any ($2)", append(args, videos)
	}
	count := 0
	for row := range s.Call.Query(sql, args...) {
		if err := row.Err(); err != nil {
			return err
		}
		visit(row.Values[0])
		count++
	}
	return s.source.check(s, videos, count)
}

// read streams a selection from its source.
func (s *Segments) read(want Selection, visit func(Batch) error) error {
	var (
		batch Batch
		bytes int64
		video string
		count int
	)
	passages := want.Boxes && want.Passages.HasZones()
	wholeVideos := want.WholeVideos || passages && want.Segments == nil
	flush := func() error {
		if want.Segments == nil && wholeVideos {
			batch.link()
		} else if passages {
			if err := s.carry(batch, want.Passages); err != nil {
				return err
			}
		}
		return visit(batch)
	}
	mode, sql, args := s.statement(want)
	for row := range s.Call.Run(mode, sql, args...) {
		if err := row.Err(); err != nil {
			return err
		}
		name, packed, boxes := row.Values[0], row.Values[2], row.Values[3]
		sameVideo := string(row.Values[1]) == video
		if bytes >= batchBytes && (!sameVideo || !wholeVideos) {
			if err := flush(); err != nil {
				return err
			}
			batch, bytes = make(Batch, 0, len(batch)), 0
		}
		if bytes > s.Call.Memory+batchBytes {
			return s.Call.OverMemory("video %q", video)
		}
		if !sameVideo {
			video = string(row.Values[1])
		}
		opened, err := scene.Open(packed, boxes)
		if err != nil {
			return fmt.Errorf("segment %q: %w", name, err)
		}
		size := int64(int(unsafe.Sizeof(Segment{})) + 2*(len(name)+len(video)) + len(packed) + len(boxes))
		batch = append(batch, Segment{string(name), video, size, *opened})
		bytes, count = bytes+size, count+1
	}
	if want.Segments == nil {
		if err := s.source.check(s, want.Videos, count); err != nil {
			return err
		}
	}
	if len(batch) == 0 {
		return nil
	}
	return flush()
}

func (s *Segments) statement(want Selection) (mode pgcall.Mode, sql string, args []any) {
	mode, sql, args = pgcall.ByIndex, s.source.scanStatement(want.Boxes), []any{s.name, want.Boxes}
	if want.Videos != nil {
		args = append(args, want.Videos)
		sql += " and video = any ($3)"
	}
	if want.Segments != nil {
		mode, args = pgcall.Read, append(args, want.Segments)
		sql += fmt.Sprintf(" and segment = any ($%d)", len(args))
	}
	if !want.AnyOrder {
		sql += " order by video, first_frame"
	}
	return mode, sql, args
}
