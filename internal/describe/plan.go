package describe

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
)

// Plan is how a search answers a sentence: by ranking, or by the events of a query where the ranking has no means
// to check what was said.
type Plan struct {
	Ranking *Description // nil if only the query will do
	// Reading, beside a Ranking, is for an event that may be longer than a segment. Seconds is then the least that
	// the sentence says it takes.
	Reading *Reading
	Seconds float64
	// Exact is what Reader.Exact gives for the sentence, or nil if that refuses it.
	Exact *Reading
}

// Notes tell of what is not checked as it was said, and give the query if one answers.
func (p Plan) Notes() []string {
	if p.Ranking != nil {
		return p.Ranking.Notes
	}
	return append(slices.Clip(p.Reading.Notes), p.Reading.ReadAs())
}

func (p Plan) tell(note string) {
	if p.Ranking != nil {
		p.Ranking.Notes = append(p.Ranking.Notes, note)
	} else {
		p.Reading.Notes = append(p.Reading.Notes, note)
	}
}

// Plan reads a sentence for a search. It refuses one that contradicts itself, or whose unknown words could
// reverse the rest.
func (r *Reader) Plan(text string) (Plan, error) {
	reading, unread := r.exact(text)
	plan, err := r.plan(text, reading, unread)
	o, ok := errors.AsType[*obstacle](unread)
	switch {
	case unread == nil:
		plan.Exact = reading
	case err != nil || !ok:
	case o.verb && o.instead == "":
		plan.tell(fmt.Sprintf("to teach %q", o.words) + r.howToTeach(o.words))
	case o.completed != "" && plan.Ranking != nil:
		plan.tell(fmt.Sprintf("%q cannot be checked: %s", o.words, o.why))
	}
	return plan, err
}

// plan is Plan, given what came of reading the sentence exactly.
func (r *Reader) plan(text string, reading *Reading, err error) (Plan, error) {
	o, refused := errors.AsType[*obstacle](err)
	if refused && (o.contradiction || o.misread) {
		return Plan{}, r.refuse(text, o)
	}
	if reading == nil {
		return Plan{}, err
	}
	if err == nil && (!ranks(reading.event) || reading.beyondRanking || measuresGap(reading.Query)) {
		return Plan{Reading: reading}, nil
	}
	ranking, unusable := r.Read(text)
	switch {
	case err == nil && (unusable != nil || ranking.missed > 0 || !agree(reading.event, ranking.Graph)):
		return Plan{Reading: reading}, nil
	case err == nil:
		return planInTime(ranking, reading), nil
	case refused && o.verb && unusable != nil && ranks(reading.event): // which offers to teach it
		return Plan{}, r.refuse(text, o)
	case !refused || unusable != nil && ranks(reading.event):
		return Plan{Ranking: ranking}, unusable
	case o.place && denies(reading.event) && r.followsDenial(text, o):
		return Plan{}, r.refuse(text, o)
	case ranks(reading.event) && ranking.Graph.Unknown == nil &&
		(o.unread || includes(ranking.Graph, reading.event)):
		return r.planLoosely(text, o, ranking)
	}
	return r.planInPart(text, o, ranking, reading.event)
}

func planInTime(ranking *Description, reading *Reading) Plan {
	plan := Plan{Ranking: ranking}
	for _, stage := range reading.event.Stages {
		if stage.Lasts != nil {
			plan.Seconds += stage.Lasts[0].Amount.Base()
		}
	}
	if plan.Seconds > 0 || len(reading.event.Stages) > 1 {
		plan.Reading = reading
	}
	return plan
}

// planLoosely is Plan for a sentence whose words the ranking all knows, but that no query can check.
func (r *Reader) planLoosely(text string, o *obstacle, ranking *Description) (Plan, error) {
	if !o.unread {
		return Plan{Ranking: ranking}, nil
	}
	if word := lostDenial(o.words, ranking.Graph); word != "" {
		return Plan{}, r.refuse(text, &obstacle{words: word, at: o.at, why: couldReverse})
	}
	if ranking.missed == 0 {
		ranking.Doubt(o.words)
	}
	return Plan{Ranking: ranking}, nil
}

const couldReverse = "it was not understood, and could reverse the meaning of the rest"

// planInPart is Plan for a sentence that cannot all be checked.
func (r *Reader) planInPart(text string, o *obstacle, ranking *Description, read *strict.Event) (Plan, error) {
	nearest, ranked, denied := r.nearest(text, o), ranks(read), denies(read)
	missing := []string{nearest.without}
	if nearest.Reading != nil {
		ranked = ranked && ranks(nearest.event) && includes(ranking.Graph, nearest.event)
		denied = denied || denies(nearest.event)
	}
	if denied && r.followsDenial(text, o) {
		return Plan{}, r.refuse(text, o)
	}
	if ranked {
		missing = ranking.Graph.Unknown
	}
	if word := r.reversing(text, missing); word != "" {
		return Plan{}, r.refuse(text, &obstacle{words: word, why: couldReverse, verb: o.verb})
	}
	if ranked {
		return Plan{Ranking: ranking}, nil
	}
	if nearest.Reading == nil {
		return Plan{}, r.refuse(text, o)
	}
	nearest.Notes = append(nearest.Notes, fmt.Sprintf("%q was left out: %s", nearest.without, o.why))
	return Plan{Reading: nearest.Reading}, nil
}

