package dataset

import (
	"bufio"
	"io"
	"maps"
	"slices"
	"unsafe"

	"equivocal/internal/parallel"
	"equivocal/internal/scene"
	"equivocal/pgext/internal/engine/cache"
	"equivocal/pgext/internal/pgcall"
)

// pack is a run's file in the shared copy. That holds the segments' values, a batch's scenes before its boxes; then a
// packEntry for each segment, the hashes of their facts in order, their index, their names, and a packTrailer.
// Only the build that wrote a file reads it.
type pack struct {
	file     *cache.File
	entries  []packEntry
	names    []byte
	facts    []uint64 // a copy, so that passing over a run reads nothing of its file
	index    scene.Index
	videos   int
	boxes    bool
	segments Batch // nil until they are kept
	sheets   []*sheetFile
	misses   map[string]int
}

type packEntry struct {
	outline      scene.Outline
	scene, boxes extent
	name, video  uint32 // lengths; a video's is 0 unless the segment starts it
}

type extent struct{ from, to int64 }

type packTrailer struct {
	entries, videos, facts, indexed, nameBytes int
	boxes                                      bool
}

func factHash(name scene.Name) uint64 { return name.Key*31 + name.Value }

type packRecord interface {
	packEntry | packTrailer | scene.Name | scene.Subjects | uint64 | int64 | byte
}

func bytesOf[T packRecord](records []T) []byte {
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(records))), len(records)*int(unsafe.Sizeof(*new(T))))
}

// cutLast views the last n records of a file in place.
func cutLast[T packRecord](file *[]byte, n int) []T {
	n = min(n, len(*file)) // whatever the file says, the size must not overflow
	start := len(*file) - wholeWords(n*int(unsafe.Sizeof(*new(T))))
	records := unsafe.Slice((*T)(unsafe.Pointer(unsafe.SliceData((*file)[start:]))), n)
	*file = (*file)[:start]
	return records
}

func wholeWords(bytes int) int { return (bytes + 7) &^ 7 }

// openPack returns nil if the folder has no sound file.
func openPack(folder cache.Folder) *pack {
	file := folder.Map()
	if file == nil {
		return nil
	}
	p := &pack{file: file}
	if parallel.Guard(p.readEnd) != nil || !file.Current() {
		return nil
	}
	return p
}

func (p *pack) readEnd() error {
	rest := p.file.Bytes
	trailer := cutLast[packTrailer](&rest, 1)[0]
	p.videos, p.boxes, p.names = trailer.videos, trailer.boxes, cutLast[byte](&rest, trailer.nameBytes)
	p.index.Facts = cutLast[scene.Name](&rest, trailer.indexed)
	p.index.Subjects = make([][]scene.Subjects, len(p.index.Facts))
	for i := range slices.Backward(p.index.Subjects) {
		p.index.Subjects[i] = cutLast[scene.Subjects](&rest, trailer.entries)
	}
	p.facts = slices.Clone(cutLast[uint64](&rest, trailer.facts))
	p.entries = cutLast[packEntry](&rest, trailer.entries)
	return nil
}

// segmentBytes is the backend's own memory for a segment of a pack.
const segmentBytes = int64(unsafe.Sizeof(Segment{})) + 8

// bytes is the backend's own memory for the pack. Its least keeps the number of mappings down.
func (p *pack) bytes() int64 {
	return max(32<<10, segmentBytes*int64(len(p.entries))+int64(len(p.names)+8*len(p.facts)))
}

func (p *pack) has(name scene.Name) bool {
	_, found := slices.BinarySearch(p.facts, factHash(name))
	return found
}

// keepSegments is told whether the scan has many others to open.
func (p *pack) keepSegments(many bool) Batch {
	if p.segments == nil {
		all := make([]Segment, len(p.entries))
		if many {
			pgcall.PreferHugePages(all)
		}
		pgcall.Populate(all)
		p.segments = p.openInto(all, nil)
	}
	return p.segments
}

// openInto has room for all of the segments. It leaves out a video of one segment that lacks a fact that is needed.
func (p *pack) openInto(room []Segment, needed scene.Columns) Batch {
	batch := make(Batch, 0, len(room))
	names, video := string(p.names), "" // a copy, since callers keep names
	for i := range p.entries {
		e := &p.entries[i]
		if e.video > 0 {
			video, names = names[:e.video], names[e.video:]
		}
		name := names[:e.name]
		names = names[e.name:]
		if needed.OneLacks(&e.outline, i) && e.video > 0 && (i+1 == len(p.entries) || p.entries[i+1].video > 0) {
			continue
		}
		s := &room[len(batch)]
		*s = Segment{Name: name, Video: video, file: p.file}
		if e.video == 0 && i > 0 {
			s.Scene.SetEarlier(batch.SceneAt(len(batch) - 1))
		}
		s.Scene.Reopen(&e.outline, e.scene.of(p.file), e.boxes.of(p.file))
		s.Scene.SetIndex(&p.index, i)
		batch = append(batch, s)
	}
	return batch
}

func (e extent) of(file *cache.File) []byte {
	if e.from == e.to {
		return nil
	}
	return file.Bytes[e.from:e.to:e.to]
}

// packWriter makes a pack of segments that were read from their rows.
type packWriter struct {
	boxes   bool
	index   scene.Index
	out     *bufio.Writer
	written int64
	entries []packEntry
	facts   map[uint64]bool
	names   []byte
	video   string
	videos  int
}

func newPackWriter(out io.Writer, segments int, boxes bool) *packWriter {
	const usual = 8 << 10    // for a segment
	const hugePage = 2 << 20 // the kernel maps what was written in such pieces much faster
	buffered := bufio.NewWriterSize(out, min(hugePage, usual*segments))
	return &packWriter{boxes: boxes, out: buffered, facts: map[uint64]bool{}}
}

func (w *packWriter) put(value []byte) (extent, error) {
	var padding [8]byte
	at := extent{w.written, w.written + int64(len(value))}
	w.written += int64(wholeWords(len(value)))
	_, _ = w.out.Write(value) // the next write fails too
	_, err := w.out.Write(padding[:w.written-at.to])
	return at, err
}

func (w *packWriter) add(batch Batch) (err error) {
	first := len(w.entries)
	for _, s := range batch {
		e := packEntry{outline: s.Scene.Outline(s.row.scene), name: uint32(len(s.Name))}
		if s.Video != w.video {
			w.video, w.names, e.video = s.Video, append(w.names, s.Video...), uint32(len(s.Video))
			w.videos++
		}
		if e.scene, err = w.put(s.row.scene); err != nil {
			return err
		}
		w.index.Add(&s.Scene, len(w.entries))
		w.entries, w.names = append(w.entries, e), append(w.names, s.Name...)
		for _, fact := range s.Scene.Facts() {
			w.facts[factHash(fact.Name)] = true
		}
	}
	for i, s := range batch {
		if w.entries[first+i].boxes, err = w.put(s.row.boxes); err != nil {
			return err
		}
	}
	return nil
}

func (w *packWriter) finish() error {
	facts := slices.Sorted(maps.Keys(w.facts))
	parts := [][]byte{bytesOf(w.entries), bytesOf(facts)}
	for _, column := range w.index.Subjects {
		parts = append(parts, bytesOf(column))
	}
	trailer := []packTrailer{{len(w.entries), w.videos, len(facts), len(w.index.Facts), len(w.names), w.boxes}}
	for _, part := range append(parts, bytesOf(w.index.Facts), w.names, bytesOf(trailer)) {
		if _, err := w.put(part); err != nil {
			return err
		}
	}
	return w.out.Flush()
}
