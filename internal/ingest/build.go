package ingest

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"equivocal/internal/hint"
	"equivocal/tracks"
)

// builder turns a video's records into objects. It reuses its memory from one video to the next.
type builder struct {
	collector *Collector
	video     *videoRecords
	tags      []tag
	tagIndex  map[string]int32
	ids       []string
	idIndex   map[string]int
	entries   []entry           // as they came
	grouped   []entry           // by object
	scored    bool              // some box has had a score
	unrenamed map[string]string // the entries of Options.Classes that no object has had
	crowded   []string
	partial   bool             // the records are a Part of their video
	trails    map[string]Trail // by id, if they are wanted

	// Of the current video:
	grid          *grid   // if it has times in place of frames
	reach         *vector // see frame
	usualReach    *vector // see mayBeOutside
	smallest      float64 // see leastSize
	countedWithin string  // the attribute by which some id was separated
}

// tag is what many records share.
type tag struct {
	text       string
	object     int // index into ids
	attributes []tracks.Attribute
	numbers    []string
	constants  []Number // attributes whose columns turned out to be numbers
}

// entry locates one record.
type entry struct {
	frame, tag int32
	place      int // twice the offset of its corners, plus 1 if they are short
}

func newBuilder(c *Collector) *builder {
	return &builder{collector: c, unrenamed: maps.Clone(c.options.Classes), tagIndex: map[string]int32{}, idIndex: map[string]int{}}
}

// build makes a video of the entries.
func (b *builder) build() (*tracks.Video, error) {
	records := b.video
	b.grid, b.reach, b.usualReach, b.smallest, b.countedWithin = nil, nil, nil, 0, ""
	if len(b.ids) > tracks.MaxObjects {
		return nil, errTooLarge(records.name, tracks.MaxObjects, "objects")
	}
	if records.source.timed.name != "" {
		if err := b.frameByTime(); err != nil {
			return nil, err
		}
	}
	identified, err := b.identify()
	if err != nil {
		return nil, err
	}
	video := &tracks.Video{Name: records.name, Objects: make([]tracks.Object, 0, len(identified))}
	for _, t := range identified {
		if b.trails != nil {
			b.trails[t.id] = b.trail(t.entries)
		}
		object := b.boxes(t.id, t.entries)
		b.scored = b.scored || object.Number(tracks.Score) != nil
		b.addAttributes(&object, t.entries)
		if b.classify(&object) {
			video.Objects = append(video.Objects, object)
		}
	}
	b.dropCrowded(video)
	slices.SortFunc(video.Objects, func(x, y tracks.Object) int { return compareNames(x.ID, y.ID) })
	if span, ok := video.Span(); ok && span.Last-span.First > tracks.MaxSpan {
		return nil, errTooLarge(records.name, tracks.MaxSpan, fmt.Sprintf("frames, from %d to %d", span.First, span.Last))
	}
	return video, nil
}

// index makes an entry for each record.
func (b *builder) index() {
	clear(b.tagIndex)
	clear(b.idIndex)
	b.tags, b.ids, b.entries = b.tags[:0], b.ids[:0], slices.Grow(b.entries[:0], b.video.count)
	var current int32
	for rest := b.video.data; len(rest) > 0; {
		flags := rest[0]
		if rest = rest[1:]; flags&newTag != 0 {
			var text []byte
			text, rest = readText(rest)
			current = b.tag(text)
		}
		short := flags&shortCorners != 0
		place := 2 * (len(b.video.data) - len(rest) + 4)
		if short {
			place++
		}
		b.entries = append(b.entries, entry{int32(order.Uint32(rest)), current, place})
		rest = rest[4+cornersSize(short)+8*len(b.tags[current].numbers):]
	}
}

func (b *builder) tag(text []byte) int32 {
	if index, ok := b.tagIndex[string(text)]; ok {
		return index
	}
	t := tag{text: string(text)}
	// part returns bytes of text, which end where rest starts, without another copy.
	part := func(bytes, rest []byte) string { return t.text[len(text)-len(rest)-len(bytes) : len(text)-len(rest)] }
	id, rest := readText(text)
	var known bool
	if t.object, known = b.idIndex[string(id)]; !known {
		t.object = len(b.ids)
		b.ids = append(b.ids, part(id, rest))
		b.idIndex[b.ids[t.object]] = t.object
	}
	for len(rest) > 0 {
		code, n := binary.Uvarint(rest)
		key := b.collector.keys[code>>1]
		if rest = rest[n:]; code&1 != 0 {
			t.numbers = append(t.numbers, key)
			continue
		}
		var value []byte
		value, rest = readText(rest)
		if number, ok := b.video.source.lateNumber(key, part(value, rest)); ok {
			t.constants = append(t.constants, number)
			continue
		}
		t.attributes = append(t.attributes, tracks.Attribute{Key: key, Value: part(value, rest)})
	}
	b.tagIndex[t.text] = int32(len(b.tags))
	b.tags = append(b.tags, t)
	return int32(len(b.tags) - 1)
}

