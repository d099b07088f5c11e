package english

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
)

var graphs = [][2]string{
	{"There is a orange van parked on the street on the right.", "1 van(color orange, park, in road, right)"},
	{
		"A white van is moving in front of me, while a cyclist and a pedestrian is crossing the intersection.",
		"1 van(color white, move, ahead) 1 cyclist(while #1, cross intersection) 1 pedestrian(while #1, cross intersection)",
	},
	{"A bicyclist is biking to the right of my car. I see two SUVs.", "1 cyclist(move, right) 2 suv()"},
	{"left parked autos in black", "1+ car(left, park, color black)"},
	{"On the right side, there are several lorries", "2+ truck(right)"},
	{"no pedestrians and at least three cars", "0 pedestrian() 3+ car()"},
	{"Two cars are parked, and one is moving", "2 car(park) 1 car(move)"},
	{"vehicles that are not trucks and aren't moving", "1+ vehicle(not truck, not move)"},
	{"cars or vans that are neither parked nor turning", "1+ car|van(not park, not turn)"},
	{"a red or blue bus turned right without stopping", "1 bus(color red or color blue, turn right, not stop)"},
	{"a bus stops for 3 seconds and then moves off", "1 bus(stop for 3s; then start)"},
	{"a van turns left after stopping", "1 van(stop; then turn left)"},
	{"After stopping, a van turns left", "1 van(stop; then turn left)"},
	{"a car stops, then a pedestrian crosses in front of it", "1 car(stop) 1 pedestrian(after #1, cross, ahead #1)"},
	{"a pedestrian crossing the road from left to right", "1 pedestrian(cross road, head right)"},
	{"a man walking to the left", "1 man(walk, head left)"},
	{"a van driving on the left", "1 van(move, left)"},
	{"cars parked on both sides", "1+ car(park, left or right)"},
	{"a cyclist is overtaken by a car", "1 cyclist(overtake by #2) [1 car()]"},
	{"we pass two parked vans", "2 van(park, pass by ego)"},
	{"the truck that we are following brakes", "1 truck(follow by ego, brake)"},
	{"I follow a truck while we turn left", "1 truck(follow by ego) 1 ego(turn left)"},
	{"a car behind a van parked on the left is turning", "1 car(behind #2, turn) [1 van(park, left)]"},
	{"a sedan passes parked cars and follows a bus", "1 sedan(pass #2, follow #3) [1+ car(park)] [1 bus()]"},
	{"a cyclist between a car and a van", "1 cyclist(between #2, between #3) [1 car()] [1 van()]"},
	{"a car with a van in front of it", "1 car(ahead by #2) [1 van()]"},
	{"a car with no pedestrian near it", "1 car(not near by #2) [1 pedestrian()]"},
	{"A van is parked. A cyclist passes the van.", "1 van(park) 1 cyclist(pass #1)"},
	{"a car within 10 m of a cyclist", "1 car(near 10m #2) [1 cyclist()]"},
	{"cars faster than 30 km/h", "1+ car(faster 30km/h)"},
	{"oncoming traffic", "1+ vehicle(opposite direction)"},
	{"those in green t-shirts on the left", "1+ person(t-shirt green, left)"},
	{"those on the right are women carrying a bag", "1+ woman(right, has bag)"},
	{"trucks that are not on the left or the right", "1+ truck(not left, not right)"},
	{"cars other than the parked ones", "1+ car(not park)"},
	{"red cars and a blue one", "1+ car(color red) 1 car(color blue)"},
	{"vehicles facing the same way as us, and nobody on the left", "1+ vehicle(same direction) 0 person(left)"},
	{"a car passes close to a cyclist", "1 car(pass #2, near #2) [1 cyclist()]"},
	{"a car follows a bus closely", "1 car(follow #2, near #2) [1 bus()]"},
	{"a bus closely followed by a car", "1 bus(follow by #2, near #2) [1 car()]"},
	{"a bus followed closely by a car", "1 bus(follow by #2, near #2) [1 car()]"},
	{"Turning left.", "1+ object(turn left)"},
	{"", ""},
}

func parse(t *testing.T, v *Vocabulary, text string) *Graph {
	t.Helper()
	graph, err := v.Parse(text)
	if err != nil {
		t.Fatalf("%s: %v", text, err)
	}
	return graph
}

func TestSentencesGiveTheirGraphs(t *testing.T) {
	for _, c := range graphs {
		if graph := parse(t, &Vocabulary{}, c[0]); graph.String() != c[1] || graph.Unknown != nil {
			t.Errorf("%s\n got %s, unknown %q\nwant %s", c[0], graph, graph.Unknown, c[1])
		}
	}
}

func TestUnknownWordsAreListed(t *testing.T) {
	graph := parse(t, &Vocabulary{}, "a Wobbly car is not honking, parked near a giraffe")
	if graph.String() != "1 car(park, near #2) [1 ?()]" || !slices.Equal(graph.Unknown, []string{"Wobbly", "honking", "giraffe"}) {
		t.Errorf("graph %s, unknown %q", graph, graph.Unknown)
	}
}

func TestADatasetBringsItsOwnWords(t *testing.T) {
	var v Vocabulary
	if own, kind, says := v.AddClass("Person_sitting"); own != "person_sitting" || kind != "person" || len(says) != 1 {
		t.Errorf("Person_sitting is %q, a kind of %q", own, kind)
	}
	v.AddClass("forkLift")
	v.AddZone("dock_2")
	v.AddRelationship("lifts")
	v.AddAttribute("loaded", "state", "loaded")
	v.AddWord("stacker", "fork lift")
	v.AddWord("dawdle", "move slowly")
	got := parse(t, &v, "loaded stackers are dawdling in dock 2 and lifting a cube").String()
	if want := "1+ forklift(state loaded, move, slow, in dock_2, lifts #2) [1 cube()]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestAClassDoesNotTakeAColourOrAVerbFromOtherNouns(t *testing.T) {
	var v Vocabulary
	for _, class := range []string{"orange", "crossing", "park", "parked car", "red car"} {
		v.AddClass(class)
	}
	for _, c := range append([][2]string{
		{"a car that is orange", "1 car(color orange)"},
		{"an orange parked van", "1 van(color orange, park)"},
		{"an orange or blue van", "1 van(color orange or color blue)"},
		{"a person crossing", "1 person(cross)"},
		{"a parked car", "1 car(park)"},
		{"an orange near a person", "1 orange(near #2) [1 person()]"},
		{"there are oranges", "1+ orange()"},
		{"a car near a crossing", "1 car(near #2) [1 crossing()]"},
	}, graphs...) {
		if got := parse(t, &v, c[0]).String(); got != c[1] {
			t.Errorf("%s\n got %s\nwant %s", c[0], got, c[1])
		}
	}
	if _, kind, says := v.AddClass("parked car"); kind != "car" || len(says) != 1 || says[0].Name != "park" {
		t.Errorf("a parked car is a %s with %v", kind, says)
	}
}

func TestLimitsAreRefused(t *testing.T) {
	for _, text := range []string{strings.Repeat("é", MaxLength+1), strings.Repeat("a car, ", MaxNodes+1), "101 cars"} {
		var refusal *fault.Error
		if _, err := new(Vocabulary).Parse(text); !errors.As(err, &refusal) || refusal.Code != fault.OverLimit {
			t.Errorf("%.20s: error %v", text, err)
		}
	}
}
