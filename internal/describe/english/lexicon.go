package english

import (
	_ "embed"
	"slices"
	"strings"
	"sync"

	"equivocal/fault"
)

// part is a part of speech, named as in lexicon.txt.
type part string

const (
	noun        part = "noun"
	garment     part = "garment"
	fitting     part = "fitting"
	scenery     part = "scenery"
	colour      part = "colour"
	shade       part = "shade"
	adjective   part = "adjective"
	verb        part = "verb"
	passage     part = "passage"
	transitive  part = "transitive"
	preposition part = "preposition"
	relation    part = "relation"
	side        part = "side"
	locative    part = "locative"
	link        part = "link"
	have        part = "have"
	article     part = "article"
	number      part = "number"
	bound       part = "bound"
	unit        part = "unit"
	ego         part = "ego"
	pronoun     part = "pronoun"
	copula      part = "copula"
	existential part = "existential"
	relative    part = "relative"
	conjunction part = "conjunction"
	negation    part = "negation"
	filler      part = "filler"
)

// inflects reports whether words of this part take the form.
func (p part) inflects(f form) bool {
	switch p {
	case verb, passage, transitive:
		return true
	case noun, garment, fitting, scenery:
		return f <= sForm
	default:
		return f == plain
	}
}

// reading is one meaning of a phrase.
type reading struct {
	part  part
	sense string
	form  form
}

// phrases is a trie of words.
type phrases struct {
	next     map[string]*phrases
	readings []reading
}

func (t *phrases) child(text string) *phrases {
	if t.next[text] == nil {
		if t.next == nil {
			t.next = map[string]*phrases{}
		}
		t.next[text] = &phrases{}
	}
	return t.next[text]
}

// add enters every phrase that a pattern of the lexicon stands for.
func (t *phrases) add(pattern []string, meaning reading) {
	if len(pattern) == 0 {
		if !slices.Contains(t.readings, meaning) {
			t.readings = append(t.readings, meaning)
		}
		return
	}
	choices := pattern[0]
	if len(choices) > 1 && strings.HasSuffix(choices, "?") {
		choices = choices[:len(choices)-1]
		t.add(pattern[1:], meaning)
	}
	for choice := range strings.SplitSeq(choices, "|") {
		t.child(choice).add(pattern[1:], meaning)
	}
}

// longest returns the readings of the longest phrase that words start with, and its length.
// Given any parts of speech, it looks only for those.
func (t *phrases) longest(words []word, only ...part) (readings []reading, length int) {
	type path struct {
		at   *phrases
		form form // of the first inflected word
	}
	paths := []path{{at: t}}
	for i := 0; i < len(words) && len(paths) > 0; i++ {
		var longer []path
		var found []reading
		for _, stem := range lemmas(words[i].text) {
			for _, from := range paths {
				to := path{from.at.next[stem.text], from.form}
				if to.form == plain {
					to.form = stem.form
				}
				if to.at == nil || slices.Contains(longer, to) {
					continue
				}
				longer = append(longer, to)
				for _, r := range to.at.readings {
					if r.part.inflects(to.form) && (only == nil || slices.Contains(only, r.part)) {
						found = append(found, reading{r.part, r.sense, to.form})
					}
				}
			}
		}
		if paths = longer; len(found) > 0 {
			readings, length = found, i+1
		}
	}
	return readings, length
}

//go:embed lexicon.txt
var lexiconText string

type lexicon struct {
	phrases
	broader map[string]string
}

var builtIn = sync.OnceValue(func() *lexicon {
	words := &lexicon{broader: map[string]string{}}
	var current part
	for line := range strings.SplitSeq(lexiconText, "\n") {
		if line == "" || line[0] == '#' {
			continue
		}
		if line[0] == '[' {
			current = part(strings.Trim(line, "[]"))
			continue
		}
		head, patterns, _ := strings.Cut(line, ": ")
		sense, broader, narrower := strings.Cut(head, " < ")
		if narrower {
			words.broader[sense] = broader
		}
		for pattern := range strings.SplitSeq(patterns, ", ") {
			words.add(strings.Fields(pattern), reading{part: current, sense: sense})
		}
	}
	return words
})

// Suggest returns the built-in word that an unknown one is most likely a slip for.
func Suggest(unknown string) (string, bool) {
	unknown = strings.ToLower(unknown)
	var alike []string
	for known := range builtIn().next {
		if len(unknown) > 3 && len(known) > 3 && known[0] == unknown[0] && max(len(known)-len(unknown), len(unknown)-len(known)) <= 1 {
			alike = append(alike, known)
		}
	}
	slices.Sort(alike)
	nearest, ok := fault.Nearest(unknown, alike)
	lacks := func(a, b string) int { // the letters of a that b does not have
		return len(strings.Map(func(r rune) rune {
			if strings.ContainsRune(b, r) {
				return -1
			}
			return r
		}, a))
	}
	return nearest, ok && nearest != unknown && lacks(nearest, unknown) <= 1 && lacks(unknown, nearest) <= 1
}

// Broader returns the noun that covers this one, or "" for Anything.
func Broader(noun string) string {
	if broader, ok := builtIn().broader[noun]; ok || noun == Anything {
		return broader
	}
	return Anything
}

// IsA reports whether a noun is the other one, or a kind of it.
func IsA(noun, other string) bool {
	for ; noun != ""; noun = Broader(noun) {
		if noun == other {
			return true
		}
	}
	return false
}
