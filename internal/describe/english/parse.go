package english

import (
	"cmp"
	"slices"

	"equivocal/fault"
)

// Limits on a description.
const (
	MaxLength = 1000 // characters
	MaxNodes  = 16
	MaxCount  = 100
)

// parser reads terms from left to right, and attaches each fact to the nodes in focus.
type parser struct {
	text  string
	terms []term
	at    int
	graph Graph
	step  int

	subjects  []int  // of the clause
	earlier   []int  // the subjects of the clause before
	focus     []int  // the subjects, or a landmark while a phrase describes it
	landmark  []int  // the object that has just been read
	owner     []int  // the subjects, while focus is on what they have: "with a van behind"
	fronted   []Fact // said before their subject: "on the left are cars"
	described bool   // the subjects have been given a verb or place, so "and" starts a new clause
	joiner    string // the conjunction since the last fact or noun phrase
	copular   bool   // "is" has just been read
	not       bool
	closely   bool   // was said of the verb whose object comes next
	gap       []int  // the object that a relative clause leaves out: "the van that we follow"
	tie       string // the conjunction that began the clause
	thing     string // the garment that "is white" would describe
	leading   bool   // the sentence began with "after", so its comma means "then"
	opening   int    // the step at which the sentence began
}

// Parse reads a description of one or more sentences. Words that it cannot place are listed in the
// graph and are no error, so the graph may have no nodes.
func (v *Vocabulary) Parse(text string) (*Graph, error) {
	if err := checkLength(text); err != nil {
		return nil, err
	}
	p := &parser{text: text, terms: v.read(text)}
	for p.at < len(p.terms) && len(p.graph.Nodes) <= MaxNodes {
		if !p.connective() && !p.measurement() && !p.mention() && !p.predicate() {
			p.skip()
		}
	}
	p.endSentence()
	if len(p.graph.Nodes) > MaxNodes {
		return nil, fault.New(fault.OverLimit, "the description mentions more than %d objects or groups", MaxNodes).
			WithHint("describe one scene at a time")
	}
	for i := range p.graph.Nodes {
		node := &p.graph.Nodes[i]
		if node.Count > MaxCount {
			return nil, fault.New(fault.OverLimit, "%q counts more than %d objects", node.Phrase, MaxCount).
				WithHint("use a plural with no number")
		}
		finish(node)
	}
	return &p.graph, nil
}

// finish puts a node's facts in order, and lets "those walking" be people.
func finish(node *Node) {
	slices.SortStableFunc(node.Facts, func(a, b Fact) int { return cmp.Compare(a.Step, b.Step) })
	for _, fact := range node.Facts {
		worn := fact.Kind == Attribute && (isGarment(fact.Name) || fact.Name == "has" && isGarment(fact.Value))
		if (worn || fact.Name == "walk") && slices.Equal(node.Nouns, []string{Anything}) {
			node.Nouns = []string{"person"}
		}
	}
}

func isGarment(sense string) bool {
	_, ok := known(split(sense), garment)
	return ok
}

func (p *parser) term(at int) term {
	if at < 0 || at >= len(p.terms) {
		return term{}
	}
	return p.terms[at]
}

// words returns the text of the terms from one index up to another.
func (p *parser) words(from, to int) string { return p.text[p.terms[from].from:p.terms[to-1].to] }

// skip passes a word that no rule wanted, and reports it if it could have mattered.
func (p *parser) skip() {
	t := p.term(p.at)
	place, _ := p.nounPhraseAt(p.at+1, false)
	if !t.is(filler, link, locative, article, have, relative, pronoun) || t.first == "from" && place.head == scenery {
		p.report(p.words(p.at, p.at+1))
		p.not = false // it belonged to that word
	}
	p.at++
}

func (p *parser) report(words ...string) {
	for _, w := range words {
		if !slices.Contains(p.graph.Unknown, w) {
			p.graph.Unknown = append(p.graph.Unknown, w)
		}
	}
}

// connective reads the words that give a sentence its shape.
func (p *parser) connective() bool {
	t := p.term(p.at)
	switch {
	case t.is(existential):
		p.endClause()
	case t.is(copula):
		p.copular = true
		if !p.term(p.at - 1).is(relative) {
			p.refocus()
		}
	case t.is(relative) && len(p.subjects) > 0:
		if p.landmark != nil {
			p.focus = p.landmark
		}
	case t.sense(negation) == "not" && len(p.subjects) > 0 && t.first != "non":
		p.not = true
	case t.is(conjunction):
		return p.conjunction(t.sense(conjunction))
	default:
		return false
	}
	p.at++
	return true
}

