package describe

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"equivocal/fault"
	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/hint"
	"equivocal/internal/query"
)

// Reading is a sentence as a query.
type Reading struct {
	Query   *query.Query
	Phrases map[string]string // the noun phrase behind each variable that has one
	Notes   []string
	// Share is the part of the sentence that the query checks: 1, unless it is the nearest that can be asked.
	Share float64

	text  string
	event *strict.Event
	// beyondRanking says that the query checks something of words that the ranking knows, but would not check.
	beyondRanking bool
}

// ReadAs is the note that tells a user how a text was understood.
func (r *Reading) ReadAs() string { return "read as the query " + r.Query.String() }

// obstacle is why some words of a sentence cannot be put in a query.
type obstacle struct {
	words, why    string
	at            int    // of the words in the sentence, in bytes, or 0 to look for them
	instead       string // words that would do in their place
	completed     string // the sentence with an amount that it lacks, which a search never assumes
	whole         bool   // a part of the words would mean something else
	verb          bool   // an unknown one, which could be taught
	unread        bool   // the grammar has no place for them
	place         bool   // they name one that has no zone
	misread       bool   // the ranking would take them for something else
	contradiction bool
}

func (o *obstacle) Error() string { return o.why }

// start is where the obstacle is in its sentence, in bytes.
func (o *obstacle) start(text string) int { return o.at + max(strings.Index(text[o.at:], o.words), 0) }

func cannot(words, why string) *obstacle { return &obstacle{words: words, why: why} }

func (r *Reader) names() *strict.Names {
	names := &strict.Names{
		Vocabulary: &r.vocabulary, Keypoints: r.catalog.KeypointNames(), Numbers: r.catalog.Numbers, Saved: r.Saved,
		Ego: r.hasEgo(), Game: r.hasSome("ball") && (r.hasSome("player") || r.hasSome("person") && !r.hasSome("vehicle")),
	}
	for _, place := range slices.Sorted(maps.Keys(r.zones)) {
		for _, z := range r.zones[place] {
			names.Zones = append(names.Zones, strict.Zone{Name: z.name, Place: place, Line: z.line})
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.catalog.Attributes)) {
		for _, value := range r.catalog.Attributes[key] {
			if r.stored[statement{english.Attribute, key, value}] != nil {
				names.Values = append(names.Values, strict.Quality{Kind: english.Attribute, Name: key, Value: value})
			}
		}
	}
	return names
}

// Exact rewrites a sentence as a query that checks all of it. Otherwise its error names the words that cannot be
// checked, and offers the nearest sentence that can.
func (r *Reader) Exact(text string) (*Reading, error) {
	reading, err := r.exact(text)
	if o, ok := errors.AsType[*obstacle](err); ok {
		return nil, r.refuse(text, o)
	}
	return reading, err
}

// exact returns, with an *obstacle, a reading that has only as much of the event as was read.
func (r *Reader) exact(text string) (*Reading, error) {
	names := r.names()
	event, err := names.Parse(text)
	if unread, ok := errors.AsType[*strict.Unread](err); ok {
		o := &obstacle{words: text[unread.From:unread.To], at: unread.From, why: "it was not understood in that place"}
		if o.unread = true; unread.Place != "" {
			o.why, o.place = "the dataset has no zone for "+unread.Place, true
		}
		needsTime := func(why, time string) {
			o.why = fmt.Sprintf("%s, so give it a time, as in %q", why, o.words+time)
			o.completed = text[:unread.To] + time + text[unread.To:]
		}
		if unread.Covered {
			needsTime("no measure is a distance travelled", " in 5 s")
		}
		if unread.Unwindowed {
			needsTime("it is taken over a window", " during 5 s")
		}
		if unread.Unknown {
			o.why, o.verb = "it was not understood", unread.Verb
			if meant, ok := english.Suggest(o.words); ok {
				o.instead = meant
			}
		}
		return &Reading{event: event}, o
	}
	if err != nil {
		return nil, err
	}
	reading := &Reading{text: text, event: event, Phrases: map[string]string{}, Notes: []string{}, Share: 1}
	reading.Query, err = r.write(reading, names)
	return reading, err
}

func (r *Reader) refuse(text string, o *obstacle) *fault.Error {
	if o.contradiction {
		return fault.New(fault.BadValue, "%q contradicts itself: %s", text, o.why)
	}
	refusal := r.refusal("no query can ask for %q", o.words)
	refusal.Message += ": " + o.why
	advice, nearest := refusal.Hint, offer{sentence: o.completed}
	if reading, err := r.exact(o.completed); err == nil {
		nearest.Reading = reading
	} else {
		nearest = r.nearest(text, o)
	}
	if nearest.Reading != nil {
		advice = "the nearest that can be asked is " + hint.Name(nearest.sentence) +
			"; to accept that, ask it instead. It is read as: " + nearest.Query.String()
	}
	if o.verb {
		advice += "\nto teach it" + r.howToTeach(o.words)
	}
	return refusal.WithHint("%s", advice)
}