// group returns the entries of each object.
func (b *builder) group() [][]entry {
	counts := make([]int, len(b.ids))
	for _, e := range b.entries {
		counts[b.tags[e.tag].object]++
	}
	b.grouped = slices.Grow(b.grouped[:0], len(b.entries))
	groups, next := make([][]entry, len(counts)), make([]int, len(counts))
	start := 0
	for i, count := range counts {
		groups[i], next[i] = b.grouped[start:start+count], start
		start += count
	}
	all := b.grouped[:start]
	for _, e := range b.entries {
		object := b.tags[e.tag].object
		all[next[object]] = e
		next[object]++
	}
	return groups
}

// sortByFrame puts the best entry of each frame first, and reports whether each frame has only one.
func (b *builder) sortByFrame(entries []entry) bool {
	if ascend(entries) {
		return true
	}
	slices.SortFunc(entries, func(x, y entry) int {
		if x.frame != y.frame {
			return int(x.frame - y.frame)
		}
		return b.compareRivals(x, y)
	})
	return ascend(entries)
}

func ascend(entries []entry) bool {
	for i := 1; i < len(entries); i++ {
		if entries[i-1].frame >= entries[i].frame {
			return false
		}
	}
	return true
}

// oncePerFrame keeps the best of each frame's sorted entries.
func (b *builder) oncePerFrame(id string, entries []entry) []entry {
	kept := entries[:1]
	var repeats, rivals tally
	for _, e := range entries[1:] {
		last, lost := kept[len(kept)-1], &rivals
		if e.frame != last.frame {
			kept = append(kept, e)
			continue
		}
		if b.compareRivals(last, e) == 0 {
			lost = &repeats
		}
		if lost.count++; lost.count == 1 {
			lost.first = fmt.Sprintf("%s, frame %d", b.place(id), e.frame)
		}
	}
	report := &b.collector.Report
	report.LeaveOut("rows that repeat another", repeats.count, repeats.first)
	report.LeaveOut("second boxes of one object in a frame (the higher score wins, then the larger box)", rivals.count, rivals.first)
	return kept
}

func (b *builder) place(id string) string {
	return fmt.Sprintf("%s, video %q, object %q", b.video.source.Name, b.video.name, id)
}

// compareRivals puts the better of two boxes first, whatever order they came in.
func (b *builder) compareRivals(x, y entry) int {
	rank := func(e entry) []float64 {
		x1, y1, x2, y2 := b.corners(e)
		values := []float64{math.Inf(-1), (x2 - x1) * (y2 - y1), x1, y1, x2, y2}
		for i, name := range b.tags[e.tag].numbers {
			if values = append(values, b.number(e, i)); name == tracks.Score {
				values[0] = b.number(e, i)
			}
		}
		return values
	}
	return cmp.Or(slices.Compare(rank(y), rank(x)), strings.Compare(b.tags[x.tag].text, b.tags[y.tag].text))
}

func (b *builder) corners(e entry) (x1, y1, x2, y2 float64) {
	return readCorners(b.video.data[e.place>>1:], e.place&1 != 0)
}

func (b *builder) number(e entry, index int) float64 {
	return readFloat(b.video.data[e.place>>1+cornersSize(e.place&1 != 0):], index)
}

func (b *builder) boxes(id string, entries []entry) tracks.Object {
	o := newObject(id, len(entries))
	var columns [][]float64 // of the numbers that the last entry's tag names
	for i, e := range entries {
		o.Frames[i] = e.frame
		o.X1[i], o.Y1[i], o.X2[i], o.Y2[i] = b.corners(e)
		if i == 0 || e.tag != entries[i-1].tag {
			columns = columns[:0]
			for _, name := range b.tags[e.tag].numbers {
				columns = append(columns, numberColumn(&o, name))
			}
		}
		for k, column := range columns {
			column[i] = b.number(e, k)
		}
		for _, number := range b.tags[e.tag].constants {
			numberColumn(&o, number.Name)[i] = number.Value
		}
	}
	slices.SortFunc(o.Numbers, func(x, y tracks.Numbers) int { return strings.Compare(x.Name, y.Name) })
	return o
}

// numberColumn returns a column of an object's numbers, which starts as unknown.
func numberColumn(o *tracks.Object, name string) []float64 {
	values := o.Number(name)
	if values == nil {
		values = slices.Repeat([]float64{math.NaN()}, len(o.Frames))
		o.Numbers = append(o.Numbers, tracks.Numbers{Name: name, Values: values})
	}
	return values
}

// noteIdleOptions points out options that changed nothing, which may be mistyped.
func (b *builder) noteIdleOptions() {
	report := &b.collector.Report
	for _, class := range slices.Sorted(maps.Keys(b.unrenamed)) {
		report.Assume("there is nothing to rename from %q, since no object has that class", class)
	}
	if b.collector.options.MinScore != nil && !b.scored {
		report.Assume("boxes without a score pass %s, and none that was kept has one",
			hint.Either("MinScore", "--min-score"))
	}
}
