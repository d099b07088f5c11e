package describe

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// class gives the conditions of a group's nouns and qualities.
func (w *writer) class(g int, name string) ([]query.Condition, error) {
	group := w.event.Groups[g]
	var kinds [][]query.Condition
	for _, noun := range group.Nouns {
		switch classes, taken := w.classesOf(noun); {
		case noun == english.Ego && !w.hasEgo():
			return nil, cannot(group.Words, errNoEgo.Error())
		case noun == english.Ego || noun == english.Anything:
		case !w.hasClasses() && w.hasOneNoun():
			w.tell(fmt.Sprintf("%q can be any object: the dataset has no classes", group.Words))
		case classes == nil:
			return nil, cannot(cmp.Or(group.Words, noun), "the dataset has no "+noun)
		case !serves(taken, noun):
			return nil, &obstacle{words: group.Words, why: "the dataset has no class for " + noun,
				instead: "a " + taken}
		default:
			for _, c := range classes {
				if c.fit == 1 {
					kinds = append(kinds, []query.Condition{c.call(name)})
				}
			}
		}
	}
	conditions := anyOf(kinds)
	for _, alternatives := range group.Qualities {
		var parts [][]query.Condition
		for _, quality := range alternatives {
			part, err := w.quality(quality, name)
			if err != nil {
				return nil, err
			}
			parts = append(parts, part)
		}
		conditions = append(conditions, anyOf(parts)...)
	}
	return conditions, nil
}

// narrowImplied says what an unnamed subject is: "sprints" are by people, and "hard decelerations" are not the ball's.
func (r *Reader) narrowImplied(event *strict.Event) {
	for g := range event.Groups {
		group := &event.Groups[g]
		if slices.Equal(group.Nouns, []string{"person"}) && slices.ContainsFunc(event.Stages, func(stage *strict.Stage) bool {
			return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool {
				return s.Subject.Group == g && s.Denial == strict.Affirmed && agentOf(s) == "cyclist"
			})
		}) {
			group.Nouns, group.Literal = []string{"cyclist"}, true
		}
		if group.Words != "" || group.Nouns[0] != english.Anything || group.Most == 0 || !r.hasSome("person") {
			continue
		}
		var afoot, acts, saved, queues, wheeled bool
		var agent string
		for _, stage := range event.Stages {
			for _, s := range stage.Statements {
				if s.Subject.Group == g {
					afoot, acts = afoot || s.Afoot && s.Denial == strict.Affirmed, acts || s.Zones == nil
					saved, queues = saved || s.Saved, queues || s.Name == "queue of"
					agent, wheeled = cmp.Or(agent, agentOf(s)), wheeled || isWheeled(s)
				} else if s.Name == "tailgate" && s.Objects[0].Group == g {
					wheeled = !slices.ContainsFunc(event.Groups[s.Subject.Group].Nouns, func(noun string) bool {
						return english.IsA(noun, "pedestrian") || noun == "person" || english.IsA(noun, "animal")
					})
				}
			}
		}
		switch {
		case saved: // which says for itself what it is about
		case queues && r.hasSome("vehicle"):
			group.Nouns, group.Literal = []string{"vehicle"}, true
		case agent != "":
			group.Nouns, group.Literal = []string{agent}, true
		case wheeled && r.hasSome("pedestrian") && r.hasSome("vehicle"):
			group.Qualities = append(group.Qualities, []strict.Quality{{Kind: english.Class, Name: "pedestrian", Not: true}})
			group.Literal = true
		case afoot && !r.hasSome("animal"):
			group.Nouns, group.Literal = []string{"person"}, true
		case acts && r.hasSome("ball"):
			group.Qualities = append(group.Qualities, []strict.Quality{{Kind: english.Class, Name: "ball", Not: true}})
			group.Literal = true
		}
	}
}

var agents = map[string]string{
	"driving": "vehicle", "cycling": "cyclist", "cycles": "cyclist", "pedalling": "cyclist", "pedals": "cyclist",
}

// agentOf gives the noun for what a verb such as "cycling" can be said of, or "".
func agentOf(s *strict.Statement) string {
	if s.Name == "overtake closely" && hasWord(s, "pass") {
		return "vehicle"
	}
	for _, t := range english.Spell(s.Words) {
		if noun := agents[t.Text]; noun != "" {
			return noun
		}
	}
	return ""
}

// isWheeled reports whether a statement is in words that are not said of a pedestrian.
func isWheeled(s *strict.Statement) bool {
	if s.Zones != nil { // whose names may have any word
		return hasWord(s, "change", "brake", "ride")
	}
	return hasWord(s, wheeledWords...)
}

var wheeledWords = strings.Fields("lane tailgate headway park wrong overtake yield brake ride u turn pass swerve")

func (w *writer) tell(notes ...string) {
	for _, note := range notes {
		if !slices.Contains(w.Notes, note) {
			w.Notes = append(w.Notes, note)
		}
	}
}

// hasOneNoun reports whether the sentence calls all its objects the same, and so need not tell them apart.
func (w *writer) hasOneNoun() bool {
	nouns := map[string]bool{english.Anything: true, english.Ego: true}
	for _, group := range w.event.Groups {
		for _, noun := range group.Nouns {
			nouns[noun] = true
		}
	}
	return len(nouns) <= 3
}

func (w *writer) quality(fact english.Fact, name string) ([]query.Condition, error) {
	var noted Description
	m, err := w.meaningOf(&noted, nil, fact, &wordingFor{})
	if err != nil {
		return nil, cannot(fact.Words, err.Error())
	}
	if m.wordings[0] == never {
		return nil, cannot(fact.Words, "no object has that "+fact.Name)
	}
	q, err := query.Parse(m.wordings[0])
	if err != nil {
		return nil, err
	}
	w.tell(noted.Notes...)
	conditions := query.Renamed(q.Steps[0].Conditions, func(string) string { return name })
	if fact.Not {
		return []query.Condition{negation(conditions...)}, nil
	}
	return conditions, nil
}
