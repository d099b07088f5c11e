package english

import (
	"cmp"
	"slices"
)

// mention reads a noun phrase that is not the object of a verb or preposition.
func (p *parser) mention() bool {
	expected := len(p.subjects) == 0 || p.joiner != "" && !p.term(p.at).is(passage) && !p.actsOnNext()
	phrase, ok := p.nounPhraseAt(p.at, expected)
	if !ok || len(p.subjects) > 0 && p.joiner == "" && p.term(p.at).is(verb) {
		return false // in "a man biking", the second noun is a verb
	}
	from := p.at
	if p.term(from-1).is(relative) || phrase.sense == "we" && p.joiner == "" {
		p.gap = p.focus
	}
	p.take(phrase)
	switch phrase.head {
	case garment, fitting:
		p.possess(phrase, from)
	case scenery:
		p.place("in", phrase, from)
	case noun:
		if p.copular && len(p.subjects) > 0 {
			p.equate(phrase)
		} else {
			p.introduce(p.nodeFor(phrase, false))
		}
	default:
		p.resume(phrase)
	}
	return true
}

// actsOnNext reports whether a verb here continues the clause: "stops and turns a corner".
func (p *parser) actsOnNext() bool {
	r, ok := p.term(p.at).as(verb, transitive)
	return ok && (r.form == plain || r.form == sForm || r.part == transitive) && !p.term(p.at).is(noun)
}

func (p *parser) take(phrase nounPhrase) {
	p.at = phrase.end
	p.report(phrase.unknown...)
}

// nodeFor adds a phrase's node, unless it names one already met: "a van ... the van".
func (p *parser) nodeFor(phrase nounPhrase, landmark bool) int {
	for n, node := range p.graph.Nodes {
		again := phrase.definite && node.Nouns != nil && slices.Equal(node.Nouns, phrase.Nouns) &&
			(node.Open || node.Count > 1) == (phrase.Open || phrase.Count > 1) && !slices.Contains(p.subjects, n) &&
			!slices.ContainsFunc(phrase.Facts, func(f Fact) bool { return len(join(slices.Clone(node.Facts), f, false)) > len(node.Facts) })
		if again {
			p.graph.Nodes[n].Landmark = node.Landmark && landmark
			return n
		}
	}
	phrase.Landmark = landmark
	for i := range phrase.Facts {
		phrase.Facts[i].Step = p.step
	}
	return p.addNode(phrase.Node)
}

// introduce makes a node a subject: one more of this clause, or the first of a new one.
func (p *parser) introduce(node int) {
	listed := !p.described && (p.joiner == "and" || p.joiner == "comma" || p.joiner == "or")
	if !listed {
		p.endClause()
		p.tie = p.joiner
	}
	p.subjects = append(slices.Clone(p.subjects), node)
	p.time(node)
	p.refocus()
	p.claimFronted()
	p.joiner, p.copular = "", false
}

// time ties a new subject to the clause before it, across "while", "then" or "after".
func (p *parser) time(node int) {
	if len(p.earlier) == 0 || node == Camera || p.earlier[0] == Camera {
		return
	}
	fact := Fact{Kind: Timing, Name: "after", Target: p.earlier[0], Step: p.step, Words: p.tie}
	switch p.tie {
	case "while":
		fact.Name = "while"
	case "after":
		node, fact.Target = fact.Target, node
	case "then":
	default:
		return
	}
	p.give([]int{node}, fact, false)
}

// resume reads a pronoun as a subject.
func (p *parser) resume(phrase nounPhrase) {
	switch {
	case phrase.head == ego:
		p.introduce(Camera)
	case phrase.sense == "each other":
		p.state(Fact{Kind: Relation, Name: "near", Target: p.peer()}, p.at-1)
	case len(p.subjects) > 0:
		p.refocus()
	case len(p.earlier) > 0:
		p.subjects = p.earlier
		p.refocus()
		p.claimFronted()
	default:
		p.introduce(p.addNode(Node{Phrase: p.words(p.at-1, p.at), Nouns: []string{Anything}, Count: 1, Open: phrase.sense == "they"}))
	}
}

// peer returns the node that "each other" points to: the other subject, or another of the same group.
func (p *parser) peer() int {
	if len(p.subjects) == 0 || p.subjects[0] == Camera {
		return Camera
	}
	if len(p.subjects) > 1 {
		return p.subjects[len(p.subjects)-1]
	}
	group := p.graph.Nodes[p.subjects[0]]
	return p.addNode(Node{Phrase: group.Phrase, Nouns: group.Nouns, Count: 1, Landmark: true})
}

// equate reads what follows "is": "those on the right are men", "vehicles that are not trucks".
func (p *parser) equate(phrase nounPhrase) {
	if p.not && len(phrase.Facts) == 1 { // "cars except the parked ones"
		p.state(phrase.Facts[0], p.at)
		return
	}
	if p.not {
		for _, name := range phrase.Nouns {
			p.not = true
			p.state(Fact{Kind: Class, Name: name, Words: phrase.Phrase}, p.at)
		}
		return
	}
	for _, n := range p.focus {
		if n == Camera || phrase.Nouns == nil {
			continue
		}
		node := &p.graph.Nodes[n]
		if len(node.Nouns) != 1 || !IsA(node.Nouns[0], phrase.Nouns[0]) {
			node.Nouns, node.Phrase = phrase.Nouns, phrase.Phrase
		}
	}
	for _, fact := range phrase.Facts {
		p.state(fact, p.at)
	}
	p.copular = false
}

// possess reads a garment or fitting as something that the subject has.
func (p *parser) possess(phrase nounPhrase, from int) {
	not := p.not != phrase.Absent
	for _, fact := range possession(phrase.sense, phrase.Facts, p.words(from, p.at)) {
		p.not = not
		p.state(fact, from)
	}
	p.thing = phrase.sense
}

// place says that the subject is in, enters, leaves, crosses or is near some scenery.
func (p *parser) place(how string, phrase nounPhrase, from int) {
	if phrase.sense != "picture" {
		p.state(Fact{Kind: Place, Name: how, Value: phrase.sense}, from)
	} else if how != "in" && how != "near" {
		p.state(action(how), from)
	}
	for _, fact := range phrase.Facts {
		if fact.Kind != Relation { // a busy street does not make the car busy, but the left sidewalk puts it on the left
			fact = Fact{Kind: Attribute, Name: phrase.sense, Value: cmp.Or(fact.Value, fact.Name), Words: fact.Words}
		}
		p.state(fact, from)
	}
}
