package describe

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
)

// The ranking's grammar makes what it can of any words, and so may read "no faster than" as "faster than".
// It is trusted with a sentence only where it finds what the strict grammar does.

// point is one thing that a reading says, in terms that both grammars have. The camera has no noun.
type point struct {
	subject, name, object string
	not                   bool
}

type gist map[point]bool

func (g gist) add(p point) {
	if p.name == "wait" {
		p.name = "stand"
	}
	if symmetric(p.name) && p.object < p.subject {
		p.subject, p.object = p.object, p.subject
	}
	// Either grammar may leave out the motion that another word implies.
	if p.not || p.name != "move" && p.name != "walk" {
		g[p] = true
	}
}

func nounOf(nouns []string) string {
	if slices.Equal(nouns, []string{english.Ego}) {
		return ""
	}
	return strings.Join(nouns, " or ")
}

func qualityOf(subject string, f english.Fact) point {
	return point{subject: subject, name: fmt.Sprint(f.Kind, f.Name, f.Value), not: f.Not}
}

// agree reports whether a graph says what an event does, apart from the order in time.
func agree(event *strict.Event, graph *english.Graph) bool {
	for _, group := range event.Groups {
		counts := func(n english.Node) bool { return n.Count == group.Least }
		if group.Least > 1 && !group.Collective && !slices.ContainsFunc(graph.Nodes, counts) {
			return false
		}
	}
	return maps.Equal(gistOfEvent(event), gistOfGraph(graph))
}

// includes reports whether a graph says at least what an event does.
func includes(graph *english.Graph, event *strict.Event) bool {
	said := gistOfGraph(graph)
	for p := range gistOfEvent(event) {
		if !said[p] {
			return false
		}
	}
	return true
}

func gistOfGraph(graph *english.Graph) gist {
	g := gist{}
	for _, n := range graph.Nodes {
		subject := nounOf(n.Nouns)
		if subject != "" {
			g.add(point{subject: subject})
		}
		if n.Absent && n.Facts == nil {
			g.add(point{subject: subject, not: true})
		}
		for _, f := range n.Facts {
			if f.Seconds > 0 {
				g.add(point{name: "lasts"})
			}
			p := point{subject: subject, name: f.Name, not: f.Not != n.Absent}
			if f.Links() {
				p.object, p.not = nounOf(graph.Nodes[f.Target].Nouns), p.not != graph.Nodes[f.Target].Absent
			}
			if f.Inverse {
				p.subject, p.object = p.object, p.subject
			}
			switch f.Kind {
			case english.Class, english.Attribute:
				g.add(qualityOf(subject, f))
			case english.Action, english.Place, english.Relation:
				g.add(p)
			case english.Timing:
			}
		}
	}
	return g
}

func gistOfEvent(event *strict.Event) gist {
	g, spoken := gist{}, map[int]bool{}
	noun := func(ref strict.Ref) string {
		if spoken[ref.Group] = true; event.Groups[ref.Group].Words == "" {
			return ""
		}
		return nounOf(event.Groups[ref.Group].Nouns)
	}
	absent := func(ref strict.Ref) bool { return event.Groups[ref.Group].Most == 0 }
	for _, stage := range event.Stages {
		if stage.Lasts != nil {
			g.add(point{name: "lasts"})
		}
		for _, s := range stage.Statements {
			for _, name := range rankedNames(s) {
				denied := (s.Denial != strict.Affirmed) != absent(s.Subject) != (s.Name == "outside")
				p := point{subject: noun(s.Subject), name: name, not: denied}
				if s.Objects == nil {
					g.add(p)
				}
				for _, object := range s.Objects {
					related := point{p.subject, name, noun(object), denied != absent(object)}
					if s.Passive {
						related.subject, related.object = related.object, related.subject
					}
					g.add(related)
				}
			}
		}
	}
	for i, group := range event.Groups {
		subject := nounOf(group.Nouns)
		if group.Most == 0 && !spoken[i] && group.Qualities == nil {
			g.add(point{subject: subject, not: true})
		}
		if subject != "" && group.Words != "" {
			g.add(point{subject: subject})
		}
		for _, quality := range slices.Concat(group.Qualities...) {
			g.add(qualityOf(subject, quality))
		}
	}
	return g
}

// rankedNames gives the ranking's names for a statement that it has the means to check.
func rankedNames(s *strict.Statement) []string {
	over := s.Bounds != nil && strings.HasPrefix(s.Bounds[0].Operator, ">")
	switch s.Name {
	case "speed", "move at":
		return []string{map[bool]string{true: "faster", false: "slower"}[over]}
	case "distance":
		return []string{map[bool]string{true: "far", false: "near"}[over]}
	case "outside", "along":
		return []string{"in"}
	case "pass closely":
		return []string{"pass", "near"}
	}
	return []string{s.Name}
}

// deniers are lost on a graph that denies nothing.
var deniers = strings.Fields("not no never neither nor without few")

// lostDenial returns a word among some that denies what a graph affirms, or "".
func lostDenial(words string, graph *english.Graph) string {
	if slices.ContainsFunc(graph.Nodes, func(n english.Node) bool {
		return n.Absent || slices.ContainsFunc(n.Facts, func(f english.Fact) bool { return f.Not })
	}) {
		return ""
	}
	fields := strings.Fields(words)
	for i, word := range fields {
		// "not far" is near, and "a few" are some.
		idiom := i+1 < len(fields) && fields[i+1] == "far" || i > 0 && strings.EqualFold(fields[i-1], "a")
		if slices.Contains(deniers, strings.ToLower(word)) && !idiom {
			return word
		}
	}
	return ""
}
