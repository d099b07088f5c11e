// Package english turns a description into a semantic graph: a node for each
// object or group that it mentions, with what it says of each.
//
// The text is cut into words, the words are read as the longest phrases of a
// lexicon, and a grammar of noun phrases and clauses attaches the rest to the
// nouns. It knows nothing of tracks; a Vocabulary brings a dataset's own names.
package english

import (
	"fmt"
	"strings"
)

// Graph is what a description says.
type Graph struct {
	Nodes []Node
	// Unknown lists the words that were not understood.
	Unknown []string
}

// Nouns with a special meaning.
const (
	Anything = "object"
	Ego      = "ego" // the camera, or the vehicle that carries it
)

// Node is one object or group.
type Node struct {
	Phrase string   // the noun phrase, as typed
	Nouns  []string // alternatives; none when the noun was not understood
	Count  int      // how many it asks for
	Open   bool     // more than Count will do, as for a plural with no number
	Absent bool     // "no pedestrians"
	// Landmark marks a node that is only mentioned to say where another is or what it does.
	Landmark bool
	Facts    []Fact
}

// Kind is what a fact is about.
type Kind string

// The kinds of fact.
const (
	Class     Kind = "class"     // Name is a noun: "vehicles that are not trucks"
	Attribute Kind = "attribute" // Name is the key: color white, shade dark, has backpack
	Action    Kind = "action"    // park, turn left
	Place     Kind = "place"     // in, enter, leave, cross or near the place in Value
	Relation  Kind = "relation"  // to Target: left, ahead, follow
	Timing    Kind = "timing"    // while or after Target does what is said of it
)

// Camera is the Target of a relation that is seen from the camera.
const Camera = -1

// Fact is one thing said of a node.
type Fact struct {
	Kind    Kind
	Name    string
	Value   string
	Target  int  // of a Relation or Timing: the index of a node, or Camera
	Inverse bool // the target does it to the node: "followed by"
	Not     bool
	Or      bool     // an alternative to the fact before it
	Step    int      // rises with each "then"
	Amount  Quantity // a distance or speed
	Seconds float64  // how long it lasts at least
	Words   string   // as typed
}

// Quantity is a number with its unit, which is empty when there is none.
type Quantity struct {
	Number float64
	Unit   string
}

func (q Quantity) String() string { return fmt.Sprintf("%g%s", q.Number, q.Unit) }

// Links reports whether the fact ties its node to another.
func (f Fact) Links() bool { return (f.Kind == Relation || f.Kind == Timing) && f.Target != Camera }

func (f Fact) String() string {
	words := []string{f.Name}
	if f.Not {
		words = []string{"not", f.Name}
	}
	if f.Value != "" {
		words = append(words, f.Value)
	}
	if f.Amount.Unit != "" {
		words = append(words, f.Amount.String())
	}
	if f.Inverse {
		words = append(words, "by")
	}
	if f.Links() {
		words = append(words, fmt.Sprintf("#%d", f.Target+1))
	} else if f.Inverse {
		words = append(words, Ego)
	}
	if f.Seconds > 0 {
		words = append(words, fmt.Sprintf("for %gs", f.Seconds))
	}
	return strings.Join(words, " ")
}

// Number says how many objects the node asks for: "1", "2+" or "0".
func (n Node) Number() string {
	switch {
	case n.Absent:
		return "0"
	case n.Open:
		return fmt.Sprintf("%d+", n.Count)
	}
	return fmt.Sprint(n.Count)
}

// Says lists the node's facts in one line.
func (n Node) Says() string {
	var text strings.Builder
	for i, fact := range n.Facts {
		switch {
		case i == 0:
		case fact.Or:
			text.WriteString(" or ")
		case fact.Step > n.Facts[i-1].Step:
			text.WriteString("; then ")
		default:
			text.WriteString(", ")
		}
		text.WriteString(fact.String())
	}
	return text.String()
}

// String writes each node as "count noun(facts)", and landmarks in brackets.
func (g *Graph) String() string {
	nodes := make([]string, len(g.Nodes))
	for i, node := range g.Nodes {
		noun := strings.Join(node.Nouns, "|")
		if noun == "" {
			noun = "?"
		}
		nodes[i] = fmt.Sprintf("%s %s(%s)", node.Number(), noun, node.Says())
		if node.Landmark {
			nodes[i] = "[" + nodes[i] + "]"
		}
	}
	return strings.Join(nodes, " ")
}
