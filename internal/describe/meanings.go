package describe

import (
	"slices"
	"strconv"
	"strings"

	"equivocal/internal/describe/english"
	"equivocal/internal/query"
)

// aspect is how a condition's grades in single frames become one grade for a track.
type aspect uint8

const (
	ever       aspect = iota // in its best frame
	briefly                  // in its best third of a second
	awhile                   // in its best second
	steadily                 // in its best two seconds
	mostly                   // in most of its frames
	throughout               // in nearly all
)

// seconds is the stretch over which the aspect averages, when it does not take the whole track.
func (a aspect) seconds() float64 { return [...]float64{0, 0.3, 1, 2, 1, 1}[a] }

// meaning is what a fact asks of the tracks. Its wordings are queries about a and b, and the first
// that the dataset can answer is used. One that starts with "~" is only a stand-in, and is reported.
type meaning struct {
	channel  Channel
	aspect   aspect
	wordings []string
}

func means(channel Channel, aspect aspect, wordings ...string) meaning {
	return meaning{channel, aspect, wordings}
}

const (
	moves      = "Moving(a, $rest)"
	turnsLeft  = "TurningLeft(a, 10deg/s)"
	turnsRight = "TurningRight(a, 10deg/s)"
	inLine     = "InLine(a, ego, 2.5m)"
	// A cut may leave a segment only the last of the braking before a stop.
	comesToRest = "Or(" + moves + ", (Moving(a, $creep), Braking(a, $brake)))"
	// The path follows the road round bends, but is known only as far as ego went on to drive.
	inOurLane = "Or(" + inLine + ", (OnPath(a, 1.5m), UpPath(a, 60m), Facing(a, ego, 'same', 75deg)))"
)

// A test that few tracks pass comes before "moves", which they are then spared.
var actions = map[string]meaning{
	"move":        means(Motion, awhile, moves),
	"walk":        means(Motion, mostly, moves),
	"run":         means(Motion, awhile, "Moving(a, $run)"),
	"fast":        means(Motion, mostly, "Moving(a, $fast)"),
	"slow":        means(Motion, mostly, "Moving(a, $creep), Stopped(a, $slow)"),
	"park":        means(Motion, throughout, "Stopped(a, $rest)"),
	"stand":       means(Motion, mostly, "Stopped(a, $rest)"),
	"wait":        means(Motion, awhile, "Stopped(a, $still)"),
	"stop":        means(Motion, briefly, comesToRest+"; Stopped(a, $still)"),
	"start":       means(Motion, briefly, "Stopped(a, $still); "+moves),
	"brake":       means(Motion, steadily, "Braking(a, $brake), "+moves),
	"accelerate":  means(Motion, steadily, "Accelerating(a, $brake), "+moves),
	"turn":        means(Motion, awhile, "Or("+turnsLeft+", "+turnsRight+"), "+moves),
	"turn left":   means(Motion, awhile, turnsLeft+", "+moves),
	"turn right":  means(Motion, awhile, turnsRight+", "+moves),
	"turn around": means(Motion, awhile, "Duration(("+moves+", Or(TurningLeft(a, 25deg/s), TurningRight(a, 25deg/s))), 4s)"),
	"straight":    means(Motion, throughout, "Or(Stopped(a, $rest), (Not("+turnsLeft+"), Not("+turnsRight+")))"),
	"cross":       means(Motion, awhile, "Or(Facing(a, ego, 'left'), Facing(a, ego, 'right')), "+moves, "~"+moves),
	"head left":   means(Motion, awhile, "Facing(a, ego, 'left'), "+moves, "Heading(a, 'left')"),
	"head right":  means(Motion, awhile, "Facing(a, ego, 'right'), "+moves, "Heading(a, 'right')"),
	"head up":     means(Motion, awhile, "Heading(a, 'up')"),
	"head down":   means(Motion, awhile, "Heading(a, 'down')"),
	"change lane": means(Motion, briefly,
		"~Facing(a, ego, 'same'), Not(InLine(a, ego, 2.5m)), "+moves+"; InLine(a, ego, 1m)", "~"+moves),
	"appear":    means(Motion, ever, "Appears(a)"),
	"disappear": means(Motion, ever, "Disappears(a)"),
}

