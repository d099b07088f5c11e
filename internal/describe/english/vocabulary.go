package english

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
)

// Vocabulary is the lexicon with a dataset's own names added. The zero value has none.
// Built-in words keep their sense, so a class "Automobile" is read as the noun "car".
type Vocabulary struct {
	names    phrases
	synonyms phrases // a user's words; each sense is the wording that replaces it
}

var wordBoundary = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(\p{Ll})(\p{Lu})`)
})

// spell gives the words of a name such as "Person_sitting" or "trafficCone".
func spell(name string) []word {
	return slices.DeleteFunc(split(wordBoundary().ReplaceAllString(name, "$1 $2")), func(w word) bool {
		return strings.ContainsAny(w.text, ",!?;/&") || w.text == "."
	})
}

func enter(into *phrases, words []word, meaning reading) {
	if len(words) == 0 {
		return
	}
	for _, w := range words {
		into = into.child(w.text)
	}
	into.add(nil, meaning)
}

// known returns the sense of words that are one built-in phrase of one of the parts.
func known(words []word, parts ...part) (string, bool) {
	readings, length := builtIn().longest(words)
	r, ok := term{readings: readings}.as(parts...)
	return r.sense, ok && length == len(words)
}

// add enters a name, unless it is built in, and returns the sense that sentences will give it.
func (v *Vocabulary) add(name string, as part, sense string, builtInAs ...part) string {
	words := spell(name)
	if sense, ok := known(words, builtInAs...); ok {
		return sense
	}
	enter(&v.names, words, reading{part: as, sense: sense})
	enter(&v.names, split(name), reading{part: as, sense: sense})
	return sense
}

// AddClass returns the noun for a class, the noun that it is a kind of, and what else
// its name says: "Person_sitting" is a person, whose pose is sitting.
func (v *Vocabulary) AddClass(class string) (own, kind string, says []Fact) {
	words := spell(class)
	if sense, ok := known(words, noun); ok {
		return sense, sense, nil
	}
	if kind, fact, ok := qualifiedNoun(words); ok { // as a name, it would match nothing in the videos of other classes
		return strings.ToLower(class), kind, []Fact{fact}
	}
	own = v.add(class, noun, strings.ToLower(class))
	kind = own
	for i := range words {
		readings, _ := builtIn().longest(words[i : i+1])
		if fact, ok := quality(term{readings: readings}, term{}); ok {
			says = append(says, fact)
		} else if r, ok := (term{readings: readings}).as(noun); ok {
			kind = r.sense
		}
	}
	return own, kind, says
}

// qualifiedNoun reads a built-in noun after a colour or a participle: "red car", "parked car".
func qualifiedNoun(words []word) (kind string, fact Fact, ok bool) {
	if len(words) < 2 {
		return "", fact, false
	}
	kind, isNoun := known(words[1:], noun)
	if sense, ok := known(words[:1], colour); ok {
		return kind, Fact{Kind: Attribute, Name: "color", Value: sense}, isNoun
	}
	readings, _ := builtIn().longest(words[:1])
	r, _ := term{readings: readings}.as(verb)
	return kind, action(r.sense), isNoun && r.form >= ingForm
}

// AddAttribute makes word a way to say that key has value. It returns the fact that sentences will
// state with that word, which for "grey" is the color gray and for "walking" the action walk.
func (v *Vocabulary) AddAttribute(word, key, value string) Fact {
	words := spell(word)
	if sense, ok := known(words, colour); ok {
		if keyWords := spell(key); len(keyWords) > 0 {
			if thing, ok := known(keyWords[:1], garment, fitting); ok { // "shirt_color"
				return Fact{Kind: Attribute, Name: thing, Value: sense}
			}
		}
		return Fact{Kind: Attribute, Name: "color", Value: sense}
	}
	if sense, ok := known(words, verb, passage); ok {
		return Fact{Kind: Action, Name: sense}
	}
	if sense, ok := known(words, garment, fitting); ok {
		return Fact{Kind: Attribute, Name: "has", Value: sense}
	}
	if sense, ok := known(words, noun); ok {
		return Fact{Kind: Class, Name: sense}
	}
	sense := key + "=" + value
	// A value such as "2", "no" or "left" must not take over the grammar's own word.
	if readings, length := builtIn().longest(words); length < len(words) || (term{readings: readings}).is(adjective) {
		if _, err := strconv.ParseFloat(word, 64); err != nil {
			sense = v.add(word, adjective, sense, adjective)
		}
	}
	key, value, _ = strings.Cut(sense, "=")
	return Fact{Kind: Attribute, Name: key, Value: value}
}

// AddZone returns the place that a zone or line's name stands for.
func (v *Vocabulary) AddZone(name string) string { return v.add(name, scenery, name, scenery) }

// AddRelationship returns the relation that a stored relationship's name stands for.
func (v *Vocabulary) AddRelationship(name string) string {
	words := spell(name)
	if sense, ok := known(words, transitive, preposition, relation); ok {
		return sense
	}
	v.add(name, transitive, name)
	if len(words) > 0 { // "holds" is also met as "holding"
		words[0].text = strings.TrimSuffix(words[0].text, "s")
		enter(&v.names, words, reading{part: transitive, sense: name})
	}
	return name
}

// AddWord makes a word or phrase stand for other words, ahead of any built-in sense.
func (v *Vocabulary) AddWord(word, meaning string) {
	enter(&v.synonyms, split(word), reading{part: verb, sense: meaning})
}

// term is a phrase of the text with its readings, of which an unknown word has none.
type term struct {
	readings []reading
	first    string // its first word
	from, to int
}

// as returns the term's reading as the first of the parts that it can be.
func (t term) as(parts ...part) (reading, bool) {
	for _, p := range parts {
		for _, r := range t.readings {
			if r.part == p {
				return r, true
			}
		}
	}
	return reading{}, false
}

func (t term) is(parts ...part) bool {
	_, ok := t.as(parts...)
	return ok
}

// sense returns the term's sense as a part, or "".
func (t term) sense(p part) string {
	r, _ := t.as(p)
	return r.sense
}

func (t term) unknown() bool { return t.to > 0 && len(t.readings) == 0 }

// read cuts text into terms.
func (v *Vocabulary) read(text string) []term {
	var terms []term
	for words := split(text); len(words) > 0; {
		next, length := v.nextTerm(words)
		if own, n := v.synonyms.longest(words); n >= length {
			terms = append(terms, v.replace(own[0], words[0].from, words[n-1].to)...)
			length = n
		} else {
			terms = append(terms, next)
		}
		words = words[length:]
	}
	preferBuiltIn(terms)
	return terms
}

// preferBuiltIn keeps a class such as "orange" or "crossing" from taking the word where it tells of another noun.
func preferBuiltIn(terms []term) {
	for i, t := range terms {
		if !t.is(noun) || !t.is(colour, verb, passage) {
			continue
		}
		if _, builtInNoun := known([]word{{text: t.first}}, noun); builtInNoun {
			continue
		}
		next := i + 1
		for next < len(terms) && !terms[next].is(noun) && qualifies(terms[next]) {
			next++
		}
		after := i > 0 && terms[i-1].is(noun, copula) && !terms[i-1].is(existential)
		if after || t.is(colour) && next < len(terms) && terms[next].is(noun, garment) {
			terms[i].readings = slices.DeleteFunc(t.readings, func(r reading) bool { return r.part == noun })
		}
	}
}

func qualifies(t term) bool {
	r, _ := t.as(verb)
	return t.is(colour, shade, adjective) || r.form == edForm || t.sense(conjunction) == "or"
}

// replace reads the meaning of a user's word, inflected as the word was.
func (v *Vocabulary) replace(synonym reading, from, to int) []term {
	var terms []term
	for words := split(synonym.sense); len(words) > 0; {
		next, length := v.nextTerm(words)
		next.from, next.to = from, to
		for i, r := range next.readings {
			if r.form == plain && r.part.inflects(synonym.form) {
				next.readings[i].form = synonym.form
			}
		}
		terms, words = append(terms, next), words[length:]
	}
	return terms
}

func (v *Vocabulary) nextTerm(words []word) (term, int) {
	readings, length := builtIn().longest(words)
	if own, n := v.names.longest(words); n > length {
		readings, length = own, n
	} else if n == length {
		readings = append(own, readings...)
	}
	if first := words[0].text; length == 0 && first[0] >= '0' && first[0] <= '9' {
		readings = []reading{{part: number, sense: first}}
	}
	length = max(length, 1)
	return term{readings, words[0].text, words[0].from, words[length-1].to}, length
}
