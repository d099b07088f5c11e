package strict

import (
	"slices"
	"strings"

	"equivocal/internal/describe/english"
)

// mergeList takes "cars and vans in the bus lane" for those of either kind, unless the sentence relates the kinds
// or describes them apart. Among vehicles, what stands before the first noun alone describes all: "red cars and vans".
func (p *parser) mergeList() {
	listed := func(ref Ref) bool { return slices.Contains(p.list, ref) }
	if len(p.list) < 2 || slices.ContainsFunc(p.list, func(ref Ref) bool { return !p.event.Groups[ref.Group].Plural }) {
		return
	}
	before, after := map[Ref][]string{}, map[Ref][]string{} // what is said of each, by its side of the noun
	for _, ref := range p.list {
		for _, quality := range slices.Concat(p.event.Groups[ref.Group].Qualities...) {
			before[ref] = append(before[ref], quality.Words)
		}
	}
	for _, stage := range p.event.Stages {
		for _, s := range stage.Statements {
			if slices.ContainsFunc(s.Objects, listed) {
				return
			}
			said := after
			if strings.Contains(p.event.Groups[s.Subject.Group].Words, s.Words) {
				said = before
			}
			said[s.Subject] = append(said[s.Subject], s.Words)
		}
	}
	first, rest := p.list[0], p.list[1:]
	if slices.ContainsFunc(rest, func(ref Ref) bool {
		shares := before[ref] == nil && p.isA(first, "vehicle") && p.isA(ref, "vehicle")
		return !slices.Equal(after[ref], after[first]) || !shares && !slices.Equal(before[ref], before[first])
	}) {
		return
	}
	for _, ref := range rest {
		group := &p.event.Groups[first.Group]
		group.Nouns = slices.Concat(group.Nouns, p.event.Groups[ref.Group].Nouns)
		group.Words += ", " + p.event.Groups[ref.Group].Words
		for _, stage := range p.event.Stages {
			stage.Groups = slices.DeleteFunc(stage.Groups, func(g int) bool { return g == ref.Group })
			stage.Statements = slices.DeleteFunc(stage.Statements, func(s *Statement) bool { return s.Subject == ref })
		}
	}
}

// exceptions reads the nouns of "other than buses and vans", or returns nil.
func (p *parser) exceptions(at int) (classes []Quality, end int) {
	for {
		at = p.past("the", at)
		noun, plural, length := p.Noun(p.from(at))
		if length == 0 {
			return classes, end
		}
		classes, end = append(classes, Quality{Kind: english.Class, Name: noun}), at+length
		if at = p.nextAlternative(end, true); at == end && plural {
			at = p.past("and", end)
		}
		if at == end {
			return classes, end
		}
	}
}

// excepts reports whether "but" comes as in "anything but a bus".
func (p *parser) excepts() bool {
	classes, _ := p.exceptions(p.past("a", p.at+1))
	return p.token(p.at).Text == "but" && p.subjects != nil && p.verb == nil && classes != nil
}