// relations are between two objects. With b as ego, they also serve where views has no entry.
var relations = map[string]meaning{
	"left":               means(Place, mostly, "LeftOf(a, b)"),
	"right":              means(Place, mostly, "RightOf(a, b)"),
	"top":                means(Place, mostly, "Behind(a, b)"),
	"bottom":             means(Place, mostly, "FrontOf(a, b)"),
	"ahead":              means(Place, awhile, "AheadOf(a, b, $range)", "~FrontOf(a, b)"),
	"behind":             means(Place, awhile, "BackOf(a, b, $range)", "~Behind(a, b)"),
	"near":               means(Place, briefly, "Near(a, b, $near)"),
	"far":                means(Place, mostly, "Far(a, b, $range)"),
	"beside":             means(Place, briefly, "Or(Beside(a, b, $near), Beside(b, a, $near), Near(a, b, $touch))", "Near(a, b, $near)"),
	"between":            means(Place, briefly, "~Near(a, b, $between)"),
	"touch":              means(Place, ever, "Near(a, b, $touch)"),
	"same direction":     means(Place, mostly, "Facing(a, b, 'same')"),
	"opposite direction": means(Place, mostly, "Facing(a, b, 'opposite')"),
	"crosswise":          means(Place, mostly, "Or(Facing(a, b, 'left'), Facing(a, b, 'right'))"),
	"faster":             means(Motion, mostly, "Faster(a, b), "+moves),
	"slower":             means(Motion, mostly, "Faster(b, a), Moving(a, $creep)"),
	"approach":           means(Motion, awhile, moves+", Approaching(a, b, $creep), AheadOf(b, a, $sight)"),
	"recede":             means(Motion, awhile, moves+", Receding(a, b, $creep)"),
	"follow":             means(Motion, awhile, "Follows(a, b)"),
	"overtake":           means(Motion, ever, "Overtakes(a, b)"),
	"pass":               means(Motion, ever, moves+", Beside(b, a, $near), Or(Faster(a, b), Facing(a, b, 'opposite'))"),
	"cut in":             means(Motion, briefly, "Facing(a, b, 'same'), Not(InLine(a, b)), "+moves+"; InLine(a, b), Near(a, b, $range)"),
}

func symmetric(relation string) bool {
	return slices.Contains([]string{"near", "far", "beside", "touch", "same direction", "opposite direction", "crosswise"}, relation)
}

// views are relations to the camera, or after "~" of the camera to the object. A camera on a
// vehicle loses sight of an object before the two are level. A fixed one has only the picture.
var views = map[string]meaning{
	"left":               means(Place, mostly, "ToLeftOf(a, ego)", "Left(a)"),
	"right":              means(Place, mostly, "ToRightOf(a, ego)", "Right(a)"),
	"top":                means(Place, mostly, "Top(a)"),
	"bottom":             means(Place, mostly, "Bottom(a)"),
	"middle":             means(Place, mostly, "Middle(a)"),
	"ahead":              means(Place, mostly, inOurLane, inLine, "Middle(a)"),
	"~behind":            means(Place, mostly, inOurLane, inLine, "Middle(a)"),
	"near":               means(Place, briefly, "Near(a, ego, 15m)", "~Bottom(a)"),
	"far":                means(Place, mostly, "Far(a, ego, 40m)", "~Top(a)"),
	"beside":             means(Place, briefly, "Near(a, ego, 10m), Not(InLine(a, ego))"),
	"same direction":     means(Place, mostly, "Facing(a, ego, 'same')", "Heading(a, 'up', 70deg)"),
	"opposite direction": means(Place, mostly, "Facing(a, ego, 'opposite')", "Heading(a, 'down', 70deg)"),
	"crosswise": means(Place, awhile,
		"Or(Facing(a, ego, 'left'), Facing(a, ego, 'right'))", "Or(Heading(a, 'left'), Heading(a, 'right'))"),
	"faster":    means(Motion, awhile, "Faster(a, ego), "+moves, "~Moving(a, $fast)"),
	"slower":    means(Motion, mostly, "Faster(ego, a), Moving(a, $rest)", "~Moving(a, $creep), Stopped(a, $slow)"),
	"approach":  means(Motion, awhile, moves+", AheadOf(ego, a, $sight)", "Heading(a, 'down', 70deg)"),
	"recede":    means(Motion, awhile, moves+", Receding(a, ego, $creep)", "Heading(a, 'up', 70deg)"),
	"~approach": means(Motion, awhile, "Moving(ego, 1m/s), Approaching(a, ego, 1m/s), Not(("+moves+", Facing(a, ego, 'opposite')))"),
	"~follow":   means(Motion, mostly, inOurLane+", Facing(a, ego, 'same', 60deg), Moving(a, $creep)"),
	"overtake":  means(Motion, briefly, "Near(a, ego, 15m), Facing(a, ego, 'same'), Faster(a, ego), Not(InLine(a, ego)), "+moves),
	"~overtake": means(Motion, briefly, "Near(a, ego, 15m), Facing(a, ego, 'same'), Faster(ego, a, 1.2), Not(InLine(a, ego))"),
	"pass": means(Motion, briefly,
		moves+", Near(a, ego, 25m), Not(InLine(a, ego)), Or(Faster(a, ego), Facing(a, ego, 'opposite'))", moves),
	"cut in": means(Motion, briefly, "AlongPath(a), OffPath(a, 2m); AlongPath(a), OnPath(a, 1.2m), UpPath(a, 40m)"),
	"~pass":  means(Motion, briefly, "Near(a, ego, 35m), Faster(ego, a, 1.5), Not(InLine(a, ego))"),
}

// measured are the relations with a stated distance or speed.
var measured = map[string]meaning{
	"near":   means(Place, briefly, "Near(a, b, $amount)"),
	"far":    means(Place, briefly, "Far(a, b, $amount)"),
	"faster": means(Motion, briefly, "Moving(a, $amount)"),
	"slower": means(Motion, mostly, "Stopped(a, $amount)"),
}