func (p *parser) conjunction(sense string) bool {
	if sense == "before" || sense == "after" {
		// With a bare noun phrase these are places: "turns after a bus".
		if phrase, ok := p.nounPhraseAt(p.at+1, false); ok && len(p.subjects) > 0 && !p.verbAt(phrase.end) {
			p.relate(map[string]string{"before": "ahead", "after": "behind"}[sense], true)
			return true
		}
	}
	p.at++
	p.refocus()
	p.copular, p.closely, p.thing, p.gap = false, false, "", nil
	switch {
	case sense == "stop":
		p.endSentence()
		return true
	case sense == "except":
		p.not, p.copular = true, true
	case sense == "after" && len(p.subjects) > 0:
		p.postpone()
	case sense == "after":
		p.leading = true
	case sense == "then" || sense == "before" || sense == "comma" && p.leading:
		p.leading = false
		p.step++
		sense = "then"
	}
	if p.joiner == "" || sense != "and" && sense != "comma" {
		p.joiner = sense
	}
	if p.frontedPlace() {
		p.endClause()
	}
	return true
}

// verbAt reports whether a clause's verb stands at a term.
func (p *parser) verbAt(at int) bool {
	r, ok := p.term(at).as(copula, verb, passage, transitive)
	return ok && r.form != ingForm
}

// finiteAt is verbAt without the past participles, which look the same: "with cars parked".
func (p *parser) finiteAt(at int) bool {
	r, _ := p.term(at).as(copula, verb, passage, transitive)
	return p.verbAt(at) && r.form != edForm && !p.term(at).is(preposition)
}

// frontedPlace reports whether a place opens a new clause here: "and on the left a van is parked".
func (p *parser) frontedPlace() bool {
	at := p.at
	if !p.term(at).is(side, relation) || p.term(at+1).is(noun) {
		return false
	}
	for at++; p.term(at).is(copula, existential, ego) || p.term(at).sense(conjunction) == "comma" || p.term(at).is(link) && p.term(at+1).is(ego); {
		at++
	}
	phrase, ok := p.nounPhraseAt(at, false)
	return ok && phrase.head == noun
}

// postpone moves what the sentence has said so far behind what follows: "turns after stopping".
func (p *parser) postpone() {
	for i := range p.graph.Nodes {
		for j := range p.graph.Nodes[i].Facts {
			if fact := &p.graph.Nodes[i].Facts[j]; fact.Step >= p.opening && fact.Kind != Attribute {
				fact.Step++
			}
		}
	}
}

func (p *parser) refocus() { p.focus, p.landmark, p.owner = p.subjects, nil, nil }

func (p *parser) endClause() {
	if len(p.subjects) > 0 {
		p.earlier = p.subjects
	}
	p.subjects, p.described, p.copular, p.not = nil, false, false, false
	p.refocus()
}

// endSentence gives facts that found no subject to the one before, or to any object: "turning left".
func (p *parser) endSentence() {
	if len(p.fronted) > 0 {
		if p.subjects = p.earlier; p.subjects == nil {
			p.subjects = []int{p.addNode(Node{Phrase: p.fronted[0].Words, Nouns: []string{Anything}, Count: 1, Open: true})}
		}
		p.claimFronted()
	}
	p.endClause()
	p.joiner, p.opening, p.leading = "", p.step, false
}

func (p *parser) addNode(node Node) int {
	p.graph.Nodes = append(p.graph.Nodes, node)
	return len(p.graph.Nodes) - 1
}

func (p *parser) claimFronted() {
	fronted := p.fronted
	p.fronted = nil
	for _, fact := range fronted {
		p.give(p.subjects, fact, false)
	}
}

// state attaches a fact, made of the terms from one index to the current one, to the nodes in focus.
func (p *parser) state(fact Fact, from int) {
	fact.Not, fact.Step = fact.Not != p.not, p.step
	if fact.Words == "" {
		fact.Words = p.words(from, p.at)
	}
	if len(p.focus) == 0 {
		p.fronted = join(p.fronted, fact, p.joiner == "or")
	} else {
		p.give(p.focus, fact, p.joiner == "or" && !fact.Not)
		p.described, p.joiner = true, ""
	}
	p.copular = false
	p.not = p.not && p.term(p.at).sense(conjunction) == "or" // "not moving or turning" denies both
}

// give attaches a fact to nodes. What the camera does to an object is said of that object.
func (p *parser) give(nodes []int, fact Fact, or bool) {
	for _, n := range nodes {
		given := fact
		switch {
		case n == Camera && fact.Links() && fact.Kind == Relation:
			n, given.Target, given.Inverse = fact.Target, Camera, !fact.Inverse
			p.graph.Nodes[n].Landmark = false
			given.Not = given.Not != p.graph.Nodes[n].Absent
		case n == Camera:
			n = p.egoNode()
		}
		if !given.Links() || given.Target != n {
			p.graph.Nodes[n].Facts = join(p.graph.Nodes[n].Facts, given, or)
		}
	}
}

func (p *parser) egoNode() int {
	if n := slices.IndexFunc(p.graph.Nodes, func(n Node) bool { return slices.Contains(n.Nouns, Ego) }); n >= 0 {
		return n
	}
	return p.addNode(Node{Phrase: Ego, Nouns: []string{Ego}, Count: 1})
}
