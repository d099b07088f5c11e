package english

import (
	"slices"
	"strings"
	"unicode/utf8"

	"equivocal/fault"
)

// Token is a word, number or mark, for a grammar that reads them one at a time.
type Token struct {
	Text     string // lower case
	From, To int    // in bytes

	lemmas []lemma
	form   form
}

// Is reports whether the token is a word or one of its inflections.
func (t Token) Is(word string) bool {
	return slices.ContainsFunc(t.lemmas, func(l lemma) bool { return l.text == word })
}

// IsAny is Is for several words.
func (t Token) IsAny(words []string) bool {
	return slices.ContainsFunc(t.lemmas, func(l lemma) bool { return slices.Contains(words, l.text) })
}

// Resembles reports whether two tokens may be inflections of one word.
func (t Token) Resembles(other Token) bool {
	return t.Text == other.Text ||
		slices.ContainsFunc(t.lemmas, func(l lemma) bool { return len(l.text) > 2 && other.Is(l.text) })
}

// Past reports whether the token has the form of a past participle.
func (t Token) Past() bool { return t.form == edForm }

// Participle reports whether it has the form of either participle.
func (t Token) Participle() bool { return t.form >= ingForm }

// EndsInS reports whether it has the form of a plural or a third person.
func (t Token) EndsInS() bool { return t.form == sForm }

func tokenOf(w word) Token {
	t := Token{Text: w.text, From: w.from, To: w.to, lemmas: lemmas(w.text)}
	if !strings.HasSuffix(w.text, "ss") && !strings.HasSuffix(w.text, "eed") {
		for _, l := range t.lemmas {
			t.form = max(t.form, l.form)
		}
	}
	return t
}

// Spell gives the words of a name such as "east_inner" or "trafficCone".
func Spell(name string) (tokens []Token) {
	for _, w := range spell(name) {
		tokens = append(tokens, tokenOf(w))
	}
	return tokens
}

func checkLength(text string) error {
	if length := utf8.RuneCountInString(text); length > MaxLength {
		return fault.New(fault.OverLimit, "the description has %d characters, and the limit is %d", length, MaxLength).
			WithHint("describe one scene at a time")
	}
	return nil
}

// Tokens cuts a description into words, with the user's own replaced by what they stand for.
func (v *Vocabulary) Tokens(text string) (tokens []Token, err error) {
	if err := checkLength(text); err != nil {
		return nil, err
	}
	for words := split(text); len(words) > 0; {
		own, length := v.synonyms.longest(words)
		if length == 0 {
			tokens, words = append(tokens, tokenOf(words[0])), words[1:]
			continue
		}
		for i, w := range split(own[0].sense) {
			t := tokenOf(word{w.text, words[0].from, words[length-1].to})
			if i == 0 {
				t.form = max(t.form, own[0].form)
			}
			tokens = append(tokens, t)
		}
		words = words[length:]
	}
	return tokens, nil
}

// longestName is the most words that a name is looked for in.
const longestName = 12

func wordsOf(tokens []Token) []word {
	words := make([]word, min(len(tokens), longestName))
	for i := range words {
		words[i].text = tokens[i].Text
	}
	return words
}

// find returns the longest name or built-in phrase of some parts that the tokens start with.
func (v *Vocabulary) find(tokens []Token, parts ...part) (reading, int) {
	words := wordsOf(tokens)
	readings, length := builtIn().longest(words, parts...)
	if own, n := v.names.longest(words, parts...); n >= length {
		readings, length = own, n
	}
	r, _ := term{readings: readings}.as(parts...)
	return r, length
}

// Noun finds the noun that the tokens start with. Here and below, a length of 0 says that there is none.
func (v *Vocabulary) Noun(tokens []Token) (sense string, plural bool, length int) {
	r, length := v.find(tokens, noun)
	return r.sense, r.form == sForm, length
}

// Quality finds a colour, a shade or another value of an attribute.
func (v *Vocabulary) Quality(tokens []Token) (Fact, int) {
	r, length := v.find(tokens, colour, shade, adjective)
	fact, _ := quality(term{readings: []reading{r}}, term{})
	return fact, length
}

// Possession finds a garment or fitting, and gives what it says of its owner, with any qualities that it has.
func (v *Vocabulary) Possession(tokens []Token, qualities []Fact) ([]Fact, int) {
	r, length := v.find(tokens, garment, fitting)
	return possession(r.sense, qualities, ""), length
}

// Place finds a place, by the sense that AddZone returns.
func (v *Vocabulary) Place(tokens []Token) (sense string, length int) {
	r, length := v.find(tokens, scenery)
	// The lexicon has "car park" and its like only after a preposition, where they cannot be a noun and a verb.
	if placed, n := v.find(slices.Concat([]Token{{Text: "at"}, {Text: "the"}}, tokens), scenery); n-2 > length {
		return placed.sense, n - 2
	}
	return r.sense, length
}

// Relationship finds a stored relationship whose name is no built-in word.
func (v *Vocabulary) Relationship(tokens []Token) (sense string, length int) {
	readings, length := v.names.longest(wordsOf(tokens), transitive)
	return term{readings: readings}.sense(transitive), length
}

// StartsVerb reports whether the tokens start with a verb.
func (v *Vocabulary) StartsVerb(tokens []Token) bool {
	_, length := v.find(tokens, verb, passage, transitive)
	return length > 0
}

// IsUnit reports whether a Graph can hold amounts in one of the query language's units.
func IsUnit(name string) bool {
	_, ok := known(split(name), unit)
	return ok
}