// inZone and atLine are what can be said of a place that the dataset has.
var (
	inZone = map[string]meaning{
		"in":       means(Place, briefly, "Inside(a, $zone)"),
		"near":     means(Place, briefly, "~Inside(a, $zone)"),
		"cross":    means(Place, awhile, "Inside(a, $zone), "+moves, "Inside(a, $zone)"),
		"enter":    means(Place, ever, "Enters(a, $zone)"),
		"approach": means(Place, ever, "~Enters(a, $zone)"),
		"leave":    means(Place, ever, "Leaves(a, $zone)"),
		"recede":   means(Place, ever, "~Leaves(a, $zone)"),
	}
	atLine      = means(Place, ever, "Crosses(a, $zone)")
	closeToLine = means(Place, ever, "~Crosses(a, $zone)")
)

// thresholds gives each $name in metres and then in box widths, for those on foot and on wheels.
// A vehicle's resting speed is generous because errors in the camera's poses make parked cars drift.
var thresholds = []struct {
	name         string
	foot, wheels [2]string
}{
	{"$still", [2]string{"0.6m/s", "0.3"}, [2]string{"1m/s", "0.15"}},
	{"$creep", [2]string{"0.3m/s", "0.2"}, [2]string{"0.7m/s", "0.1"}},
	{"$rest", [2]string{"0.8m/s", "0.4"}, [2]string{"2m/s", "0.25"}},
	{"$run", [2]string{"2.3m/s", "3.5"}, [2]string{"2m/s", "0.25"}},
	{"$slow", [2]string{"1m/s", "1.2"}, [2]string{"5m/s", "1"}},
	{"$fast", [2]string{"1.9m/s", "3"}, [2]string{"12m/s", "2.5"}},
	{"$brake", [2]string{"0.5m/s2", "0.8"}, [2]string{"0.8m/s2", "0.3"}},
	{"$touch", [2]string{"1m", "1"}, [2]string{"2.5m", "1"}},
	{"$near", [2]string{"4m", "2.5"}, [2]string{"7m", "2"}},
	{"$between", [2]string{"6m", "4"}, [2]string{"15m", "3"}},
	{"$range", [2]string{"15m", "6"}, [2]string{"30m", "5"}},
	{"$sprint", [2]string{"5.5m/s", "5"}, [2]string{"12m/s", "2.5"}},
	{"$hard", [2]string{"3m/s2", "3"}, [2]string{"3m/s2", "1"}},
	{"$surge", [2]string{"2.5m/s2", "3"}, [2]string{"2m/s2", "0.8"}},
	{"$gently", [2]string{"0.1m/s2", "0.1"}, [2]string{"0.1m/s2", "0.05"}},
	{"$none", [2]string{"0m", "0"}, [2]string{"0m", "0"}},
	{"$contact", [2]string{"0.8m", "1"}, [2]string{"1.5m", "0.7"}},
	{"$brisk", [2]string{"1.9m/s", "3"}, [2]string{"6m/s", "2.5"}},
	{"$dash", [2]string{"4m/s", "4.5"}, [2]string{"12m/s", "2.5"}},
	{"$step", [2]string{"0.5m", "0.3"}, [2]string{"1m", "0.2"}},
	{"$at", [2]string{"2m", "1"}, [2]string{"6m", "1.5"}},
	{"$together", [2]string{"2m", "2"}, [2]string{"4m", "1.2"}},
	{"$beside", [2]string{"2m", "2"}, [2]string{"5m", "1.5"}},
	{"$abreast", [2]string{"1m", "1"}, [2]string{"1.5m", "0.4"}},
	{"$aside", [2]string{"1m", "1"}, [2]string{"1.75m", "0.5"}},
	{"$lane", [2]string{"15m", "10"}, [2]string{"80m", "15"}},
	{"$sight", [2]string{"300m", "100"}, [2]string{"300m", "100"}},
}

// The spaces in which a wording is filled in. A comparison must say that it is in widths, and a predicate need not.
const (
	inMetres = iota
	inPicture
	inWidths
)

// withThresholds fills in a wording. A body length, if one is given, stands for the width of a box.
func withThresholds(wording string, onFoot bool, space int, length query.Amount) string {
	for _, t := range thresholds {
		values := t.wheels
		if onFoot {
			values = t.foot
		}
		value := values[min(space, inPicture)]
		if _, per, _ := strings.Cut(values[inMetres], "m"); length.Given {
			widths, _ := strconv.ParseFloat(values[inPicture], 64) // the table has only numbers there
			value = query.Amount{Number: rounded(widths * length.Number), Unit: length.Unit + per}.String()
		} else if space == inWidths {
			value += "widths" + per
		}
		wording = strings.ReplaceAll(wording, t.name, value)
	}
	return wording
}

// IsMotion reports whether a fact says how an object moves, rather than what or where it is.
func IsMotion(fact english.Fact) bool {
	return fact.Kind == english.Action || fact.Kind == english.Relation && relations[fact.Name].channel == Motion ||
		fact.Kind == english.Place && fact.Name == "cross"
}
