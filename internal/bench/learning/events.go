package learning

// Event is a hidden query with a short name.
type Event struct{ Name, Query string }

// StreetEvents are events of the generated street. Their thresholds are neither the defaults nor, mostly, among those that synthesis tries.
var StreetEvents = []Event{
	{"passing in the picture", "(Car(a), Van(b), LeftOf(a, b)); Duration(RightOf(a, b), 10)"},
	{"red car by a cyclist", "Car(a), Color(a, 'red'), Cyclist(b), Near(a, b, 7m)"},
	{"lane change", "(Car(a), Inside(a, 'east_outer')); Inside(a, 'east_inner')"},
	{"yielding", "Duration((Car(a), Stopped(a), Pedestrian(b), Inside(b, 'crossing')), 1.3s)"},
	{"speeding", "Car(a), Moving(a, 55km/h)"},
	{"close following", "Duration((Van(a), Follows(a, b, 17m)), 0.9s)"},
	{"long stop", "Duration((Van(a), Stopped(a, 1.2m/s), Not(Inside(a, 'parking'))), 3.4s)"},
	{"quick passage", "Within((Van(a), Inside(a, 'crossing')); Disappears(a), 1.9s)"},
}

// RareEvents each occur in roughly one in 500 segments of the street.
var RareEvents = []Event{
	{"van overtakes cyclist", "Van(a), Cyclist(b), Overtakes(a, b, 3m)"},
	{"red car overtakes cyclist", "Car(a), Color(a, 'red'), Cyclist(b), Overtakes(a, b, 3m)"},
	{"van changes lane", "(Van(a), Inside(a, 'east_outer')); Inside(a, 'east_inner')"},
	{"van turns off as a bus drives by", "Van(a), Enters(a, 'side_street'), Bus(b), Moving(b)"},
}

// DescribedEvents are events of the street, each named by what a person might type to ask for it.
var DescribedEvents = []Event{
	{"a car waits while a pedestrian is on the crosswalk", "Duration((Car(a), Stopped(a), Pedestrian(b), Inside(b, 'crossing')), 1s)"},
	{"a van turns into the side street", "Van(a), Enters(a, 'side_street')"},
	{"a car follows a bus", "Duration((Car(a), Bus(b), Follows(a, b, 20m)), 1s)"},
	{"a bus stops", "Bus(a), Moving(a); Stopped(a)"},
	{"a van is braking", "Van(a), Braking(a, 2m/s2)"},
}
