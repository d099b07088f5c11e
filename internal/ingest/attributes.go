package ingest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/tracks"
)

// held is one value of an attribute, and the boxes of an object that have it.
type held struct {
	tracks.State
	boxes int
}

// addAttributes gives an object what its boxes say.
func (b *builder) addAttributes(o *tracks.Object, entries []entry) {
	switch {
	case b.partial:
		for _, value := range b.values(entries) {
			o.States = append(o.States, value.State)
		}
	case !slices.ContainsFunc(entries, func(e entry) bool { return e.tag != entries[0].tag }):
		for _, attribute := range b.tags[entries[0].tag].attributes {
			SetProperty(o, attribute.Key, b.renamed(attribute).Value)
		}
	default:
		flickers, crowded := settle(o, b.values(entries), len(entries))
		if flickers {
			b.collector.Report.Change("objects with a flickering class, given their commonest", 1)
		}
		for _, key := range crowded {
			if !slices.Contains(b.crowded, key) {
				b.crowded = append(b.crowded, key)
			}
		}
	}
}

// settle makes a property of what all of an object's boxes say, and states of the rest.
// The class is always a property, by majority. It leaves out, and returns, the keys with too many values.
func settle(o *tracks.Object, values []*held, boxes int) (flickers bool, crowded []string) {
	for values = fold(values); len(values) > 0; {
		key, n := values[0].Key, 1
		for n < len(values) && values[n].Key == key {
			n++
		}
		switch {
		case key == tracks.Class:
			SetProperty(o, key, slices.MaxFunc(values[:n], func(x, y *held) int { return x.boxes - y.boxes }).Value)
			flickers = n > 1
		case n == 1 && values[0].boxes >= boxes:
			SetProperty(o, key, values[0].Value)
		case n > MaxValues:
			crowded = append(crowded, key)
		default:
			for _, value := range values[:n] {
				o.States = append(o.States, value.State)
			}
		}
		values = values[n:]
	}
	return flickers, crowded
}

// fold makes one value of those that differ only in case, spelled the commonest way, and sorts them.
func fold(spelled []*held) (values []*held) {
	slices.SortFunc(spelled, func(x, y *held) int { return cmp.Or(y.boxes-x.boxes, strings.Compare(y.Value, x.Value)) })
	byFolded := map[tracks.Attribute]*held{}
	for _, value := range spelled {
		if first := byFolded[folded(value.Attribute)]; first != nil {
			first.boxes, first.Spans = first.boxes+value.boxes, joinSpans(first.Spans, value.Spans)
		} else {
			byFolded[folded(value.Attribute)], values = value, append(values, value)
		}
	}
	slices.SortFunc(values, func(x, y *held) int {
		return cmp.Or(strings.Compare(x.Key, y.Key), strings.Compare(x.Value, y.Value))
	})
	return values
}

func folded(a tracks.Attribute) tracks.Attribute {
	return tracks.Attribute{Key: a.Key, Value: tracks.Fold(a.Value)}
}

// joinSpans adds more frames to a list, whose memory it uses.
func joinSpans(spans, more []tracks.Span) []tracks.Span {
	all := append(spans, more...)
	from := len(spans)
	for len(more) > 0 && from > 0 && all[from-1].First > more[0].First {
		from--
	}
	slices.SortFunc(all[from:], func(x, y tracks.Span) int { return cmp.Compare(x.First, y.First) })
	joined := all[:from]
	for _, span := range all[from:] {
		joined = tracks.Extend(joined, span)
	}
	return joined
}

// values lists what an object's boxes say, in each spelling.
func (b *builder) values(entries []entry) []*held {
	var values []*held
	byAttribute := map[tracks.Attribute]*held{}
	byTag := map[int32][]*held{}
	for _, e := range entries {
		said, known := byTag[e.tag]
		if !known {
			for _, attribute := range b.tags[e.tag].attributes {
				if attribute = b.renamed(attribute); byAttribute[attribute] == nil {
					byAttribute[attribute] = &held{State: tracks.State{Attribute: attribute}}
					values = append(values, byAttribute[attribute])
				}
				said = append(said, byAttribute[attribute])
			}
			byTag[e.tag] = said
		}
		for _, value := range said {
			value.boxes++
			value.Spans = tracks.Extend(value.Spans, tracks.Span{First: e.frame, Last: e.frame})
		}
	}
	return values
}

// renamed applies Options.Classes. A class that is to be left out keeps its name, for the vote.
func (b *builder) renamed(attribute tracks.Attribute) tracks.Attribute {
	if classes := b.collector.options.Classes; attribute.Key == tracks.Class && len(classes) > 0 {
		old := strings.ToLower(attribute.Value)
		delete(b.unrenamed, old)
		attribute.Value = cmp.Or(classes[old], attribute.Value)
	}
	return attribute
}

// classify gives an object the default class if it needs one, and reports whether it is wanted.
func (b *builder) classify(o *tracks.Object) bool {
	options := &b.collector.options
	class := o.Property(tracks.Class)
	if class == "" && options.DefaultClass != "" {
		SetProperty(o, tracks.Class, options.DefaultClass)
	}
	if len(options.Classes) > 0 {
		if name, listed := options.Classes[strings.ToLower(class)]; listed && name == "" {
			b.collector.Report.LeaveOut(fmt.Sprintf("objects of class %q", class), 1, "")
			return false
		}
	}
	return true
}

// dropCrowded removes attributes, such as a file name for each frame, that have too many values to ask about.
func (b *builder) dropCrowded(video *tracks.Video) {
	for _, key := range b.crowded {
		for i := range video.Objects {
			removeAttribute(&video.Objects[i], key)
		}
		b.collector.Report.Assume("attribute %q is not kept where it takes more than %d values along one track", key, MaxValues)
	}
	b.crowded = b.crowded[:0]
}

// SetProperty gives an object one value of an attribute for its whole track, in place of any other.
func SetProperty(o *tracks.Object, key, value string) {
	removeAttribute(o, key)
	at, _ := slices.BinarySearchFunc(o.Properties, key, func(p tracks.Attribute, key string) int { return strings.Compare(p.Key, key) })
	o.Properties = slices.Insert(o.Properties, at, tracks.Attribute{Key: key, Value: value})
}

func removeAttribute(o *tracks.Object, key string) {
	o.Properties = slices.DeleteFunc(o.Properties, func(p tracks.Attribute) bool { return tracks.SameName(p.Key, key) })
	o.States = slices.DeleteFunc(o.States, func(s tracks.State) bool { return tracks.SameName(s.Key, key) })
}
