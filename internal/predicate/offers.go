package predicate

import (
	"fmt"
	"strings"

	"equivocal/fault"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// Offer is one line of a dataset's help.
type Offer struct {
	Usage, Doc, Thresholds string
	Topic                  Topic
	Lacks                  string // why it cannot be asked of the dataset, or ""
}

// The topics of offers that are not built-in predicates.
const (
	FromData       Topic = "this dataset" // the names that its own data gives
	MeasuresTopic  Topic = "measures"
	KeypointsTopic Topic = "keypoints"
)

// mostOffered is how many classes have a line each. Spelling one takes a look at them all.
const mostOffered = 500

var sampleObjects = []string{"a", "b", "c"}

// Offers lists the names from the data, the built-in predicates, the measures and the keypoints.
func (c *Catalog) Offers() []Offer {
	var offers []Offer
	add := func(doc, builtin string, objects int, texts ...string) {
		call := query.Call(builtin, sampleObjects[:min(objects, len(sampleObjects))])
		for _, text := range texts {
			call.Values = append(call.Values, query.Value{Text: text})
		}
		offers = append(offers, Offer{Usage: c.Spell(call).String(), Doc: doc, Topic: FromData})
	}
	classes := c.values(tracks.Class)
	for _, class := range classes[:min(len(classes), mostOffered)] {
		add("a's class is "+class, attributeName, 1, tracks.Class, class)
	}
	if rest := classes[min(len(classes), mostOffered):]; len(rest) > 0 {
		add("a has one of the rarer classes: "+fault.List(rest), attributeName, 1, tracks.Class, rest[0])
	}
	for _, key := range sortedKeys(c.Attributes) {
		if values := c.Attributes[key]; len(values) > 0 && !strings.EqualFold(key, tracks.Class) {
			add(fmt.Sprintf("a has that %s: %s", key, fault.List(values)), attributeName, 1, key, values[0])
		}
	}
	for _, name := range sortedKeys(c.Relationships) {
		add("the stored relationship holds", relationName, c.Relationships[name], name)
	}
	for _, name := range sortedKeys(c.Defined) {
		add("the user-defined predicate holds", definedName, c.Defined[name], name)
	}
	for _, d := range registry {
		offers = append(offers, Offer{d.Usage(), d.Doc, d.Thresholds(), d.Topic, c.lacks(d)})
	}
	for _, m := range measures {
		offers = append(offers, Offer{m.Usage(), m.Doc, m.Units(), MeasuresTopic, c.lacksMeasure(m)})
	}
	offers = append(offers, Offer{Usage: CountUsage, Doc: countMeasure.Doc, Thresholds: countMeasure.Units(), Topic: MeasuresTopic})
	for _, part := range c.KeypointNames() {
		place := query.Condition{Objects: sampleObjects[:1], Keypoints: []string{part}}.Points()[0]
		offers = append(offers, Offer{Usage: place, Doc: "that keypoint of a, as in Speed(" + place + ")", Topic: KeypointsTopic})
	}
	return offers
}

// lacksMeasure says why a measure cannot be asked of the dataset in any unit.
func (c *Catalog) lacksMeasure(m *Measure) string {
	call := query.Condition{Op: query.Measure, Name: m.Name, Objects: sampleObjects[:m.Objects]}
	for _, text := range m.Texts {
		names := text.known(c, nil)
		if len(names) == 0 {
			return "the dataset has no " + text.Name
		}
		call.Values = append(call.Values, query.Value{Text: names[0]})
	}
	if _, err := c.Bind(query.Comparison(call, ">", query.Of(0, m.Dimensions()[0]))); err != nil {
		return err.Error()
	}
	return ""
}

// lacks tries a predicate on the first names that the dataset has, and says why that fails.
func (c *Catalog) lacks(d *Definition) string {
	call := query.Call(d.Name, sampleObjects[:d.Objects])
	for _, text := range d.Texts {
		names := d.Choices(c, call.Values)
		if len(names) == 0 {
			return "the dataset has no " + text.Name
		}
		call.Values = append(call.Values, query.Value{Text: names[0]})
	}
	if d.Objects == 0 { // a relationship, which needs only to exist
		return ""
	}
	if d.Required {
		call.Values = append(call.Values, query.Value{Amount: query.Of(1, d.Scales[0].Dimension)})
	}
	if _, err := c.Resolve(call); err != nil {
		return err.Error()
	}
	return ""
}
