package match_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"equivocal/internal/mask"
	"equivocal/internal/match"
	"equivocal/internal/match/matchtest"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/internal/scene"
	"equivocal/internal/segment"
	"equivocal/tracks"
)

// oracle reads the semantics frame by frame, by brute force. It works out the
// paper's predicates by itself, and takes the others from the uncut video.
type oracle struct {
	negated bool
	t       *testing.T
	video   *tracks.Video
	rows    []map[int]int // each object's row, by frame
	uncut   predicate.Stage
	masks   map[string]mask.Mask
	values  map[string]map[int]float64 // of measures, by frame
	space   mask.Arena
}

type binding map[string]int

func newOracle(t *testing.T, v *tracks.Video) *oracle {
	o := &oracle{t: t, video: v, masks: map[string]mask.Mask{}, values: map[string]map[int]float64{}}
	for _, object := range v.Objects {
		rows := map[int]int{}
		for row, frame := range object.Frames {
			rows[int(frame)] = row
		}
		o.rows = append(o.rows, rows)
	}
	o.uncut.Open(cut(t, v, segment.Rule{Whole: true})[0], &matchtest.Catalog().Sites, &predicate.Workspace{})
	return o
}

func cut(t testing.TB, v *tracks.Video, rule segment.Rule) []*scene.Segment {
	t.Helper()
	rows, err := segment.Cut(v, rule)
	if err != nil {
		t.Fatal(err)
	}
	var segments []*scene.Segment
	for _, row := range rows {
		s, err := scene.Open(row.Scene, row.Boxes)
		if err != nil {
			t.Fatal(err)
		}
		if len(segments) > 0 {
			s.SetEarlier(segments[len(segments)-1])
		}
		segments = append(segments, s)
	}
	return segments
}

// index gives most segments an index with the sheets of a query, as the shared copy does. The others are as if read from their rows.
func index(bound *match.Bound, segments []*scene.Segment) {
	var x scene.Index
	var sheets []*predicate.Sheet
	for i, s := range segments {
		x.Add(s, i)
		s.SetIndex(nil, 0)
		sheets = bound.AddSheets(sheets, s)
	}
	m := bound.Matcher(nil)
	for _, sheet := range sheets {
		made := scene.Sheet{Key: sheet.Key, Starts: []int64{0}}
		for _, s := range segments {
			made.Bytes = m.AppendSheet(made.Bytes, sheet, s)
			made.Starts = append(made.Starts, int64(len(made.Bytes)))
		}
		x.Sheets = append(x.Sheets, made)
	}
	for i, s := range segments {
		if s.Frames%3 != 0 {
			s.SetIndex(&x, i)
		}
	}
}

func covers(spans []tracks.Span, frame int) bool {
	return slices.ContainsFunc(spans, func(s tracks.Span) bool { return int(s.First) <= frame && frame <= int(s.Last) })
}

func (o *oracle) attribute(object int, key string, frame int) string {
	for _, state := range o.video.Objects[object].States {
		if state.Key == key && covers(state.Spans, frame) {
			return state.Value
		}
	}
	return o.video.Objects[object].Property(key)
}

func (o *oracle) predicate(c query.Condition, b binding, frame int) bool {
	first, second := b[c.Objects[0]], b[c.Objects[len(c.Objects)-1]]
	if c.Keypoints != nil && !predicate.Lookup(c.Name).IsPassage() {
		return o.onUncut(c, first, second).Has(frame - o.uncut.Origin)
	}
	box := func(object int) (x, y, w float64) {
		t, row := &o.video.Objects[object], o.rows[object][frame]
		return (t.X1[row] + t.X2[row]) / 2, (t.Y1[row] + t.Y2[row]) / 2, t.X2[row] - t.X1[row]
	}
	ax, ay, aw := box(first)
	bx, by, bw := box(second)
	frames := o.video.Objects[first].Frames
	switch c.Name {
	case "Near", "Far":
		d, limit := math.Sqrt((ax-bx)*(ax-bx)+(ay-by)*(ay-by)), c.Values[0].Amount
		if limit.Unit == "" {
			d /= (aw + bw) / 2
		}
		return c.Name == "Near" && d < limit.Number || c.Name == "Far" && d > limit.Number
	case "LeftOf", "RightOf":
		return c.Name == "LeftOf" && ax < bx || c.Name == "RightOf" && ax > bx
	case "Behind", "FrontOf":
		return c.Name == "Behind" && ay < by || c.Name == "FrontOf" && ay > by
	case "LeftQuadrant", "RightQuadrant":
		return ax < matchtest.Width/2 == (c.Name == "LeftQuadrant")
	case "TopQuadrant", "BottomQuadrant":
		return ay < matchtest.Height/2 == (c.Name == "TopQuadrant")
	case "Enters", "Leaves", "Traverses", "Crosses":
		return len(o.passages(c, b, frame)) > 0
	case "Appears":
		return frame == int(frames[0])
	case "Disappears":
		return frame == int(frames[len(frames)-1])
	case "Attribute":
		return o.attribute(first, c.Values[0].Text, frame) == c.Values[1].Text
	case "Same":
		value := o.attribute(first, c.Values[0].Text, frame)
		return value != "" && value == o.attribute(second, c.Values[0].Text, frame)
	case "Relation":
		return slices.ContainsFunc(o.video.Relationships, func(r tracks.Relationship) bool {
			return slices.Equal(r.Objects, []int{first, second}) && covers(r.Spans, frame)
		})
	}
	return o.onUncut(c, first, second).Has(frame - o.uncut.Origin)
}

