package synth

import (
	"cmp"
	"maps"
	"slices"

	"equivocal/fault"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// term is a condition on the variables a and b that a learned query may use.
type term struct {
	condition query.Condition
	test      *predicate.Test // nil unless it is a bare predicate
	objects   int             // how many of the two variables it names
	weight    float64
	usual     bool     // it is neither negated nor counted, and has its default threshold
	class     bool     // it gives its object one of several classes
	words     []string // by which a task's vocabulary can name it, folded
	// The terms with the next threshold that holds less often, and more often, or none.
	tighter, looser int
	// coarse is the term itself or, if its threshold lies between two of the grid, that with the lower.
	// Only those are drawn at random: the masks of the others are made when a threshold moves to them.
	coarse int
}

const none = -1

func (t *term) symmetric() bool { return t.test != nil && t.test.Symmetric }

// plain reports whether the term is of the paper's kinds: a stored fact, a zone or a position, at its default threshold.
func (t *term) plain() bool { return t.usual && t.test.Rarity == 1 }

// vocabulary is every term that a dataset offers.
type vocabulary struct {
	catalog *predicate.Catalog
	terms   []term
	byText  map[string]int
}

func (v *vocabulary) resolve(text string) (*query.Query, error) {
	q, err := query.Parse(text)
	if err != nil {
		return nil, err
	}
	bound, err := match.Bind(q, v.catalog)
	if err != nil {
		return nil, err
	}
	return bound.Query, nil
}

// add finds or adds the term for a resolved condition.
func (v *vocabulary) add(condition query.Condition, weight float64, words ...string) int {
	if index, known := v.byText[condition.String()]; known {
		v.terms[index].weight += weight
		return index
	}
	t := term{condition: condition, weight: weight, tighter: none, looser: none, coarse: len(v.terms)}
	if condition.Op == query.Predicate {
		t.test, _ = predicate.NewTest(condition)
	}
	renamed(condition, func(name string) string {
		t.objects = max(t.objects, slices.Index(match.TermVariables, name)+1)
		return name
	})
	for _, word := range words {
		t.words = append(t.words, tracks.Fold(word))
	}
	v.byText[condition.String()], v.terms = len(v.terms), append(v.terms, t)
	return len(v.terms) - 1
}

// renamed copies a condition with other names for its variables.
func renamed(c query.Condition, rename func(string) string) query.Condition {
	c.Objects, c.Parts = slices.Clone(c.Objects), slices.Clone(c.Parts)
	for i, name := range c.Objects {
		if name != query.Ego {
			c.Objects[i] = rename(name)
		}
	}
	for i := range c.Parts {
		c.Parts[i] = slices.Clone(c.Parts[i])
		for j := range c.Parts[i] {
			c.Parts[i][j] = renamed(c.Parts[i][j], rename)
		}
	}
	return c
}

// narrowed marks the terms that a task's list of names allows. A negation also needs "Not" on the list.
func (v *vocabulary) narrowed(names []string) ([]bool, error) {
	allowed, known := make([]bool, len(v.terms)), map[string]bool{"not": true}
	folded := map[string]bool{}
	for _, name := range names {
		folded[tracks.Fold(name)] = true
	}
	listed := func(word string) bool { return folded[word] }
	for i, t := range v.terms {
		allowed[i] = len(names) == 0 || slices.ContainsFunc(t.words, listed) && (t.condition.Op != query.Not || listed("not"))
		for _, word := range t.words {
			known[word] = true
		}
	}
	delete(known, "")
	for _, name := range names {
		if !known[tracks.Fold(name)] {
			return nil, fault.NotFound("name in the vocabulary", name, slices.Sorted(maps.Keys(known)))
		}
	}
	return allowed, nil
}

// compiled lists the terms for the matcher. A grid's thresholds are measured together, as are those within one of its gaps.
func (v *vocabulary) compiled() []match.Term {
	all := make([]match.Term, len(v.terms))
	for i, t := range v.terms {
		all[i] = match.Term{Condition: t.condition, Batch: (t.coarse + 1) * int(flag(t.coarse != i))}
	}
	return all
}

// byWeight orders atoms from the rarest term to the commonest.
func (v *vocabulary) byWeight(a, b atom) int {
	return cmp.Compare(v.terms[a.term].weight, v.terms[b.term].weight)
}