// reversers deny what stands near them.
var reversers = strings.Fields("fail failure refuse neglect avoid ignore miss lack forget prevent evade dodge skip " +
	"almost nearly hardly barely scarcely rarely seldom unless instead rather unable absent absence devoid empty " +
	"free clear wrong illegally improperly cease quit never fewer less none nothing until")

// reversing returns a word among those that are missing from a reading which could turn the rest into its opposite.
func (r *Reader) reversing(text string, missing []string) string {
	tokens, _ := r.vocabulary.Tokens(text) // which has been read before
	for i, t := range tokens {
		word := text[t.From:t.To]
		if !slices.ContainsFunc(missing, func(words string) bool {
			return slices.Contains(strings.Fields(words), word)
		}) {
			continue
		}
		// "pretends to stop" and "denies stopping" govern a verb that was understood.
		governsVerb := i+1 < len(tokens) && t.EndsInS() && strings.HasSuffix(tokens[i+1].Text, "ing") ||
			i+2 < len(tokens) && tokens[i+1].Text == "to" && r.vocabulary.StartsVerb(tokens[i+2:])
		if governsVerb || t.IsAny(reversers) {
			return word
		}
	}
	return ""
}

// denies reports whether an event says that something is not so, or limits a count from above.
func denies(event *strict.Event) bool {
	return slices.ContainsFunc(event.Groups, func(g strict.Group) bool { return g.Most != query.Unbounded }) ||
		slices.ContainsFunc(event.Stages, func(stage *strict.Stage) bool {
			return slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool { return s.Denial != strict.Affirmed })
		})
}

var (
	limiters    = append(strings.Fields("nobody noone nothing zero 0 fail empty fewer less most exactly only"), deniers...)
	clauseLinks = strings.Fields("and but while when as then after before until , . ;")
)

// followsDenial reports whether an obstacle is part of what its clause denies. Leaving words out asks for less
// elsewhere, but there for something else: "no car yields" is not "no car".
func (r *Reader) followsDenial(text string, o *obstacle) (denied bool) {
	tokens, _ := r.vocabulary.Tokens(text) // which has been read before
	start := o.start(text)
	for i, t := range tokens {
		opensClause := i > 0 && tokens[i-1].IsAny(clauseLinks) && t.IsAny(articles)
		if denied = denied && !opensClause; t.From >= start {
			break
		}
		denied = denied || t.IsAny(limiters)
	}
	return denied
}

// ranks reports whether the ranking has the means to check all that an event says.
func ranks(event *strict.Event) bool {
	for _, group := range event.Groups {
		if group.Most > 0 || group.Literal || group.Outnumbers || group.Every {
			return false
		}
	}
	for _, stage := range event.Stages {
		atLeast := len(stage.Lasts) == 1 && !strings.HasPrefix(stage.Lasts[0].Operator, "<") &&
			stage.Lasts[0].Amount.Unit == string(query.Seconds)
		stays := slices.ContainsFunc(stage.Statements, func(s *strict.Statement) bool { return s.Stays })
		unranked := func(s *strict.Statement) bool {
			// A segment may have only a part of what "without" is for.
			overStretch := s.Denial == strict.Without && (len(stage.Statements) > 1 || len(event.Stages) > 1)
			return overStretch || !ranksStatement(s) || losesHeading(event, s)
		}
		if stays && stage.Lasts == nil || stage.Gap != nil || stage.Times > 0 ||
			stage.Lasts != nil && (!atLeast || asksForNone(event)) || slices.ContainsFunc(stage.Statements, unranked) {
			return false
		}
	}
	return !event.Within.Given && !event.Length.Given
}

// measuresGap reports whether a distance is between edges, where the ranking has only that of the centres.
func measuresGap(q *query.Query) bool {
	var hasGap func(c query.Condition) bool
	hasGap = func(c query.Condition) bool {
		return c.Name == "Gap" || slices.ContainsFunc(slices.Concat(c.Parts...), hasGap)
	}
	return slices.ContainsFunc(q.Forms(), func(form *query.Query) bool {
		return slices.ContainsFunc(form.Steps, func(step query.Step) bool {
			return slices.ContainsFunc(step.Conditions, hasGap)
		})
	})
}

func asksForNone(event *strict.Event) bool {
	return slices.ContainsFunc(event.Groups, func(g strict.Group) bool { return g.Most == 0 })
}

func ranksStatement(s *strict.Statement) bool {
	keypoint := func(ref strict.Ref) bool { return ref.Keypoint != "" }
	if s.Saved || s.Every || s.Denial >= strict.Never || s.Aspect != strict.Whole || keypoint(s.Subject) ||
		slices.ContainsFunc(s.Objects, keypoint) ||
		slices.ContainsFunc(s.Zones, func(zones []string) bool { return len(zones) > 1 }) {
		return false
	}
	if s.Bounds != nil {
		bound := s.Bounds[0]
		return len(s.Bounds) == 1 && bound.Operator != "" && english.IsUnit(bound.Amount.Unit) &&
			slices.Contains([]string{"speed", "move at", "distance"}, s.Name)
	}
	return s.Quality != nil || actions[s.Name].wordings != nil || relations[s.Name].wordings != nil ||
		inZone[s.Name].wordings != nil || slices.Contains([]string{"outside", "along", "pass closely"}, s.Name)
}
