package facts

import (
	"fmt"
	"slices"

	"equivocal/internal/ingest"
	"equivocal/tracks"
)

// Carried counts what became of added facts when their videos were imported again.
type Carried struct {
	Kept int
	// Overruled facts are those of which the new import says otherwise. Lost ones lack their objects or some frames.
	Overruled, Lost           int
	FirstOverruled, FirstLost string
}

// Lose counts a fact that is not kept, or not whole.
func (c *Carried) Lose(place string) {
	if c.Lost++; c.Lost == 1 {
		c.FirstLost = place
	}
}

func (c *Carried) overrule(place string) {
	if c.Overruled++; c.Overruled == 1 {
		c.FirstOverruled = place
	}
}

// carrier takes added facts from a stored video to the one that replaces it.
type carrier struct {
	*Carried
	old, now *tracks.Video
	heirs    *ingest.Heirs
	added    map[tracks.Addition]bool // to the old video
	restated map[tracks.Addition]bool // by the tables of the new import
	stated   map[tracks.Addition]bool // the names that the new video has, from anywhere
	kept     []tracks.Addition
}

// Carry gives a video what was added to the one that it replaces, unless it says otherwise itself.
// It changes the video's lists of objects and relationships, but nothing that those refer to.
func Carry(old, now *tracks.Video, carried *Carried) {
	c := carrier{
		Carried: carried, old: old, now: now, heirs: ingest.NewHeirs(old, now),
		added: setOf(old.Added.Facts), restated: setOf(now.Added.Facts), stated: map[tracks.Addition]bool{},
	}
	for i := range now.Objects {
		for _, key := range keysOf(&now.Objects[i]) {
			c.stated[tracks.Addition{Name: key}] = true
		}
	}
	for _, r := range now.Relationships {
		c.stated[tracks.Addition{Name: tracks.Fold(r.Name), Relationship: true}] = true
	}
	given := slices.Clone(now.Objects)
	for i := range old.Objects {
		for _, key := range keysOf(&old.Objects[i]) {
			c.carryAttribute(&old.Objects[i], key, given)
		}
	}
	c.carryRelationships()
	now.Added.Record(c.kept...)
}

func setOf(additions []tracks.Addition) map[tracks.Addition]bool {
	set := map[tracks.Addition]bool{}
	for _, addition := range additions {
		set[addition] = true
	}
	return set
}

