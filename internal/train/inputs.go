package train

import (
	"maps"
	"slices"
	"strings"

	"equivocal/internal/match"
	"equivocal/internal/model"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// summaries are features that have no input yet.
type summaries []model.Feature

func over(summary model.Summary, seconds ...float32) (all summaries) {
	for _, length := range seconds {
		all = append(all, model.Feature{Summary: summary, Seconds: length})
	}
	return all
}

// An input gets more features the more it is likely to tell. That is the prior: a tree draws evenly from all.
var (
	single   = over(model.Mean, 1)
	few      = slices.Concat(over(model.Mean, 0.3, 3), over(model.Trend, 2))
	several  = slices.Concat(over(model.Mean, 0, 1, 3), over(model.Spread, 1, 3), over(model.Trend, 0.3, 1, 3))
	presence = slices.Concat(over(model.Seen, 1, 4, 10), over(model.Ending, 1, 4, 10))
	around   = slices.Concat(over(model.Before, 4), over(model.After, 4), over(model.Greatest, 2))
	many     = slices.Concat(several, around,
		over(model.Mean, 0.2, 8), over(model.Spread, 0.2), over(model.Trend, 0.1), over(model.Least, 2))
)

// emphasis has the measures of the table that get other than a few features.
var emphasis = map[string]summaries{
	"X(a)": slices.Concat(few, presence), "OffMiddle(a)": slices.Concat(few, around),
	"Width(a)": several, "Height(a)": several, "Aspect(a)": many, "Growth(a)": several, "Area(a)": nil,
	"Speed(a)": many, "FrameSpeed(a)": many, "VelocityX(a)": several, "VelocityY(a)": several,
	"Acceleration(a)": several, "TurnRate(a)": several, "SpeedRatio(a, b)": nil, "Coverage(a, b)": nil,
	"Distance(a, b)": slices.Concat(many, presence), "Overlap(a, b)": several, "DistanceLeft(a, b)": nil,
	"ClosingSpeed(a, b)": several, "RelativeSpeed(a, b)": several,
	"ForwardSpeed(a)": single, "SideSpeed(a)": single, "Length(a)": single, "Breadth(a)": single,
	"PET(a, b)": nil, "ConflictAngle(a, b)": nil, // they take longer than all the others together
}

// derived are further inputs, made from those of the table.
var derived = []struct {
	summaries
	measures []string
}{
	{many, []string{"FrameSpeed(a) in px/s", "Change(X(a), 0.05s) in px", "Change(Y(a), 0.05s) in px"}},
	{several, []string{"Abs(VelocityX(a))", "Abs(VelocityY(a))", "Coverage(b, a)", "Speed(b)", "Distance(a, c)"}},
	{few, []string{
		"Change(Heading(a), 1s)", "Change(Heading(a), 4s)", "Change(Heading(a), 8s)",
		"Abs(Change(Heading(a), 1s))", "Abs(Change(Heading(a), 4s))", "Abs(Change(Heading(a), 8s))",
		"Distance(a, b) in px", "Abs(OffsetX(a, b))", "Abs(OffsetY(a, b))", "Abs(DistanceLeft(a, b))",
		"Abs(Bearing(a, b))", "Abs(Bearing(b, a))", "FrameSpeed(b)", "Aspect(b)",
		"ClosingSpeed(a, c)", "RelativeSpeed(a, c)", "Speed(c)",
		"Distance(a, ego)", "ClosingSpeed(a, ego)", "Speed(ego)",
	}},
}

// The most of each kind of name in a dataset that a model reads: the first, or the commonest.
const (
	mostKeypoints = 8
	mostNames     = 8
	mostValues    = 4
)

type chooser struct {
	catalog  *predicate.Catalog
	inputs   []string
	features []model.Feature
}

// chooseInputs lists all that a dataset offers to a model.
func chooseInputs(catalog *predicate.Catalog) ([]string, []model.Feature) {
	c := &chooser{catalog: catalog}
	for _, m := range predicate.Measures() {
		features, special := emphasis[m.Usage()]
		if !special {
			features = few
		}
		if m.Texts == nil && m.Objects < 3 && !m.Circular {
			c.measure(m.Usage(), features)
		}
	}
	for _, group := range derived {
		for _, text := range group.measures {
			c.measure(text, group.summaries)
		}
	}
	c.addKeypoints()
	c.addNames()
	return c.inputs, c.features
}

func (c *chooser) add(text string, features summaries) {
	if features == nil || slices.Contains(c.inputs, text) {
		return
	}
	for _, f := range features {
		f.Input = uint16(len(c.inputs))
		c.features = append(c.features, f)
	}
	c.inputs = append(c.inputs, text)
}

// measure adds one if the dataset can give it. Of its units it prefers those that depend least on the camera.
func (c *chooser) measure(text string, features summaries) {
	for _, unit := range []string{" in m", " in m/s", " in m/s2", " in widths", " in widths/s", " in widths/s2", ""} {
		if bound, err := match.BindMeasure(text+unit, c.catalog); err == nil {
			c.add(bound.Query.String(), features)
			return
		}
	}
}

func (c *chooser) condition(name, objects string, texts ...string) {
	call := query.Call(name, strings.Split(objects, ""))
	for _, text := range texts {
		call.Values = append(call.Values, query.Value{Text: text})
	}
	if bound, err := c.catalog.Bind(call); err == nil {
		c.add(bound.String(), single)
	}
}

// spreadOut keeps at most so many names, from all over a list.
func spreadOut(names []string, most int) (kept []string) {
	for i := range min(len(names), most) {
		kept = append(kept, names[i*len(names)/min(len(names), most)])
	}
	return kept
}

func (c *chooser) addKeypoints() {
	parts := spreadOut(c.catalog.KeypointNames(), mostKeypoints)
	point := func(object, part string) string {
		return query.Condition{Objects: []string{object}, Keypoints: []string{part}}.Points()[0]
	}
	for i, part := range parts {
		own := point("a", part)
		c.measure("FrameSpeed("+own+")", several)
		c.measure("Speed("+own+")", few)
		c.measure("X("+own+")", presence[:2])
		c.measure("OffsetY("+own+", a)", single) // a raised hand, seen from the side
		for j, other := range parts {
			if j > i {
				c.measure("Distance("+own+", "+point("a", other)+")", slices.Concat(single, over(model.Spread, 1)))
			}
			c.measure("Distance("+own+", "+point("b", other)+")", single)
		}
	}
}

// addNames adds the dataset's own attributes, numbers, relationships, predicates and zones.
func (c *chooser) addNames() {
	first := func(names []string, most int) []string { return names[:min(len(names), most)] }
	keys := slices.DeleteFunc(slices.Sorted(maps.Keys(c.catalog.Attributes)), func(key string) bool {
		return key == tracks.Class || len(c.catalog.Attributes[key]) < 2
	})
	for _, key := range append(first(keys, mostNames), tracks.Class) {
		values := c.catalog.Attributes[key]
		for _, value := range first(values, mostValues*int(flag(len(values) > 1))) {
			c.condition("Attribute", "a", key, value)
			c.condition("Attribute", "b", key, value)
			if key == tracks.Class || len(values) == 2 {
				c.condition("Attribute", "c", key, value)
			}
		}
		if len(values) > 1 {
			c.condition("Same", "ab", key)
		}
	}
	for _, name := range first(c.ownNumbers(), mostNames) {
		c.measure("Number(a, "+query.Value{Text: name}.String()+")", few)
	}
	for builtin, names := range []map[string]int{c.catalog.Relationships, c.catalog.Defined} {
		for _, name := range first(slices.Sorted(maps.Keys(names)), mostNames) {
			for _, objects := range []string{"a", "ab", "ba"} {
				c.condition([]string{"Relation", "Defined"}[builtin], objects, name)
			}
		}
	}
	if c.catalog.Has()&predicate.FixedCamera != 0 {
		for _, zone := range first(append(c.catalog.Sites.Names(false), c.catalog.Sites.Names(true)...), 2*mostNames) {
			c.measure("Distance(a, "+query.Value{Text: zone}.String()+")", few)
		}
	}
}

// ownNumbers leaves out those that other measures are made from.
func (c *chooser) ownNumbers() []string {
	parts := c.catalog.KeypointNames()
	return slices.DeleteFunc(slices.Sorted(slices.Values(c.catalog.Numbers)), func(name string) bool {
		part := tracks.Fold(name[:max(0, strings.LastIndexByte(name, '_'))])
		return slices.Contains(parts, part) || part == "path" ||
			slices.Contains([]string{tracks.GroundX, tracks.GroundY, tracks.Heading, tracks.Length, tracks.Breadth}, name)
	})
}
