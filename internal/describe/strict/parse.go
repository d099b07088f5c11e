package strict

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// parser reads clauses from left to right.
type parser struct {
	*Names
	text        string
	tokens      []english.Token
	zones       []spelledZone
	saved       []savedPhrase
	values      []Quality // those that the sentence has
	nounPhrases map[int]*nounPhrase
	phrases     map[phraseKey]match
	amounts     map[int]match
	places      map[int]match
	measures    map[int][]match
	modifying   bool // a phrase is being read before a noun, where it has no objects
	bareVerb    bool // a question's "does" has taken the ending of the subject's verb

	at       int
	event    Event
	stage    *Stage
	waiting  *Stage // that of "waits to turn", while the parser is in the turn's
	lastZone []string
	leading  string  // what the comma means in a sentence that began with "after" or "before"
	tallied  *Ref    // the objects of "the number of cars", until it has been given
	fronted  *Ref    // the subject that the first clause only implies
	led      bool    // the comma has been read after which it is named
	list     []Ref   // the subjects that "and" joined, unless they were said to be there at once
	always   *Unread // the word, in case it does not suit the rest
	sequels  []sequel
	listed   int // the stages that only "and" or a comma began
	clause
	earlier []Ref // the subjects of the clause before

	// What waits for the next phrase.
	joiner   string
	denial   Denial
	copular  bool
	relative bool
	gap      []Bound

	leadingOrder string // the Stage.Order that the comma will give

	aspect     Aspect
	aspectFrom int // its first token
}

// clause is what is known of the clause being read.
type clause struct {
	subjects []Ref
	implied  bool       // no noun has named them yet: "hard braking"
	verb     *Statement // the last that it has said of them
	landmark *Ref       // the object that has just been read
	focus    *Ref       // that object, while phrases describe it
	partner  *Ref       // the subjects' last object
	rival    *Ref       // that of the clause before, which "it" may stand for as well as that clause's subject
	with     *Statement // the nearness that "with a van" means, unless more is said of the two
}

type savedPhrase struct {
	*Phrase
	words []english.Token
}

// Parse reads a sentence. An error of type *Unread says where it could go no further, and comes with what was
// read until there.
func (n *Names) Parse(text string) (*Event, error) {
	tokens, err := n.Tokens(text)
	if err != nil {
		return nil, err
	}
	p := &parser{Names: n, text: text, stage: &Stage{}}
	p.event.Stages = []*Stage{p.stage}
	p.startOn(tokens)
	p.spellNames()
	if statement := p.asStatement(); statement != nil {
		tokens = statement
		p.startOn(tokens)
	}
	for p.at = p.past("opening", 0); p.at < len(tokens); {
		if p.aspect != Whole && !p.predicate() && !p.take("be") {
			return &p.event, p.unread(p.aspectFrom)
		}
		if p.aspect == Whole && p.at < len(tokens) && !p.next() {
			return &p.event, p.unread(p.at)
		}
	}
	if p.event.Groups == nil || p.waits() || p.tallied != nil || p.hasIdleStage() || p.leading == "after" ||
		p.joiner != "" && p.joiner != "stop" {
		return &p.event, p.unread(len(tokens) - 1)
	}
	p.mergeList()
	p.namePassed()
	p.collect()
	p.placeSequels()
	p.passLines()
	p.faceOncoming()
	p.avoidAllTheWay()
	p.finishCrossings()
	if s := p.event.strayMention(); s != nil {
		return &p.event, &Unread{From: p.token(s.from).From, To: p.token(s.from).From + len(s.Words)}
	}
	if p.always != nil && !p.holdAlways() {
		return &p.event, p.always
	}
	return &p.event, nil
}

func (p *parser) startOn(tokens []english.Token) {
	p.tokens, p.nounPhrases, p.phrases = tokens, map[int]*nounPhrase{}, map[phraseKey]match{}
	p.amounts, p.places, p.measures = map[int]match{}, map[int]match{}, map[int][]match{}
}

// next reads whatever comes next.
func (p *parser) next() bool {
	return p.bodyLength() || p.timing() || p.conjunction() || p.subject() || p.predicate() || p.possession() ||
		p.auxiliary()
}

