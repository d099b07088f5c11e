package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// Phrase names a node in results: by its words, with its number if an earlier node has the same.
func (d *Description) Phrase(u int) string {
	phrase := d.Graph.Nodes[u].Phrase
	if slices.ContainsFunc(d.Graph.Nodes[:u], func(n english.Node) bool { return n.Phrase == phrase }) {
		return fmt.Sprintf("%s #%d", phrase, u+1)
	}
	return phrase
}

// Classes lists the dataset's classes that a node can match.
func (d *Description) Classes(u int) []string {
	names := []string{}
	for _, c := range d.nodes[u].classes {
		if c.fit == 1 && !slices.Contains(names, c.value) {
			names = append(names, c.value)
		}
	}
	return names
}

// Checks shows how a node's facts are put to the tracks: a is the node, and b a fact's other object.
func (d *Description) Checks(u int) []string {
	lines := []string{}
	for _, alternatives := range d.nodes[u].checks {
		var each []string
		for _, c := range alternatives {
			spelled, _ := (&query.Query{Steps: c.steps}).Map(d.spell)
			text := cmp.Or(spelled.String(), "never")
			switch {
			case c.Kind == english.Timing:
				text = "at such a time"
			case c.Not:
				text = "not " + text
			}
			each = append(each, c.String()+": "+text)
		}
		lines = append(lines, strings.Join(each, " or "))
	}
	return lines
}

func (d *Description) spell(call query.Condition) (query.Condition, error) {
	return d.catalog.Spell(call), nil
}
