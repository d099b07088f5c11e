package web

import (
	"context"
	"slices"
	"strings"

	"equivocal/client"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

// word is something that may be written in a query: its help, and what completion needs to write a call of it.
type word struct {
	client.Predicate
	Name           string
	Objects        int              // the fewest variables that it takes
	Texts          []predicate.Text // the arguments in quotes that follow them
	NeedsThreshold bool
}

// vocabulary lists the predicates, and the language's own words in the same form.
func (s *Server) vocabulary(ctx context.Context, r inDataset) ([]word, error) {
	predicates, err := s.browsing.Predicates(ctx, r.Dataset)
	if err != nil {
		return nil, err
	}
	var words []word
	for _, p := range predicates {
		if w, known := wordOf(p); known {
			words = append(words, w)
		}
	}
	for _, fold := range predicate.Folds {
		help := client.Predicate{Usage: fold.Usage(), Topic: "language", TrueWhen: fold.Doc, Available: true}
		words = append(words, word{Predicate: help, Name: fold.Name})
	}
	for _, keyword := range query.Keywords {
		help := client.Predicate{Usage: keyword.Usage, Topic: "language", TrueWhen: keyword.Doc, Available: true}
		words = append(words, word{Predicate: help, Name: keyword.Name})
	}
	return words, nil
}

// wordOf knows the built-in predicates by their definitions, and a name from the data by its usage, which is a query.
func wordOf(p client.Predicate) (w word, known bool) {
	switch predicate.Topic(p.Topic) {
	case predicate.KeypointsTopic:
		_, part, _ := strings.Cut(p.Usage, ".")
		return word{Predicate: p, Name: part}, true
	case predicate.MeasuresTopic:
		if p.Usage == predicate.CountUsage {
			p.Topic = "language"
			return word{Predicate: p, Name: query.CountName}, true
		}
		for _, m := range predicate.Measures() {
			if m.Usage() == p.Usage {
				return word{Predicate: p, Name: m.Name, Objects: m.Objects, Texts: m.Texts}, true
			}
		}
	}
	builtIn := predicate.All()
	if i := slices.IndexFunc(builtIn, func(d *predicate.Definition) bool { return d.Usage() == p.Usage }); i >= 0 {
		d := builtIn[i]
		return word{p, d.Name, max(d.Objects, 1), d.Texts, d.Required}, true
	}
	parsed, err := query.Parse(p.Usage)
	if err != nil { // a built-in predicate of another version of the extension
		return word{}, false
	}
	call := parsed.Steps[0].Conditions[0]
	w = word{Predicate: p, Name: call.Name, Objects: len(call.Objects), Texts: make([]predicate.Text, len(call.Values))}
	if d := predicate.Lookup(call.Name); d != nil { // as in Attribute(a, 'class', 'near')
		w.Texts = d.Texts
	}
	return w, true
}
