package ingest

import (
	"slices"
	"strconv"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// IDs says how far an id is trusted to mean one object.
type IDs int

const (
	// RepairIDs splits an id that several objects have, and joins the ids of one object.
	RepairIDs IDs = iota
	// CheckIDs does what needs only a few frames at a time: it splits an id at jumps,
	// and refuses one that objects have at once.
	CheckIDs
	// KeepIDs takes each id as one object.
	KeepIDs
)

// Unless gives KeepIDs if the user has asked for that.
func (mode IDs) Unless(keep bool) IDs {
	if keep {
		return KeepIDs
	}
	return mode
}

func keepIDsOption() string { return hint.Either("keep_ids => true", "--keep-ids") }

// track is the entries of one object, one for each frame and in order.
type track struct {
	id      string
	entries []entry
}

func (t *track) first() int32 { return t.entries[0].frame }
func (t *track) last() int32  { return t.entries[len(t.entries)-1].frame }

// identify tells which entries are one object's.
func (b *builder) identify() ([]track, error) {
	mode, groups := b.collector.options.IDs, b.group()
	b.collector.renames = renames{}
	if err := b.nameSingle(groups); err != nil {
		return nil, err
	}
	all := make([]track, 0, len(groups))
	for _, i := range b.idsInOrder() {
		if len(groups[i]) == 0 {
			continue
		}
		separated, err := b.separateFiles(b.ids[i], groups[i])
		if err != nil {
			return nil, err
		}
		all = append(all, separated...)
	}
	// A map has no frame whose edges, and no boxes whose sizes, would tell a jump from an absence.
	if mode == KeepIDs || b.partial || b.video.source.Annotated || b.video.source.units().onGround() {
		return all, nil
	}
	if mode == CheckIDs {
		return b.splitAtJumps(all), nil
	}
	all, err := b.separateRest(all)
	if err != nil {
		return nil, err
	}
	if err := b.checkIDsLast(all); err != nil {
		return nil, err
	}
	return b.mergeTwins(b.splitAtJumps(b.dropHopping(all))), nil
}

// idsInOrder keeps new names, and the report, from depending on the order of the rows.
func (b *builder) idsInOrder() []int {
	indexes := make([]int, len(b.ids))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortFunc(indexes, func(x, y int) int { return compareNames(b.ids[x], b.ids[y]) })
	return indexes
}

// newID returns the wanted id if the video has none like it, and otherwise adds a number.
func (b *builder) newID(wanted string) string {
	id := wanted
	for n := 2; ; n++ {
		if _, taken := b.idIndex[id]; !taken {
			b.idIndex[id] = -1
			return id
		}
		id = wanted + "-" + strconv.Itoa(n)
	}
}

// attribute returns the value that an entry has for a key, or "".
func (b *builder) attribute(e entry, key string) string {
	for _, attribute := range b.tags[e.tag].attributes {
		if attribute.Key == key {
			return attribute.Value
		}
	}
	return ""
}

func (b *builder) class(e entry) string { return tracks.Fold(b.attribute(e, tracks.Class)) }

// renames says what became of the ids of the video that was built last.
type renames struct {
	kinds  map[string][]string // the objects that had one id at once
	pieces map[string][]string // the later objects of an id that was reused
	heirs  map[string]string   // the object that a twin is part of
}

func put[Value string | []string | bool](m *map[string]Value, id string, value Value) {
	if *m == nil {
		*m = map[string]Value{}
	}
	(*m)[id] = value
}

// Index finds a video's objects by the ids that its source gave them, and by their own.
type Index struct {
	renames
	objects map[string]int
}

// Index is for a hook to call, on the video that it is given.
func (s *Source) Index(video *tracks.Video) Index {
	return Index{s.collector.renames, video.ObjectsByID()}
}

// Find returns the objects that had an id, one after another. It refuses an id that several had at once.
func (x Index) Find(id string) ([]int, error) {
	if kinds := x.kinds[id]; kinds != nil {
		return nil, fault.New(fault.BadValue, "several objects have the id %q at once", id).
			WithHint("name one of %s", fault.List(kinds))
	}
	var found []int
	for _, name := range append([]string{id}, x.pieces[id]...) {
		if heir, merged := x.heirs[name]; merged {
			name = heir
		}
		if object, known := x.objects[name]; known && !slices.Contains(found, object) {
			found = append(found, object)
		}
	}
	return found, nil
}