// keysOf lists the folded keys of an object's attributes.
func keysOf(o *tracks.Object) (keys []string) {
	for _, property := range o.Properties {
		keys = append(keys, tracks.Fold(property.Key))
	}
	for _, state := range o.States {
		keys = append(keys, tracks.Fold(state.Key))
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// wanted reports whether an old fact is to be carried. One from a table is, until a table gives that name again.
// Where additions are unknown, a name that the new video lacks altogether is taken to have been added.
func (c *carrier) wanted(fact tracks.Addition) bool {
	name := tracks.Addition{Name: fact.Name, Relationship: fact.Relationship}
	return c.added[fact] || c.added[name] && !c.restated[name] || c.old.Added.Unknown && !c.stated[name]
}

// keep records that an old fact is now about some objects of the new video.
func (c *carrier) keep(fact tracks.Addition, ids [3]string) {
	if !c.added[fact] {
		ids = [3]string{}
	}
	fact.Objects = ids
	c.Kept, c.kept = c.Kept+1, append(c.kept, fact)
}

func (c *carrier) place(fact tracks.Addition) string {
	return fmt.Sprintf("%q of object %q in video %q", fact.Name, fact.Objects[0], c.old.Name)
}

// valuesOf returns what an object has for a key, with a property as a state that holds Always.
func valuesOf(o *tracks.Object, key string) (values []tracks.State) {
	for _, property := range o.Properties {
		if tracks.SameName(property.Key, key) {
			values = append(values, tracks.State{Attribute: property, Spans: []tracks.Span{Always}})
		}
	}
	for _, state := range o.States {
		if tracks.SameName(state.Key, key) {
			values = append(values, state)
		}
	}
	return values
}

// carryAttribute carries one key of an object. Given has the new objects as the import gave them.
func (c *carrier) carryAttribute(old *tracks.Object, key string, given []tracks.Object) {
	fact := tracks.Addition{Name: key, Objects: [3]string{old.ID}}
	wanted := c.wanted(fact)
	if !wanted && !c.old.Added.Unknown {
		return
	}
	at := c.heirs.Of(old)
	switch {
	case at < 0 && wanted:
		c.Lose(c.place(fact))
		return
	case at < 0:
		return
	}
	heir, values := &c.now.Objects[at], valuesOf(old, key)
	has, stated := valuesOf(heir, key), valuesOf(&given[at], key) != nil
	switch {
	case !wanted && stated:
	case !wanted: // it may have been added, but the file gives the key to other objects
		c.overrule(c.place(fact))
	case stated || has != nil && (has[0].Spans[0] == Always || values[0].Spans[0] == Always):
		if !holdsAll(has, values) {
			c.overrule(c.place(fact))
		}
	default:
		some, whole := giveValues(heir, values)
		if some {
			c.keep(fact, [3]string{heir.ID})
		}
		if !whole {
			c.Lose(c.place(fact))
		}
	}
}

func holdsAll(has, values []tracks.State) bool {
	return !slices.ContainsFunc(values, func(value tracks.State) bool {
		return !slices.ContainsFunc(has, func(other tracks.State) bool {
			rest, _ := without(value.Spans, other.Spans)
			return rest == nil && tracks.SameName(other.Value, value.Value)
		})
	})
}

func giveValues(o *tracks.Object, values []tracks.State) (some, whole bool) {
	o.Properties, o.States, whole = slices.Clip(o.Properties), slices.Clone(o.States), true
	for _, value := range values {
		if value.Spans[0] == Always {
			o.Properties, some = append(o.Properties, value.Attribute), true
			continue
		}
		spans, cut := without(value.Spans, absence(o))
		if whole = whole && !cut; spans != nil {
			addState(o, value.Attribute, spans)
			some = true
		}
	}
	return some, whole
}

// absence returns the frames before and after a track.
func absence(o *tracks.Object) []tracks.Span {
	first, last := o.Frames[0], o.Frames[len(o.Frames)-1]
	return []tracks.Span{{First: -1, Last: first - 1}, {First: last + 1, Last: Always.Last + 1}}
}

func (c *carrier) carryRelationships() {
	given, places := len(c.now.Relationships), map[Fact]int{}
	for i := range c.now.Relationships {
		places[keyOf(c.now, &c.now.Relationships[i])] = i
	}
	for _, old := range c.old.Relationships {
		key := keyOf(c.old, &old)
		fact := tracks.Addition{Name: key.Name, Relationship: true, Objects: key.Objects}
		if old.Defined || !c.wanted(fact) && !c.old.Added.Unknown {
			continue
		}
		r, whole := c.amongHeirs(old)
		key = keyOf(c.now, &r)
		at, known := places[key]
		switch {
		case known && at < given:
			rest, _ := without(r.Spans, c.now.Relationships[at].Spans)
			if rest != nil {
				c.overrule(c.place(fact))
			}
			continue
		case !c.wanted(fact):
			c.overrule(c.place(fact))
			continue
		case r.Spans == nil:
		case known:
			c.now.Relationships[at].Spans = tracks.Union(c.now.Relationships[at].Spans, r.Spans)
			c.keep(fact, key.Objects)
		default:
			places[key], c.now.Relationships = len(c.now.Relationships), append(c.now.Relationships, r)
			c.keep(fact, key.Objects)
		}
		if !whole {
			c.Lose(c.place(fact))
		}
	}
}

// amongHeirs returns what is left of a relationship in the new video, which may be no frames.
func (c *carrier) amongHeirs(old tracks.Relationship) (r tracks.Relationship, whole bool) {
	r, whole = tracks.Relationship{Name: old.Name, Spans: old.Spans}, true
	for _, object := range old.Objects {
		heir := c.heirs.Of(&c.old.Objects[object])
		if heir < 0 || slices.Contains(r.Objects, heir) {
			return tracks.Relationship{}, false
		}
		spans, cut := without(r.Spans, absence(&c.now.Objects[heir]))
		r.Objects, r.Spans, whole = append(r.Objects, heir), spans, whole && !cut
	}
	return r, whole
}
