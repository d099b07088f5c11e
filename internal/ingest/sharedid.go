package ingest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/hint"
	"equivocal/tracks"
)

// kindColumns are those within whose values ids may be counted.
var kindColumns = strings.Fields("class team teamid teamname")

// Second boxes are no accident in longClash frames in a row, or in shortClash if they are of another kind.
const (
	longClash  = 10
	shortClash = 3
)

// clash is two boxes of one id in one frame, in different places.
type clash [2]entry

// FileKey is the attribute that says which of a video's files an object came from, where each has one kind of object.
const FileKey = "source_file"

// separateFiles is separate, for an id that may be counted within each such file.
func (b *builder) separateFiles(id string, entries []entry) ([]track, error) {
	first := b.attribute(entries[0], FileKey)
	ofAnother := func(e entry) bool { return b.attribute(e, FileKey) != first }
	if b.video.source.ByKind && slices.ContainsFunc(entries, ofAnother) {
		return b.separateBy(FileKey, id, entries)
	}
	return b.separate(id, entries)
}

// separate makes one track of an id's entries, or one for each kind of object that has it, or none if it is no id.
func (b *builder) separate(id string, entries []entry) ([]track, error) {
	if b.sortByFrame(entries) {
		return []track{{id, entries}}, nil
	}
	mode := b.collector.options.IDs
	clashes, longest, frames := b.clashes(entries)
	keys := b.distinguishing(clashes)
	kind := slices.IndexFunc(keys, func(key string) bool { return slices.Contains(kindColumns, PlainName(key)) })
	repair, frequent := mode == RepairIDs, 5*len(clashes) >= frames
	shared := longest >= longClash || repair && frequent && len(clashes) >= shortClash
	switch {
	case repair && kind >= 0 && (frequent || longest >= shortClash):
		return b.separateBy(keys[kind], id, entries)
	case mode == KeepIDs || !shared:
		return []track{{id, b.oncePerFrame(id, entries)}}, nil
	case repair && len(keys) == 0 && mayMeanUntracked(id):
		b.leaveOutUntracked(id, len(entries))
		return nil, nil
	}
	return nil, b.errSharedID(id, clashes, keys, kind)
}

// clashes finds the first clash of each frame among sorted entries, and the most frames in a row that have one.
func (b *builder) clashes(entries []entry) (clashes []clash, longest, frames int) {
	run := 0
	for len(entries) > 0 {
		best, n, had := entries[0], 1, len(clashes)
		for ; n < len(entries) && entries[n].frame == best.frame; n++ {
			if len(clashes) == had && !b.rect(best).coincides(b.rect(entries[n])) {
				clashes = append(clashes, clash{best, entries[n]})
			}
		}
		if run++; len(clashes) == had {
			run = 0
		}
		entries, longest, frames = entries[n:], max(longest, run), frames+1
	}
	return clashes, longest, frames
}

// distinguishing returns the attributes in which the boxes of nearly every clash differ.
func (b *builder) distinguishing(clashes []clash) []string {
	differing := map[string]int{}
	for _, pair := range clashes {
		for _, attribute := range b.tags[pair[0].tag].attributes {
			if other := b.attribute(pair[1], attribute.Key); other != "" && !tracks.SameName(other, attribute.Value) {
				differing[attribute.Key]++
			}
		}
	}
	maps.DeleteFunc(differing, func(_ string, count int) bool { return 20*count < 19*len(clashes) })
	return slices.Sorted(maps.Keys(differing))
}

// separateBy splits an id by the values of an attribute, into objects such as 1-car and 1-person.
func (b *builder) separateBy(key, id string, entries []entry) ([]track, error) {
	byValue := map[string][]entry{}
	for _, e := range entries {
		value := tracks.Fold(b.attribute(e, key))
		byValue[value] = append(byValue[value], e)
	}
	var all []track
	var names []string
	for _, value := range slices.Sorted(maps.Keys(byValue)) {
		name := b.newID(id + "-" + cmp.Or(value, "none"))
		separated, err := b.separate(name, byValue[value])
		if err != nil {
			return nil, err
		}
		all, names = append(all, separated...), append(names, name)
	}
	b.countedWithin = key
	put(&b.collector.renames.kinds, id, names)
	b.collector.Report.Change(fmt.Sprintf("ids counted within each %[1]s, split into objects named ID-%[2]s",
		key, strings.ToUpper(key)), 1)
	return all, nil
}

// separateRest splits the ids that kinds have in turn, once others have shown that ids are counted within each.
func (b *builder) separateRest(all []track) (separated []track, err error) {
	key := b.countedWithin
	if key == "" {
		return all, nil
	}
	for _, t := range all {
		kinds := []track{t}
		for i, e := range t.entries[1:] {
			previous := t.entries[i]
			if tracks.SameName(b.attribute(previous, key), b.attribute(e, key)) || b.rect(previous).touches(b.rect(e)) {
				continue
			}
			kinds, err = b.separateBy(key, t.id, t.entries)
			if err != nil {
				return nil, err
			}
			break
		}
		separated = append(separated, kinds...)
	}
	return separated, nil
}

func (b *builder) errSharedID(id string, clashes []clash, keys []string, kind int) error {
	message := fmt.Sprintf("id %q of video %q is in two places at once in %d frames, from frame %d",
		id, b.video.name, len(clashes), clashes[0][0].frame)
	advice := "give each object an id of its own, each recording a video of its own, and untracked boxes the id -1"
	switch {
	case kind >= 0:
		message += fmt.Sprintf(", since ids are counted within each %s", keys[kind])
		advice = fmt.Sprintf("put the %s in the id, as in 1-car", keys[kind])
	case len(keys) > 0:
		message += ", and the boxes differ in " + fault.List(keys)
		advice = fmt.Sprintf("if that tells recordings apart, give %s, and if kinds of object, %s",
			hint.Columns("video="+keys[0]), hint.Columns("class="+keys[0]))
	}
	return fault.New(fault.BadValue, "%s", message).
		WithHint("%s; or keep only the best box of each frame with %s", advice, keepIDsOption())
}