func (o *oracle) onUncut(c query.Condition, objects ...int) mask.Mask {
	key := fmt.Sprint(c, o.negated) + o.video.Objects[objects[0]].ID + o.video.Objects[objects[1]].ID
	if _, known := o.masks[key]; !known {
		var numbers []int
		for _, object := range objects[:len(c.Objects)] {
			for number := range o.uncut.Objects {
				if o.uncut.ID(number) == o.video.Objects[object].ID {
					numbers = append(numbers, number)
				}
			}
		}
		test, err := predicate.NewTest(c)
		if err == nil {
			test.SetOrUnknown(o.negated)
			o.masks[key], err = o.uncut.Mask(test, numbers, &o.space)
		}
		if err != nil {
			o.t.Fatal(err)
		}
	}
	return o.masks[key]
}

// passages returns those of a condition, or of the branches of an Or, in a frame.
func (o *oracle) passages(c query.Condition, b binding, frame int) (found []predicate.Passage) {
	if c.Op == query.Or {
		for _, branch := range slices.Concat(c.Parts...) {
			found = append(found, o.passages(branch, b, frame)...)
		}
	}
	if c.Op != query.Predicate || !predicate.Lookup(c.Name).IsPassage() {
		return found
	}
	test, err := predicate.NewTest(c)
	if err != nil {
		o.t.Fatal(err)
	}
	for number := range o.uncut.Objects {
		if o.uncut.ID(number) != o.video.Objects[b[c.Objects[0]]].ID {
			continue
		}
		if found, err = o.uncut.Passages(nil, test, number, nil); err != nil {
			o.t.Fatal(err)
		}
	}
	return predicate.PassagesIn(found, frame, frame)
}

// named lists the bound objects that the conditions speak of.
func named(conditions []query.Condition, b binding, objects []int) []int {
	for _, c := range conditions {
		inner := b
		if c.Op == query.Count {
			inner = maps.Clone(b)
			delete(inner, c.Objects[0])
		}
		for _, name := range c.Objects {
			if object, bound := inner[name]; bound {
				objects = append(objects, object)
			}
		}
		for _, part := range c.Parts {
			objects = named(part, inner, objects)
		}
	}
	return objects
}

func (o *oracle) visible(objects []int, frame int) bool {
	return !slices.ContainsFunc(objects, func(object int) bool { _, seen := o.rows[object][frame]; return !seen })
}

// all evaluates conditions whose bound objects are visible.
func (o *oracle) all(conditions []query.Condition, b binding, frame int) bool {
	return !slices.ContainsFunc(conditions, func(c query.Condition) bool {
		switch c.Op {
		case query.Not:
			defer func(was bool) { o.negated = was }(o.negated)
			o.negated = !o.negated
			return o.all(c.Parts[0], b, frame)
		case query.Or:
			return !slices.ContainsFunc(c.Parts, func(part []query.Condition) bool { return o.all(part, b, frame) })
		case query.Compare:
			return !o.compares(c, b, frame)
		case query.Nearest:
			return !o.nearest(c, b, frame)
		case query.Count:
			defer func(was bool) { o.negated = was }(o.negated)
			o.negated = false
			n := o.count(c.Objects[0], c.Parts[0], b, frame)
			return n < c.Least || c.Most != query.Unbounded && n > c.Most
		}
		return !o.predicate(c, b, frame)
	})
}

func (o *oracle) count(own string, body []query.Condition, b binding, frame int) (n int) {
	inner := maps.Clone(b)
	delete(inner, own)
	taken := named(body, inner, nil)
	for object := range o.video.Objects {
		if inner[own] = object; slices.Contains(taken, object) || !o.visible([]int{object}, frame) {
			continue
		}
		variables := query.Variables(nil, body)
		free := slices.IndexFunc(variables, func(name string) bool { _, bound := inner[name]; return !bound })
		if free < 0 && o.all(body, inner, frame) || free >= 0 && o.count(variables[free], body, inner, frame) > 0 {
			n++
		}
	}
	return n
}

// bindings lists every way to give the variables different objects.
func (o *oracle) bindings(variables []string) []binding {
	if len(variables) == 0 {
		return []binding{{}}
	}
	var all []binding
	for _, rest := range o.bindings(variables[1:]) {
		for object := range o.video.Objects {
			if !slices.Contains(slices.Collect(maps.Values(rest)), object) {
				all = append(all, maps.Clone(rest))
				all[len(all)-1][variables[0]] = object
			}
		}
	}
	return all
}

func castOf(ids []string) string { return strings.Join(slices.Sorted(slices.Values(ids)), " ") }
