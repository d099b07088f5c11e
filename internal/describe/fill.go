package describe

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/describe/strict"
	"equivocal/internal/query"
	"equivocal/tracks"
)

// inLineAtRest is for objects that have stood too long to have a heading. The window takes a's from its arrival or
// departure.
const inLineAtRest = "Or(InLine(b, a), " +
	"(Mean(DistanceAhead(b, a), 40s) > $none, Mean(Abs(DistanceLeft(b, a)), 40s) < $abreast))"

// pointFollows is Follows for objects that have no width to measure their line by.
const pointFollows = "Moving(a, $still), Moving(b, $creep), SameDirection(a, b), BackOf(a, b, $range), " +
	"Abs(DistanceLeft(a, b)) < $abreast"

// looseBall is for a ball that may fly past players, but keeps pace with none.
const looseBall = "Moving(b, $still), No(p, Near(p, b, $together), RelativeSpeed(p, b) < $run)"

// arrives tells the near side of a zone from the far one, which the distance of an object at rest does not.
const arrives = "Stopped(a, $still), Change(Distance(a, '$zone'), 4s) < -$step"

// settled widens the middle of a halt of 30 s again to all of it, so that its length can be limited.
const settled = "Least(Greatest(Speed(a), 30s), 30s) < $rest"

// fill puts a statement's amounts, and the thresholds, into a wording.
func (w *writer) fill(wording string, s *strict.Statement, space int, subject strict.Ref) (*query.Query, error) {
	if s.Saved || strings.Contains(wording, "Attribute(") || strings.Contains(wording, "Relation(") {
		return query.Parse(wording) // the user's own text
	}
	if times := strings.Count(wording, "$changes"); times > 0 {
		return w.laneChanges(times)
	}
	follows := "Follows(a, b, $range)"
	if w.isUnscaled(subject) {
		follows = pointFollows
	}
	wording = strings.NewReplacer("$follows(a, b)", follows, "$inline", inLineAtRest, "$loose", looseBall,
		"$arrives", arrives, "$settled", settled).Replace(wording)
	if before, after, timed := strings.Cut(wording, "$time"); timed {
		wording = before + amountsOf(s.Bounds) + after
	}
	if front, rear := w.headAxis(); rear != "" {
		wording = strings.NewReplacer("$front", front, "$rear", rear).Replace(wording)
	}
	length := w.bodyLength(subject)
	if space == inMetres && w.is(subject, "person") { // whose length is no width, and whose words need none
		length = query.Amount{}
	}
	if length.Given { // the language's defaults are in widths of boxes
		wording = strings.NewReplacer("InLine(a, b)", "InLine(a, b, $abreast)", "InLine(b, a)", "InLine(b, a, $abreast)",
			"Overtakes(a, b)", "Overtakes(a, b, $near)").Replace(wording)
	}
	onFoot, parts := w.walks(subject), strings.Split(wording, "{")
	text := withThresholds(parts[0], onFoot, space, length)
	for i, part := range parts[1:] {
		bounds := s.Bounds
		if len(parts) > 2 {
			bounds = []strict.Bound{{Amount: bounds[i].Amount}}
		}
		end := strings.LastIndex(part, "}")
		text += comparisons(part[:end], bounds) + withThresholds(part[end+1:], onFoot, space, length)
	}
	switch { // last, since the dataset's own names may hold any mark
	case strings.Contains(wording, "$peer"):
		text = w.withPeers(text, subject)
	case strings.Contains(wording, "$class"):
		class, err := w.class(subject.Group, "a")
		if err != nil || class == nil {
			return nil, cmp.Or(err, errors.New("it does not say of which objects"))
		}
		text = strings.Replace(text, "$class", query.Step{Conditions: class}.String(), 1)
	}
	return query.Parse(text)
}

// bodyLength stands for the width of an object's box. It is the sentence's or, for a point, that of its class.
func (w *writer) bodyLength(ref strict.Ref) query.Amount {
	if w.event.Length.Given || ref.Group < 0 || !w.isUnscaled(ref) {
		return w.event.Length
	}
	var lengths []float64
	for _, noun := range w.event.Groups[ref.Group].Nouns {
		classes, _ := w.classesOf(noun)
		if noun == english.Anything || slices.ContainsFunc(classes, func(c class) bool { return c.key != tracks.Class }) {
			classes = w.classes // "the male" may be of any
		}
		for _, c := range classes {
			if c.key == tracks.Class {
				lengths = append(lengths, w.Lengths[tracks.Fold(c.value)])
			}
		}
	}
	if lengths = slices.Compact(lengths); len(lengths) != 1 || lengths[0] == 0 {
		return query.Amount{}
	}
	return query.Of(lengths[0], query.Metres)
}

// amountsOf lists the amounts of some bounds, the least first.
func amountsOf(bounds []strict.Bound) string {
	least, most := limits(bounds, query.Amount{}, false)
	if least.Given && most.Given {
		return least.String() + ", " + most.String()
	}
	return bounds[0].Amount.String()
}

// bodyLine has the usual names of the keypoints along an animal, from its front.
var bodyLine = strings.Fields("nose snout head neck thorax back body center centre abdomen tailbase tail_base")

// headAxis gives the two foremost keypoints, which show the way that an animal faces even as it stands.
func (w *writer) headAxis() (front, rear string) {
	var found []string
	for _, part := range bodyLine {
		if at := slices.IndexFunc(w.names.Keypoints, func(name string) bool { return tracks.SameName(name, part) }); at >= 0 {
			found = append(found, w.names.Keypoints[at])
		}
	}
	if len(found) < 2 {
		return "", ""
	}
	return found[0], found[1]
}

// comparisons words the "M <" of a wording's braces.
func comparisons(braced string, bounds []strict.Bound) string {
	at := strings.LastIndex(braced, " ")
	measure, usual := braced[:at], braced[at+1:]
	measure, opposite := strings.CutPrefix(measure, "-")
	if signed := bounds[0]; opposite && len(bounds) == 1 && signed.Amount.Number < 0 { // "brakes at -4" says it twice
		signed.Operator, signed.Amount.Number = strings.Replace(signed.Operator, "<", ">", 1), -signed.Amount.Number
		bounds = []strict.Bound{signed}
	}
	if bounds[0].Operator == "" && usual == "=" {
		bounds = strict.Around(bounds[0].Amount)
	}
	measure, positive := strings.CutPrefix(measure, "+")
	if (opposite || positive) && len(bounds) == 1 && strings.HasPrefix(bounds[0].Operator, "<") {
		bounds = []strict.Bound{{Operator: ">", Amount: query.Amount{Unit: bounds[0].Amount.Unit}}, bounds[0]}
	}
	var all []string
	for _, bound := range bounds {
		operator := cmp.Or(bound.Operator, usual)
		if opposite {
			operator, bound.Amount.Number = strings.NewReplacer("<", ">", ">", "<").Replace(operator),
				0-bound.Amount.Number
		}
		all = append(all, fmt.Sprintf("%s %s %s", measure, operator, bound.Amount))
	}
	return strings.Join(all, ", ")
}
