package describe_test

import "testing"

func TestAQuestionIsReadAsItsStatement(t *testing.T) {
	r := traffic()
	for question, statement := range map[string]string{
		"Did any van fail to give way to a pedestrian?": "a van fails to give way to a pedestrian",
		"When is the road completely empty?":            "the road is empty",
		"Are there more than 3 cars on the crossing?":   "more than 3 cars are on the crossing",
		"Is the car behind a bus braking?":              "the car behind a bus is braking",
		"Is a car behind a bus?":                        "a car is behind a bus",
		"Was a van overtaken by a bus?":                 "a van is overtaken by a bus",
		"Are all cars stopped?":                         "all cars are stopped",
		"Are a car and a van side by side?":             "a car and a van are side by side",
		"Has any van ever crossed stop_east?":           "a van crosses stop_east",
		"Does the bus stop at the crossing?":            "the bus stops at the crossing",
		"Is a car not moving?":                          "a car is not moving",
		"Is the speed of a car over 50 km/h?":           "the speed of a car is over 50 km/h",
		"Where is the bus?":                             "the bus",
		"How often do cars brake?":                      "cars brake",
	} {
		want, err := r.Exact(statement)
		if err != nil {
			t.Fatal(err)
		}
		wantReadings(t, r, [][2]string{{question, want.Query.String()}})
	}
	for _, question := range []string{
		"Doesn't a car stop?", "Does a car not move?", "Has a car not stopped?", "Are all cars on the road stopped?", "Is",
	} {
		if reading, err := r.Exact(question); err == nil {
			t.Errorf("%q is read as %s", question, reading.Query)
		}
	}
}