func (r *Reader) howToTeach(verb string) string {
	dataset, word := hint.Name(r.catalog.Dataset), hint.Name(strings.ToLower(verb))
	return " from examples, run: " + hint.Either(
		"SELECT equivocal.create_task("+dataset+", "+word+"), label a few, and save the answer under that name",
		"equivocal synthesize "+dataset+" "+word+" --positive SEGMENT --save")
}

// offer is a sentence that can be asked in place of another.
type offer struct {
	*Reading
	sentence, without string
}

// How many words before and after an obstacle may go with it, short of all the rest.
const (
	wordsBefore = 4
	wordsAfter  = 8
)

// nearest mends or leaves out as few words as it can around an obstacle.
func (r *Reader) nearest(text string, o *obstacle) offer {
	at := o.start(text)
	words := strings.Fields(text)
	try := func(sentence, without string, kept int) offer {
		reading, err := r.exact(sentence)
		if err != nil {
			return offer{}
		}
		reading.Share = float64(kept) / float64(len(words))
		return offer{reading, sentence, without}
	}
	if o.instead != "" {
		mended := text[:at] + strings.Replace(text[at:], o.words, o.instead, 1)
		if found := try(mended, o.words, len(words)-1); found.Reading != nil {
			return found
		}
	}
	first := len(strings.Fields(text[:at]+"x")) - 1
	subject := slices.IndexFunc(words[:first], func(word string) bool { // which stays
		_, _, length := r.vocabulary.Noun(english.Spell(word))
		return length > 0
	})
	for length := 1; length < len(words); length++ {
		for from := first; from >= max(first-wordsBefore, first-length+1, subject+1); from-- {
			to := from + length
			if to > len(words) || to > first+wordsAfter && to < len(words) ||
				o.whole && to < first+len(strings.Fields(o.words)) {
				continue
			}
			if to < len(words) && (governs(words[from:to]) || rewires(words[:from], words[from:to], subject < 0) ||
				from > 0 && strands(words[from-1], words[to:])) {
				continue
			}
			if dangles(words[:from]) {
				continue
			}
			rest := strings.Join(slices.Concat(words[:from], words[to:]), " ")
			if found := try(rest, strings.Join(words[from:to], " "), len(words)-length); found.Reading != nil {
				return found
			}
		}
	}
	return offer{}
}

var articles = []string{"a", "an", "the"}

func isArticle(word string) bool { return slices.Contains(articles, strings.ToLower(word)) }

// strands reports whether a word is an article that some others cannot follow.
func strands(word string, rest []string) bool {
	next := english.Spell(strings.Join(rest, " "))
	if !isArticle(word) || len(next) == 0 {
		return false
	}
	if strings.EqualFold(word, "an") && !strings.ContainsAny(next[0].Text[:1], "aeiou") ||
		strings.EqualFold(word, "a") && next[0].EndsInS() {
		return true
	}
	return next[0].IsAny(strings.Fields("in on at into onto to from of by with between two s"))
}

// dangles reports whether some words would mean something else without the next: "while no car [is near]".
func dangles(before []string) bool {
	last := len(before) - 1
	return last >= 0 && slices.Contains([]string{"without", "after", "before"}, before[last]) ||
		last >= 2 && before[last-1] == "no" && slices.Contains([]string{"with", "while"}, before[last-2])
}

// rewires reports whether leaving out several words would give the noun after them another role, as in
// "no [defender near the] ball" or, with no subject, "left turn [across a] cyclist".
func rewires(before, left []string, subjectless bool) bool {
	if len(left) < 2 || len(before) == 0 {
		return false
	}
	return slices.Contains([]string{"no", "not"}, strings.ToLower(before[len(before)-1])) ||
		subjectless && slices.ContainsFunc(left[1:], isArticle)
}

// governs reports whether the words after some others could mean the opposite without them.
func governs(words []string) bool {
	tokens := english.Spell(strings.Join(words, " "))
	return len(tokens) > 0 && slices.ContainsFunc([]string{"to", "not", "no", "without"}, tokens[len(tokens)-1].Is) ||
		slices.ContainsFunc(tokens, func(t english.Token) bool { return t.IsAny(reversers) || t.IsAny(deniers) })
}
