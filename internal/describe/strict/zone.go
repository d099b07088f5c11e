package strict

import (
	"slices"
	"strings"

	"equivocal/internal/describe/english"
)

// zoneAt reads a place, or several joined by "or", and gives the zones that it may be.
func (p *parser) zoneAt(at int) (zones []string, end int) {
	if p.starts("it", at) && p.lastZone != nil {
		return p.lastZone, at + 1
	}
	zones, end = p.oneZoneAt(at)
	for zones != nil && p.token(end).Text == "or" {
		more, past := p.oneZoneAt(end + 1)
		if more == nil {
			break
		}
		zones, end = append(zones, more...), past
	}
	return zones, end
}

func (p *parser) oneZoneAt(at int) (zones []string, end int) {
	m, ok := p.places[at]
	if !ok {
		zones, m.at = p.findZone(at)
		m.zones = [][]string{slices.Clip(zones)}
		p.places[at] = m
	}
	return m.zones[0], m.at
}

func (p *parser) findZone(at int) (zones []string, end int) {
	from, bare := at, p.starts("lane", at) // "stays in lane" names none
	at = p.past("zone-article", at)
	keep := func(names []string, past int) {
		if names != nil && past > end && (!bare || past > at+1 || len(names) == 1) && !p.isClause(at, past) {
			zones, end = names, past
		}
	}
	for _, z := range p.zones {
		if p.spells(at, z.words) && p.namesZone(at, z.words) {
			keep([]string{z.Name}, p.past("zone-noun", at+len(z.words)))
		}
	}
	if place, length := p.Place(p.from(at)); length > 0 {
		keep(p.ZonesFor(place), p.past("zone-noun", at+length))
	}
	keep(p.describedZones(at))
	if zones == nil && at > from {
		keep(p.zonesOfAKind(at))
	}
	return zones, end
}

// zonesOfAKind reads the last words that several names share, their numbers apart: "the penalty area", "an open arm".
func (p *parser) zonesOfAKind(at int) (names []string, end int) {
	for _, z := range p.zones {
		for words := z.unnumbered; len(words) > 0 && at+len(words) >= end; words = words[1:] {
			if !p.spells(at, words) || !p.namesZone(at, words) || names != nil && z.Line != p.IsLine(names[0]) {
				continue
			}
			if at+len(words) > end {
				names, end = nil, at+len(words)
			}
			names = append(names, z.Name)
		}
	}
	if len(names) < 2 {
		return nil, at
	}
	return names, end
}

// namesZone tells "crosses" and "crossed" from a zone "crossing".
func (p *parser) namesZone(at int, words []english.Token) bool {
	return slices.EqualFunc(words, p.from(at)[:len(words)], func(w, t english.Token) bool {
		return w.Participle() == t.Participle() && w.Past() == t.Past()
	})
}

// isClause tells "bus stops" from the place.
func (p *parser) isClause(at, end int) bool {
	_, _, noun := p.Noun(p.from(at))
	last := p.token(at + noun)
	return noun > 0 && at+noun < end && last.EndsInS() && p.StartsVerb([]english.Token{last})
}

// opensPlace reports whether a noun phrase is only the start of a place's name, as in "the bus stop".
func (p *parser) opensPlace(at, end int) bool {
	_, past := p.oneZoneAt(at)
	at = p.past("zone-article", at)
	_, length := p.Place(p.from(at))
	return max(past, at+length) > end && !p.token(end).EndsInS() && !p.token(end).Participle()
}

// IsLine tells a line's name from a zone's.
func (n *Names) IsLine(name string) bool {
	return slices.ContainsFunc(n.Zones, func(z Zone) bool { return z.Name == name && z.Line })
}

// ZonesFor lists the zones that stand for a place of the vocabulary.
func (n *Names) ZonesFor(place string) (names []string) {
	for _, z := range n.Zones {
		if z.Place == place || place == "parking lot" && z.Place == "parking" {
			names = append(names, z.Name)
		}
	}
	return names
}

// describedZones reads some words of a name in any order, and a noun: "the inner eastbound lane", "a stop line".
func (p *parser) describedZones(at int) (names []string, end int) {
	fitting := p.zones
	for end = at; !p.starts("lane", end) && !p.starts("line", end) && (end == at || !p.starts("one", end)); end++ {
		word := strings.TrimSuffix(p.token(end).Text, "bound")
		fitting = slices.DeleteFunc(slices.Clone(fitting), func(z spelledZone) bool { return !z.has(word) })
		if len(fitting) == 0 {
			return nil, at
		}
		next := p.token(end + 1).Text
		if word != "lane" && slices.Contains(laneWords, word) && (next == "to" || next == "into") {
			break // "from the inner to the outer lane"
		}
	}
	line := p.starts("line", end)
	for _, z := range fitting {
		if z.Line == line && (line || z.IsLane()) {
			names = append(names, z.Name)
		}
	}
	return names, end + 1
}

type spelledZone struct {
	Zone
	words, unnumbered []english.Token
}

func spellZone(z Zone) spelledZone {
	words := english.Spell(z.Name)
	isNumber := func(w english.Token) bool { return strings.Trim(w.Text, "0123456789") == "" }
	return spelledZone{z, words, slices.DeleteFunc(slices.Clone(words), isNumber)}
}

func (z spelledZone) has(word string) bool {
	return slices.ContainsFunc(z.words, func(w english.Token) bool {
		return strings.TrimSuffix(w.Text, "bound") == word
	})
}

// laneWords tell the lanes of one carriageway apart.
var laneWords = strings.Fields("lane inner outer nearside offside")

// IsLane reports whether the zone's name says that it is a lane.
func (z Zone) IsLane() bool {
	return !z.Line && slices.ContainsFunc(english.Spell(z.Name), func(w english.Token) bool {
		return slices.Contains(laneWords, strings.TrimRight(w.Text, "0123456789"))
	})
}

// Carriageway is the part of a lane's name that it shares with the lanes beside it.
func (z Zone) Carriageway() (name string) {
	for _, w := range english.Spell(z.Name) {
		word := strings.TrimRight(w.Text, "0123456789")
		if len(word) > 1 && !slices.Contains(laneWords, word) &&
			!slices.Contains([]string{"left", "right", "middle", "centre", "center", "fast", "slow"}, word) {
			name += word + " "
		}
	}
	return name
}

// boundFor gives the lanes that a word such as "eastbound" names.
func (p *parser) boundFor(at int) []string {
	if !strings.HasSuffix(p.token(at).Text, "bound") {
		return nil
	}
	return p.lanesGoing(p.token(at).Text)
}

// lanesGoing also takes a bare point of the compass.
func (p *parser) lanesGoing(word string) (names []string) {
	way, ok := strings.CutSuffix(word, "bound")
	ok = ok || slices.Contains([]string{"north", "east", "south", "west"}, way)
	for _, z := range p.zones {
		if ok && z.has(way) && (z.IsLane() || len(z.words) == 1 && z.words[0].Text == way+"bound") {
			names = append(names, z.Name)
		}
	}
	return names
}
