package strict

import (
	"iter"
	"slices"

	"equivocal/internal/describe/english"
)

// mention is how some words pick among like zones, such as two stop lines or the arms of a maze.
type mention uint8

const (
	anyOne   mention = iota // "the arms", "either arm", or the only one
	someOne                 // "an arm"
	thatOne                 // "the arm", "it"
	sameOne                 // "the same arm"
	otherOne                // "the other arm"
)

func (m match) in(zones []string, how mention) match {
	m.zones, m.mentions = append(slices.Clip(m.zones), zones), append(slices.Clip(m.mentions), how)
	return m
}

// zoneSlot reads a place, and how it is mentioned.
func (p *parser) zoneSlot(m match, found func(match)) {
	if zones, end := p.zoneAt(m.at); zones != nil {
		found(m.in(zones, p.mentionOf(zones, m.at, end)).to(end))
		return
	}
	before := p.lastZone
	if m.zones != nil {
		before = m.zones[len(m.zones)-1]
	}
	how, at := someOne, p.past("some-place", m.at)
	if p.starts("same-place", m.at) {
		how, at = sameOne, p.past("same-place", m.at)
	} else if p.starts("other-place", m.at) {
		how, at = otherOne, p.past("other-place", m.at)
	}
	zones, end := p.zonesOfAKind(at)
	if zones == nil && how == otherOne && len(m.zones) > 0 { // "from one arm to the other"
		zones, end = before, at
	}
	if at == m.at || len(zones) < 2 || (Zone{Name: zones[0]}).IsLane() {
		return
	}
	switch known := len(before) > 0 && slices.Contains(zones, before[0]); {
	case how == sameOne && known:
		zones = before
	case how == otherOne && !known:
		return
	case how == otherOne && len(before) == 1:
		zones, how = without(zones, before[0]), anyOne
	}
	found(m.in(zones, how).to(end))
}

func without(zones []string, zone string) []string {
	return slices.DeleteFunc(slices.Clone(zones), func(name string) bool { return name == zone })
}

// mentionOf takes a singular for one of several zones if it is in all their names, and they are no lanes.
func (p *parser) mentionOf(zones []string, at, end int) mention {
	last := p.token(end - 1)
	switch {
	case p.starts("it", at):
		return thatOne
	case len(zones) == 1, last.EndsInS(),
		slices.ContainsFunc(p.tokens[at:end], func(t english.Token) bool { return t.IsAny([]string{"or", "either", "any"}) }),
		slices.ContainsFunc(zones, func(name string) bool {
			return Zone{Name: name}.IsLane() || !p.IsLine(name) && !slices.ContainsFunc(english.Spell(name), last.Resembles)
		}):
		return anyOne
	case p.starts("some-place", at):
		return someOne
	}
	return thatOne
}

// spot is one of a statement's places.
type spot struct {
	*Statement
	slot  int
	zones []string
}

func (s spot) how() mention { return s.mentions[s.slot] }

// EachPlace has a singular that several zones answer to be each of them in turn, where it matters which: for three
// cars "at the stop line", or one that stops there and "then crosses it". Otherwise it yields once.
func (e *Event) EachPlace() iter.Seq[struct{}] {
	spots := e.sharedPlace()
	place := func(zones func(spot) []string) {
		for _, s := range spots {
			s.Zones = slices.Clone(s.Zones) // which statements may share
			s.Zones[s.slot] = zones(s)
		}
	}
	return func(yield func(struct{}) bool) {
		if spots == nil {
			yield(struct{}{})
			return
		}
		defer place(func(s spot) []string { return s.zones })
		for _, zone := range spots[0].zones {
			place(func(s spot) []string {
				if s.how() == otherOne {
					return without(s.zones, zone)
				}
				return []string{zone}
			})
			if !yield(struct{}{}) {
				return
			}
		}
	}
}

func (e *Event) spots() (all []spot) {
	for _, stage := range e.Stages {
		for _, s := range stage.Statements {
			for slot, how := range s.mentions {
				if how != anyOne && len(s.Zones[slot]) > 1 {
					all = append(all, spot{s, slot, s.Zones[slot]})
				}
			}
		}
	}
	return all
}

// inOnePlace are the phrases whose wordings test their zone more than once.
var inOnePlace = []string{
	"recede from a zone", "there and back", "alone in", "reenter", "enter and leave", "follow in", "follow out",
	"follow across", "chase in",
}

// sharedPlace gives the first mention of one of several zones for which it matters which, and those that point to it.
func (e *Event) sharedPlace() []spot {
	all := e.spots()
	for _, first := range all {
		group := e.Groups[first.Subject.Group]
		if first.how() == otherOne || first.Denial != Affirmed || first.avoidsPlace() ||
			group.Least == 0 && !group.Every && first.Name != "empty" {
			continue
		}
		shared := []spot{first}
		for _, s := range all {
			points := s.from == first.from && s.slot == first.slot || s.how() >= thatOne && !s.avoidsPlace()
			if (s.Statement != first.Statement || s.slot != first.slot) && points &&
				(slices.Equal(s.zones, first.zones) || s.how() == otherOne && slices.Contains(s.zones, first.zones[0])) {
				shared = append(shared, s)
			}
		}
		if len(shared) > 1 || group.Least != 1 || first.how() == sameOne || first.how() == thatOne && e.repeats(first.Statement) ||
			slices.Contains(inOnePlace, first.Name) {
			return shared
		}
	}
	return nil
}

func (e *Event) repeats(s *Statement) bool {
	return slices.ContainsFunc(e.Stages, func(stage *Stage) bool { return stage.Times > 0 && slices.Contains(stage.Statements, s) })
}

// avoidsPlace reports whether a statement keeps its subject from a place, and so from all the zones of that name.
func (s *Statement) avoidsPlace() bool {
	return slices.Contains([]string{"outside", "far from a zone", "avoid for"}, s.Name) ||
		s.Name == "from a zone" && s.Bounds[0].Operator != "" && s.Bounds[0].Operator[0] == '>'
}

// strayMention returns a statement whose "the same" or "the other" points to no one zone, or nil.
func (e *Event) strayMention() *Statement {
	shared := e.sharedPlace()
	for _, s := range e.spots() {
		if s.how() >= sameOne && !slices.ContainsFunc(shared, func(t spot) bool { return t.Statement == s.Statement && t.slot == s.slot }) {
			return s.Statement
		}
	}
	return nil
}