// bodyLength reads "assuming a body length of 8 cm" at the end.
func (p *parser) bodyLength() bool {
	at := p.past("assuming", p.at)
	if at == p.at {
		return false
	}
	length, end := p.amountAt(at)
	if unit := length.Dimension(); unit != query.Metres && unit != query.Pixels || length.Number <= 0 ||
		p.past("stop", end) < len(p.tokens) {
		return false
	}
	p.event.Length, p.at = length, end
	return true
}

func (p *parser) spellNames() {
	for _, z := range p.Zones {
		p.zones = append(p.zones, spellZone(z))
	}
	for _, value := range p.Values {
		if slices.ContainsFunc(p.tokens, func(t english.Token) bool { return strings.EqualFold(t.Text, value.Value) }) {
			p.values = append(p.values, value)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(p.Saved)) {
		words := english.Spell(name)
		if len(words) > 1 && (words[0].Text == "a" || words[0].Text == "an") {
			words = words[1:]
		}
		if len(words) == 0 || !slices.ContainsFunc(p.tokens, words[0].Resembles) {
			continue
		}
		q, err := query.Parse(p.Saved[name])
		if err != nil {
			continue
		}
		phrase := &Phrase{
			Name: name, Wordings: []string{p.Saved[name]}, Saved: true, Event: true, binary: len(q.Variables()) > 1,
		}
		p.saved = append(p.saved, savedPhrase{phrase, words})
	}
}

// hasIdleStage reports whether one of several stages only names an object, as in "turns after a bus".
func (p *parser) hasIdleStage() bool {
	return len(p.event.Stages) > 1 && slices.ContainsFunc(p.event.Stages, func(s *Stage) bool {
		return len(s.Statements) == 0 && (len(s.Groups) == 0 || p.event.Groups[s.Groups[0]].Most == query.Unbounded)
	})
}

// waits reports whether words have been read that need a phrase after them.
func (p *parser) waits() bool { return p.denial != Affirmed || p.copular || p.relative }

func (p *parser) token(at int) english.Token {
	if at < 0 || at >= len(p.tokens) {
		return english.Token{}
	}
	return p.tokens[at]
}

func (p *parser) from(at int) []english.Token { return p.tokens[min(at, len(p.tokens)):] }

func (p *parser) words(from, to int) string { return p.text[p.tokens[from].From:p.tokens[to-1].To] }

// take passes over a class of words, if one comes next.
func (p *parser) take(class string) bool {
	from := p.at
	p.at = p.past(class, from)
	return p.at > from
}

// conjunction reads the words that join phrases and clauses.
func (p *parser) conjunction() bool {
	joiner, end := "", p.at
	for _, class := range strings.Fields("then after until while or and stop") {
		if past := p.past(class, p.at); past > end {
			joiner, end = class, past
		}
	}
	if p.token(p.at).Text == "to" && p.verb != nil && p.verb.Name == "wait" &&
		(p.token(p.at-1).Is("wait") || p.stage.Lasts != nil && p.StartsVerb(p.from(p.at+1))) &&
		p.phraseAt(p.at+1).phrase != nil { // "waits to turn"
		joiner, end = "then", p.at+1
	}
	if p.token(p.at).Text == "," && p.landmark != nil && p.starts("relative", p.at+1) {
		p.at++
		return true
	}
	if joiner == "then" && p.relative && p.focus != nil && p.denial == Affirmed { // "a bus, which then stops"
		p.earlier, p.clause = p.subjects, clause{subjects: []Ref{*p.focus}, partner: &p.subjects[0]}
		p.relative = false
	}
	if p.token(p.at).Text == "as" && p.token(p.at+2).Text == "as" || p.starts("too", p.at) { // "as slow as", "as well"
		return false
	}
	if joiner == "" || p.waits() || p.excepts() || p.subjects != nil && p.phraseAt(p.at).at > end {
		return false
	}
	if p.joiner == "and" && p.stage.over && p.starts("before", p.at) {
		return false // in "turns after A and before B" it is the turn that comes before B
	}
	comma, order := p.token(p.at).Text == ",", ""
	if p.past("order", p.at) == end {
		order = strings.TrimPrefix(p.words(p.at, end), "and ")
	}
	if p.event.Groups == nil {
		p.leadingOrder = order
	}
	switch {
	case p.event.Groups == nil && joiner == "after":
		p.leading, p.at, p.stage.over = "then", end, true
		return true
	case p.event.Groups == nil && p.past("before", p.at) == end:
		p.leading, p.at = "after", end
		return true
	case p.event.Groups == nil && joiner == "while":
		p.at = end
		return true
	case p.event.Groups == nil:
		return false
	case comma && p.leading != "":
		if p.leading == "after" { // the rest comes before all that was said
			p.stage = p.event.Stages[0]
		}
		joiner, order, p.leading = p.leading, p.leadingOrder, ""
		p.resumeFronted()
	case comma && p.namesFronted():
		p.resumeFronted()
	}
	if joiner == "then" || joiner == "after" || joiner == "until" {
		if p.joiner == "then" && joiner == "then" { // "then, later,"
			p.at, p.stage.Order = end, cmp.Or(order, p.stage.Order)
			return true
		}
		if len(p.stage.Statements)+len(p.stage.Groups) == 0 || joiner == "until" && !p.endDenials() {
			return false
		}
		if len(p.subjects) == 1 && p.earlier != nil && (p.stage.While != "" || joiner == "then") &&
			p.event.Groups[p.subjects[0].Group].Most == 0 {
			p.clause = clause{subjects: p.earlier, verb: p.verb} // "crosses while no car is near and then stops"
		}
		before := p.stage
		if p.newStage(joiner); p.token(p.at).Text == "to" {
			p.waiting = before
		}
		if joiner == "after" {
			before.Order = order
		} else {
			p.stage.Order = order
		}
	} else if p.waiting != nil && joiner == "while" {
		p.stage, p.waiting = p.waiting, nil
	}
	if joiner == "while" && p.stage.While == "" {
		p.stage.While = p.words(p.at, len(p.tokens))
	}
	if p.joiner == "" || p.joiner == "stop" || joiner != "and" {
		p.joiner = joiner
	}
	if joiner != "and" || !p.describesOn(end) {
		p.focus = nil
	}
	p.at, p.landmark = end, nil
	return true
}

// namesFronted reports whether a comma is that of "while crossing the road, a pedestrian stops".
func (p *parser) namesFronted() bool {
	said, next := p.event.Stages[0].Statements, p.nounPhraseAt(p.at+1)
	return !p.led && len(said) > 0 && said[0].Progressive && next != nil && p.phraseAt(p.at+1).at <= next.end
}

// resumeFronted turns back, from any clause such as "while a car waits", to the subject that the sentence's opening
// left for the main clause to name.
func (p *parser) resumeFronted() {
	if p.led = p.fronted != nil && p.event.Groups[p.fronted.Group].Words == ""; p.led && !p.implied {
		p.earlier, p.clause = nil, clause{subjects: []Ref{*p.fronted}, implied: true, verb: p.verb}
	}
}

// endDenials keeps "does not move" from reaching past "until". It reports false for "does not brake until", which
// also says that it then does.
func (p *parser) endDenials() bool {
	for _, s := range p.stage.Statements {
		if s.Denial == Without && !s.Event {
			s.Denial = Not
		} else if s.Denial >= Without {
			return false
		}
	}
	return true
}

// describesOn reports whether a participle after "and" says more of the object, as in "passes a bus that is stopped
// and blocking the road". It does unless it would match the subject's own verb.
func (p *parser) describesOn(at int) bool {
	return p.token(at).Participle() &&
		(p.verb == nil || p.verb.Setting || !p.verb.participle)
}

// newStage starts what comes next in time or, with "after", what came before.
func (p *parser) newStage(joiner string) {
	at, next := slices.Index(p.event.Stages, p.stage), &Stage{}
	switch joiner {
	case "after":
		p.stage.Gap, p.gap, next.over = p.gap, nil, true
	case "until":
		next.Gap = []Bound{{"<=", query.Of(1, query.Seconds)}}
		at++
	default:
		next.Gap, p.gap = p.gap, nil
		at++
	}
	p.event.Stages, p.stage, p.waiting = slices.Insert(p.event.Stages, at, next), next, nil
}

// auxiliary reads the words that lead up to a phrase.
func (p *parser) auxiliary() bool {
	switch denied := p.denial != Affirmed; {
	case p.subjects == nil && p.stage.Lasts != nil && p.take("in-which"): // "10 s with no cars"
	case (p.joiner == "after" || p.joiner == "then") && p.phraseAt(p.at+1).phrase != nil && p.take("a"):
	case p.subjects == nil || p.joiner == "stop":
		return p.take("there-is") || p.namesAction(p.at+1) && p.take("a")
	case p.joiner != "" && p.take("there-is"):
	case !denied && p.take("never"):
		p.denial = Never
		p.refocus()
	case !denied && p.always == nil && p.starts("always", p.at):
		end := p.past("always", p.at)
		p.always, p.at = &Unread{From: p.token(p.at).From, To: p.token(end - 1).To}, end
	case !denied && p.take("fail"):
		p.denial = Without
		p.refocus()
	case !denied && p.take("not"):
		p.denial = Not
		before := strings.ToLower(p.text[p.token(p.at-2).From:]) // as typed, since "doesn't" is split as "is not"
		if slices.ContainsFunc([]string{"do", "did", "has", "have"}, func(verb string) bool {
			return strings.HasPrefix(before, verb)
		}) {
			p.denial = Without
		}
	case !denied && p.excepts():
		p.denial, p.at = Not, p.at+1
	case p.takeAspect():
	case !denied && p.take("without"):
		p.denial = Without
	case p.take("relative"):
		p.relative, p.focus = true, p.landmark
	case p.take("be"):
		if p.copular = true; p.token(p.at).Text == "still" && (p.token(p.at+1).Participle() || p.outlasts()) {
			p.at++ // "is still moving"
		}
		p.refocus()
	case p.starts("perfect", p.at) && (p.token(p.at+1).Past() || p.token(p.at+1).Text == "left") &&
		!p.hasUntil(): // which would wait for its end
		p.at++
		p.refocus()
	case (p.stage != p.event.Stages[0] || p.verb != nil && p.verb.Name == "start" || p.starts("after", p.at+1)) &&
		p.take("again"):
	case !denied && p.take("anyway"), p.earlier != nil && p.verb != nil && p.takeLast("too"):
	case p.earlier != nil && p.joiner == "" && !denied && p.take("also"):
	case p.stage.While != "" && p.copular && !denied && p.phraseAt(p.at+1).phrase != nil &&
		p.phraseAt(p.at+1).phrase.Place && p.take("already"):
	case !denied && p.focus == nil && p.verb == nil && p.take("in-view"): // as all are that a step speaks of
		p.copular, p.relative = false, false
	case p.verb == nil && p.token(p.at).Text == "first" && p.phraseAt(p.at+1).phrase != nil && p.goesOn():
		p.at++
	case p.joiner == "" && p.verb != nil && p.verb.Prior && p.token(p.at).Text == "first": // "without stopping first"
		p.verb.First, p.at = true, p.at+1
	case p.joiner == "" && p.take("either"):
	case p.implied && p.take("bout"):
	default:
		return false
	}
	return true
}

// outlasts reports whether "still" comes as in "a car enters while another is still in the junction". Of an animal
// it could mean "motionless".
func (p *parser) outlasts() bool {
	return p.earlier != nil && p.starts("in", p.at+1) && !slices.ContainsFunc(p.event.Groups[p.subjects[0].Group].Nouns,
		func(noun string) bool { return !english.IsA(noun, "vehicle") && !english.IsA(noun, "person") })
}

func (p *parser) namesAction(at int) bool {
	phrase := p.phraseAt(at).phrase
	return phrase != nil && (!phrase.Place || phrase.Name == "distance")
}

// takeLast is take for words that end the sentence.
func (p *parser) takeLast(class string) bool {
	return p.past("stop", p.past(class, p.at)) == len(p.tokens) && p.take(class)
}

// goesOn reports whether a "then" is still to come.
func (p *parser) goesOn() bool {
	return slices.ContainsFunc(p.from(p.at), func(t english.Token) bool { return t.Text == "then" || t.Text == "later" })
}

func (p *parser) hasUntil() bool {
	return slices.ContainsFunc(p.tokens[:p.at], func(t english.Token) bool { return t.Text == "until" || t.Text == "till" })
}

// refocus turns back to the subject, unless "that" has just pointed at another.
func (p *parser) refocus() {
	if !p.relative {
		p.focus, p.landmark = nil, nil
	}
}
