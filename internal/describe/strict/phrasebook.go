package strict

import (
	_ "embed"
	"regexp"
	"slices"
	"strings"
	"sync"
)

// Phrase is something that can be said of a subject. The head of phrasebook.txt explains its parts.
type Phrase struct {
	Name     string
	Wordings []string
	Denied   []string // the wordings of its opposite, where that is more than its absence
	Quality  *Quality // in place of wordings: a stored fact
	Saved    bool     // its wording is a user's query

	Event, Moment, State, Place, View bool
	Pairwise, Afoot                   bool
	none, some, many, walker, both    bool
	singular, compares                bool
	binary                            bool // it has a b
	patterns                          pattern
}

// pattern is a word, a <name>, or a choice among sequences of patterns.
type pattern struct {
	word, name string
	choices    [][]pattern
	optional   bool

	class *pattern // that the name stands for, unless it is a slot
	// A choice can start only with one of first, or with an amount if amounts is set, or anywhere if open is.
	first                  []string
	amounts, open, indexed bool
}

// gaits are each a class of words and a phrase.
var gaits = []string{"walk", "jog", "run", "sprint"}

// hasSubject reports whether the phrase itself says what it is about.
func (p *Phrase) hasSubject() bool { return p.none || p.some || p.many }

// Words lists those that the patterns use.
func Words() []string { return slices.Clone(book().words) }

// Has reports whether any of the phrase's patterns has a slot.
func (p *Phrase) Has(slot string) bool { return p.patterns.has(slot) }

func (p pattern) has(slot string) bool {
	return p.name == slot || slices.ContainsFunc(slices.Concat(p.choices...), func(p pattern) bool {
		return p.has(slot)
	})
}

type phrasebook struct {
	phrases []*Phrase
	classes map[string]*pattern
	words   []string
}

//go:embed phrasebook.txt
var phrasebookText string

// Phrases lists the built-in phrases.
func Phrases() []*Phrase { return book().phrases }

var book = sync.OnceValue(func() *phrasebook {
	b := &phrasebook{classes: map[string]*pattern{}}
	var phrase *Phrase
	var open *pattern
	for line := range strings.SplitSeq(phrasebookText, "\n") {
		mark, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case mark == "" || mark == "#":
		case mark == "|":
			open.choices = append(open.choices, b.choices(rest)...)
		case mark == "=":
			phrase.Wordings = append(phrase.Wordings, rest)
			phrase.binary = phrase.binary || namesB(rest)
		case mark == "!":
			phrase.Denied = append(phrase.Denied, rest)
		case mark[0] == '<':
			open = &pattern{choices: b.choices(rest)}
			b.classes[strings.Trim(mark, "<>:")] = open
		default:
			head, patterns, _ := strings.Cut(line, ": ")
			phrase = newPhrase(strings.Split(head, ", "))
			phrase.patterns.choices = b.choices(patterns)
			b.phrases, open = append(b.phrases, phrase), &phrase.patterns
		}
	}
	for _, class := range b.classes {
		b.index(class)
	}
	for _, phrase := range b.phrases {
		b.index(&phrase.patterns)
	}
	return b
})

// index works out how a pattern can start, which spares most of them at each word.
func (b *phrasebook) index(p *pattern) {
	if p.indexed {
		return
	}
	p.indexed, p.class = true, b.classes[p.name]
	switch {
	case p.word != "":
		p.first = []string{p.word}
	case p.class != nil:
		b.index(p.class)
		p.first, p.amounts, p.open = p.class.first, p.class.amounts, p.class.open
	case p.name == "gait":
		for _, gait := range gaits {
			b.index(b.classes[gait])
			p.first = append(p.first, b.classes[gait].first...)
		}
	case p.name != "":
		p.amounts, p.open = quantities[p.name] != nil, quantities[p.name] == nil
	}
	for _, choice := range p.choices {
		leading := true
		for i := range choice {
			item := &choice[i]
			if b.index(item); leading {
				p.first, p.amounts, p.open = append(p.first, item.first...), p.amounts || item.amounts, p.open ||
					item.open
			}
			leading = leading && item.optional
		}
		p.open = p.open || leading
	}
}

var variableB = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`[( ]b[,)]`) })

func namesB(wording string) bool { return variableB().MatchString(wording) }

func newPhrase(head []string) *Phrase {
	has := func(flag string) bool { return slices.Contains(head[1:], flag) }
	return &Phrase{
		Name: head[0], Event: has("event") || has("moment"), Moment: has("moment"), State: has("state"),
		Place: has("place"), View: has("view"), none: has("none"), many: has("many"), walker: has("walker"),
		both: has("both"), some: has("some"), Pairwise: has("pairwise"), Afoot: has("afoot"),
		singular: has("singular"), compares: has("compares"),
	}
}

func (b *phrasebook) named(name string) *Phrase {
	return b.phrases[slices.IndexFunc(b.phrases, func(p *Phrase) bool { return p.Name == name })]
}

// choices reads sequences that are separated by ", ".
func (b *phrasebook) choices(text string) (choices [][]pattern) {
	for _, choice := range splitOutside(text, ", ") {
		var sequence []pattern
		for _, item := range splitOutside(choice, " ") {
			sequence = append(sequence, b.item(item))
		}
		choices = append(choices, sequence)
	}
	return choices
}

func (b *phrasebook) item(text string) (p pattern) {
	if len(text) > 1 {
		text, p.optional = strings.CutSuffix(text, "?")
	}
	switch either := splitOutside(text, "|"); {
	case len(either) > 1:
		for _, one := range either {
			p.choices = append(p.choices, []pattern{b.item(one)})
		}
	case text[0] == '(':
		p.choices = b.choices(text[1 : len(text)-1])
	case text[0] == '<' && len(text) > 1:
		p.name = text[1 : len(text)-1]
	case text == "comma":
		p.word = ","
	default:
		p.word, b.words = text, append(b.words, text)
	}
	return p
}

// splitOutside splits at the separators that are not in parentheses.
func splitOutside(text, separator string) (parts []string) {
	depth, from := 0, 0
	for i := range len(text) {
		switch {
		case text[i] == '(':
			depth++
		case text[i] == ')':
			depth--
		case depth == 0 && strings.HasPrefix(text[i:], separator):
			parts, from = append(parts, text[from:i]), i+len(separator)
		}
	}
	return append(parts, text[from:])
}
