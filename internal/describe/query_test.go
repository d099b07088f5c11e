package describe_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"equivocal/fault"
	"equivocal/internal/bench/study"
	"equivocal/internal/describe"
	"equivocal/internal/describe/strict"
	"equivocal/internal/match"
	"equivocal/internal/predicate"
	"equivocal/internal/scene"
	"equivocal/internal/streetsim"
)

// trafficCatalog is that of a street with metres and zones, and of a few mice with body parts.
func trafficCatalog() *predicate.Catalog {
	return &predicate.Catalog{
		Dataset: "d", Sites: streetZones(), Numbers: []string{"score", "nose_x", "nose_y", "tail_x", "tail_y"},
		Kinds: []predicate.Kind{{Video: "v", Has: predicate.Everything &^ predicate.EgoVehicle}},
		Attributes: map[string][]string{
			"class": {"car", "van", "bus", "cyclist", "pedestrian", "mouse"}, "color": {"red", "blue"},
		},
	}
}

func traffic() *describe.Reader {
	r := describe.NewReader(trafficCatalog(), map[string]string{"banger": "red car"})
	r.Saved = map[string]string{
		"rearing":    "Duration(Aspect(x) < 0.5, 1s)",
		"handoff":    "Near(giver, taker); Far(giver, taker)",
		"hovers":     "Within((Car(o0), Bus(o1), Near(o0, o1, 1)), 125)",
		"kerb_crawl": "Car(x), Stopped(x, 2m/s)",
	}
	return r
}

// readings has a sentence and its query on each line, with a tab between.
func readings(t *testing.T) [][2]string { return readingsIn(t, "testdata/readings.tsv") }

func readingsIn(t *testing.T, path string) (all [][2]string) {
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(text)) {
		sentence, want, _ := strings.Cut(strings.TrimSpace(line), "\t")
		all = append(all, [2]string{sentence, want})
	}
	return all
}

func TestSentencesBecomeQueries(t *testing.T) {
	wantReadings(t, traffic(), readings(t))
}

func wantReadings(t *testing.T, r *describe.Reader, want [][2]string) {
	for _, c := range want {
		reading, err := r.Exact(c[0])
		if err != nil {
			t.Errorf("%s\t%v", c[0], err)
		} else if got := reading.Query.String(); got != c[1] {
			t.Errorf("%s\t%s", c[0], got)
		}
	}
}

func TestSentencesOfSportAndAnimalsBecomeQueries(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Attributes = map[string][]string{
		"class": {"player", "ball", "mouse", "rat"}, "team": {"home", "away"}, "sex": {"male", "female"},
		"role": {"resident", "intruder"},
	}
	r := describe.NewReader(catalog, nil)
	wantReadings(t, r, readingsIn(t, "testdata/sport_and_animals.tsv"))
	for _, sentence := range []string{
		"a player is passed the ball", "a player passes twice", "a player passes the ball into the road",
		"a player passes to a teammate at over 10 m/s", "a player runs past an opponent with the ball",
		"a player is behind stop_east", "the nearest opponent is over 10 m from a player",
		"a player loses the ball to a teammate",
		"a player passes nearest opponent", "a player runs less than 5 m in under 3 s", "a cross into the road",
	} {
		if reading, err := r.Exact(sentence); err == nil {
			t.Errorf("%q is read as %s", sentence, reading.Query)
		}
	}
	if plan, err := r.Plan("an away player runs"); err != nil || plan.Ranking != nil {
		t.Errorf(`the ranking, which drops "away", was chosen; error %v`, err)
	}
}

func TestZonesThatShareAnEndingAreOneKind(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Sites = predicate.Sites{All: []predicate.Site{{}}}
	for _, name := range []string{"open_arm_1", "open_arm_2", "closed_arm", "food_tray"} {
		catalog.Sites.All[0].Zones = append(catalog.Sites.All[0].Zones, predicate.Zone{Name: name, Paths: streetZones().All[0].Zones[0].Paths})
	}
	r := describe.NewReader(catalog, nil)
	const either = "Or(Enters(a, 'open_arm_1'), Enters(a, 'open_arm_2'))"
	wantReadings(t, r, [][2]string{
		{"a mouse in an arm", "(Mouse(a), Or(Inside(a, 'closed_arm'), Inside(a, 'open_arm_1'), Inside(a, 'open_arm_2')))"},
		{"three mice in the open arms", "AtLeast(3, a, (Mouse(a), Or(Inside(a, 'open_arm_1'), Inside(a, 'open_arm_2'))))"},
		{"three mice in an open arm",
			"Union(AtLeast(3, a, (Mouse(a), Inside(a, 'open_arm_1'))), AtLeast(3, a, (Mouse(a), Inside(a, 'open_arm_2'))))"},
		{"a mouse enters an open arm twice", "(Mouse(a), " + either + "); Gap(1); " + either},
		{"a mouse enters the same open arm twice", "Union(" +
			"((Mouse(a), Enters(a, 'open_arm_1')); Gap(1); Enters(a, 'open_arm_1')), " +
			"((Mouse(a), Enters(a, 'open_arm_2')); Gap(1); Enters(a, 'open_arm_2')))"},
		{"a mouse leaves an open arm and enters the other open arm", "Union(" +
			"((Mouse(a), Leaves(a, 'open_arm_1')); Inside(a, 'open_arm_2')), " +
			"((Mouse(a), Leaves(a, 'open_arm_2')); Inside(a, 'open_arm_1')))"},
		{"an open arm is empty", "Union(No(a, Inside(a, 'open_arm_1')), No(a, Inside(a, 'open_arm_2')))"},
	})
	for _, sentence := range []string{
		"a mouse in the tray", "a mouse in the other arm", "a mouse never enters the same arm", "mice in different arms",
	} {
		if reading, err := r.Exact(sentence); err == nil {
			t.Errorf("%q is read as %s", sentence, reading.Query)
		}
	}
}

func TestAnAnimalFacesTheWayOfItsHead(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Numbers = append(catalog.Numbers, "neck_x", "neck_y")
	wantReadings(t, describe.NewReader(catalog, nil), [][2]string{
		{"a mouse faces another mouse's tail", "(Mouse(a), Mouse(b), Near(a, b.tail, 6), Angle(a.nose, a.neck, b.tail) < 30deg)"},
		{"a pedestrian faces a car", "(Pedestrian(a), Car(b), Near(a, b, 15m), Abs(Bearing(a, b)) < 30deg)"},
	})
}

func TestPointsTakeTheLengthOfTheirClass(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Kinds[0].Has &^= predicate.BoxSize
	catalog.Attributes = map[string][]string{"class": {"mouse", "rat"}}
	r := describe.NewReader(catalog, nil)
	r.Lengths = map[string]float64{"mouse": 0.08, "rat": 0.2}
	wantReadings(t, r, [][2]string{
		{"a mouse freezes", "Duration((Mouse(a), Stopped(a, 0.024m/s)), 0.3s)"},
		{"a mouse freezes, assuming a body length of 10 cm", "Duration((Mouse(a), Stopped(a, 3cm/s)), 0.3s)"},
	})
	if reading, err := r.Exact("an animal freezes"); err == nil {
		t.Errorf("animals of two sizes are read as %s", reading.Query)
	}
}

func TestANoteTellsHowFarApartTwoObjectsMayAct(t *testing.T) {
	for sentence, want := range map[string]string{
		"a van turns and then a bus turns":           "at most 10s",
		"a van turns before a bus turns":             "at most 10s",
		"a van turns and later a bus turns":          "however far apart",
		"a mouse turns before another mouse circles": "however far apart",
	} {
		reading, err := traffic().Exact(sentence)
		if err != nil || !strings.Contains(strings.Join(reading.Notes, "\n"), want) {
			t.Errorf("%q gives %v, error %v", sentence, reading, err)
		}
	}
}

func TestABodyLengthLeavesPeopleInMetres(t *testing.T) {
	wantReadings(t, traffic(), [][2]string{
		{"a pedestrian runs, assuming a body length of 170 cm", "Duration((Pedestrian(a), Moving(a, 2.3m/s)), 0.3s)"},
	})
}

func TestAnUnnamedRunnerIsAPerson(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Attributes = map[string][]string{"class": {"car", "pedestrian"}}
	r := describe.NewReader(catalog, nil)
	wantReadings(t, r, [][2]string{{"running", "Duration((Pedestrian(a), Moving(a, 2.3m/s)), 0.3s)"}})
	if plan, err := r.Plan("running"); err != nil || plan.Ranking != nil {
		t.Errorf("the ranking, which takes cars too, was chosen; error %v", err)
	}
}

func TestAClearanceIsNotMeasuredBetweenCentres(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Kinds[0].Has &^= predicate.Footprints
	r := describe.NewReader(catalog, nil)
	for _, sentence := range []string{"a car passes within 1.5 m of a cyclist", "a car stops under 4 m behind a van"} {
		if reading, err := r.Exact(sentence); err == nil || !strings.Contains(err.Error(), "sizes") {
			t.Errorf("%s: %v, error %v", sentence, reading, err)
		}
	}
	reading, err := r.Exact("a car within 10 m of a van")
	if err != nil || !strings.Contains(strings.Join(reading.Notes, ""), "centres") {
		t.Errorf("%+v, error %v", reading, err)
	}
}

func TestAHeadingThatLapsesIsNoted(t *testing.T) {
	for _, sentence := range []string{
		"a pedestrian crosses in front of a stopped bus", "a bus stops, then a pedestrian crosses in front of it",
	} {
		reading, err := traffic().Exact(sentence)
		if err != nil || !strings.Contains(strings.Join(reading.Notes, ""), "no headings") {
			t.Errorf("%s: %+v, error %v", sentence, reading, err)
		}
	}
}

func TestTwoLaneChangesFollowOneAnother(t *testing.T) {
	reading, err := traffic().Exact("a car changes lanes twice")
	if err != nil {
		t.Fatal(err)
	}
	var routes []string
	for _, form := range reading.Query.Forms() {
		var lanes []string
		for _, step := range form.Steps {
			lanes = append(lanes, step.Conditions[len(step.Conditions)-1].Values[0].Text)
		}
		routes = append(routes, strings.Join(slices.Compact(lanes), " "))
	}
	want := []string{
		"east_inner east_outer east_inner", "east_outer east_inner east_outer",
		"west_inner west_outer west_inner", "west_outer west_inner west_outer",
	}
	if !slices.Equal(routes, want) {
		t.Errorf("the routes are %q", routes)
	}
}

func TestHumanScalesAreKeptFromSmallAnimals(t *testing.T) {
	catalog := trafficCatalog()
	catalog.Attributes = map[string][]string{"class": {"mouse"}, "sex": {"male", "female"}}
	wantReadings(t, describe.NewReader(catalog, nil), [][2]string{
		{"the male stands", "Duration((Sex(a, 'male'), Stopped(a, 0.3)), 0.3s)"},
	})

	catalog.Kinds[0].Has = catalog.Kinds[0].Has&^predicate.BoxSize | predicate.OwnScale
	for _, class := range []string{"mouse", "larva"} {
		catalog.Attributes["class"] = []string{class}
		r := describe.NewReader(catalog, nil)
		wantReadings(t, r, [][2]string{
			{"the male moves at under 2 cm/s", "Duration((Sex(a, 'male'), Speed(a) > 0m/s, Speed(a) < 2cm/s), 0.3s)"},
		})
		const ending = ", assuming a body length of 8 cm"
		for sentence, want := range map[string]string{
			"freezing":                  "Duration(Stopped(a, 2.4cm/s), 0.3s)",
			"going through the road":    "(Moving(a, 2.4cm/s), Inside(a, 'road'))",
			"a male touches a female":   "(Sex(a, 'male'), Sex(b, 'female'), Near(a, b, 8cm))",
			"a male overtakes a female": "(Sex(a, 'male'), Sex(b, 'female'), Overtakes(a, b, 20cm))",
			"a male follows a female": "Duration((Sex(a, 'male'), Sex(b, 'female'), Moving(a, 2.4cm/s), " +
				"Moving(b, 1.6cm/s), SameDirection(a, b), BackOf(a, b, 48cm), Abs(DistanceLeft(a, b)) < 8cm), 0.5s)",
		} {
			if reading, err := r.Exact(sentence + "."); err == nil || !strings.Contains(err.Error(), sentence+ending) {
				t.Errorf("%s: %v, error %v", sentence, reading, err)
			}
			wantReadings(t, r, [][2]string{{sentence + ending, want}})
		}
		for _, sentence := range []string{"a male nearly hits a female", "a male crosses the path of a female"} {
			if reading, err := r.Exact(sentence); err == nil {
				t.Errorf("they are as large as cars in %s", reading.Query)
			}
		}
		plan, err := r.Plan("the male approaches the female")
		if err != nil || !strings.Contains(strings.Join(plan.Notes(), ""), ending) {
			t.Errorf("a search of %s is in metres: %+v, error %v", class, plan, err)
		}
	}
}

// Each word that carries meaning is left out, and put in the place of each of its kind, in every sentence.
func TestEveryContentWordChangesTheQuery(t *testing.T) {
	kinds := [][]string{
		{"car", "van", "bus", "cyclist", "pedestrian", "mouse"}, {"cars", "vans", "pedestrians", "mice"},
		{"red", "blue"},
		{"crossing", "road", "east_inner", "east_outer", "side_street", "stop_east"}, {"left", "right"},
		{"nose", "tail"},
		{"stops", "brakes", "accelerates", "turns", "runs", "waits", "loiters", "queues", "rears"},
		{"enters", "leaves", "crosses", "blocks"}, {"follows", "overtakes", "tailgates", "chases", "approaches"},
		{"more", "less"}, {"over", "under"}, {"faster", "slower"}, {"least", "most"}, {"before", "after", "while"},
		{"m", "cm", "s", "min", "mph", "km/h", "m/s2"}, {"two", "three"}, {"2", "3", "3.5", "5", "10", "50"},
		{"not", "never"}, {"no"}, {"fails"}, {"without"}, {"hard"}, {"twice"}, {"together"}, {"empty"}, {"wrong"},
		{"behind", "near"}, {"parked"}, {"average"}, {"outside"},
	}
	// These say the same in other words.
	synonymous := []string{
		"a car enters stop_east without stopping", "a car that not enters the crossing",
		"a car that never crosses the crossing", "a pedestrian loiters for 2 min", "pedestrians walk together",
		"cars side by side", "mice face each other", "vans driving abreast",
		"a car goes from east_inner to side_street in 3 s",
		"a car is never overtaken", "a car slows from 50 to 20 km/h",
		"a bus waits to let a cyclist pass",
		"a car stops for an oncoming bus", "a car waits to turn for 10 s", "a car stops and does never move again",
		"a car enters the crossing and does never leave within 10 s",
		"a car takes 8 s to get from east_inner to side_street", "buses with a dwell time 10 s at the crossing",
		"traffic waits for 30 s", "traffic loiters for 30 s", "a car not stops for more than 2 s",
		"a car crosses the crossing in 3 s without stopping",
		"a car enters stop_east without stopping for 2 s", "a car stops and then enters stop_east without stopping",
	}
	r, tried := traffic(), 0
	for _, c := range readings(t) {
		words := strings.Fields(c[0])
		for i, word := range words {
			kind := slices.IndexFunc(kinds, func(kind []string) bool { return slices.Contains(kind, word) })
			if kind < 0 {
				continue
			}
			for _, other := range append([]string{"", "wobbly", word + " wobbly"}, kinds[kind]...) {
				changed := strings.Join(slices.Concat(words[:i], strings.Fields(other), words[i+1:]), " ")
				if slices.Contains(synonymous, changed) {
					continue
				}
				reading, err := r.Exact(changed)
				if tried++; other != word && err == nil && reading.Query.String() == c[1] {
					t.Errorf("%q and %q are both %s", c[0], changed, c[1])
				}
			}
		}
	}
	if tried < 1000 {
		t.Errorf("only %d sentences were tried", tried)
	}
}

// Sentences that are spliced from the good ones get deep into the grammar, which random words do not.
func TestSplicedSentencesAreRefusedOrRun(t *testing.T) {
	r, all, rng := traffic(), readings(t), rand.New(rand.NewPCG(1, 1))
	joints := append(strict.Words(), slices.Repeat([]string{"and", "or", "then", "while", "not", "never", "that",
		"with", ""}, 60)...)
	for range 250 {
		var words []string
		for i := range 2 + rng.IntN(2) {
			some := strings.Fields(all[rng.IntN(len(all))][0])
			words = append(append(words, some[rng.IntN(min(len(some), 1+3*i)):]...), joints[rng.IntN(len(joints))])
		}
		sentence := strings.Join(words[:len(words)-1], " ")
		reading, err := r.Exact(sentence)
		if _, refused := errors.AsType[*fault.Error](err); refused {
			continue
		}
		if err != nil {
			t.Fatalf("%s: %v", sentence, err)
		}
		if _, err := match.Bind(reading.Query, trafficCatalog()); err != nil {
			t.Errorf("%s: %s: %v", sentence, reading.Query, err)
		}
	}
}

func TestRefusalsNameTheWordsAndOfferTheNearest(t *testing.T) {
	for sentence, want := range map[string][]string{
		"a cyclist without a helmet":                                {"helmet", "'a cyclist'", "Cyclist(a)"},
		"a car honks":                                               {`"honks"`, "'a car'", "create_task('d', 'honks')"},
		"a car pretends to stop":                                    {`"pretends"`, "'a car';"},
		"an SUV brakes":                                             {`"an SUV"`, "'a car brakes'"},
		"a vechicle stops":                                          {"'a vehicle stops'"},
		"a bus is overtaken by two vans":                            {"one frame"},
		"a van waits on the road while a car approaches it":         {"approaches it"},
		"a toddler":                                                 {"'a pedestrian'"},
		"a car stops at most twice":                                 {"at most twice"},
		"a car pulls out behind a bus":                              {`"behind a bus"`},
		"a car drives around":                                       {`"around"`},
		"a van reverses":                                            {"reverses"},
		"a purple car":                                              {`"purple"`},
		"a car behind a tram":                                       {"no tram"},
		"a car on the sidewalk":                                     {"no zone for sidewalk"},
		"a car near the bus stop":                                   {"stop"},
		"two cars cross the crossing without stopping":              {"only one object"},
		"two pedestrians cross the road while no car is near":       {"one object", "'two pedestrians cross the road'"},
		"a car tailgates a van through stop_east":                   {"only one of them"},
		"a car stops, then enters the crossing before a bus does":   {"there first"},
		"a car enters the crossing before any other car does":       {"does"},
		"a cyclist crosses the road":                                {"no direction"},
		"a car backs into the parking":                              {"backs into"},
		"a car stops briefly while a pedestrian crosses":            {"overlap", "'a car stops briefly'"},
		"a car turns, then stops, then leaves the road within 30 s": {`"within 30 s"`},
		"no car waits for more than 10 s":                           {"one object or of all"},
		"a van passes a car that has stopped for 10 s":              {"all the time"},
		"a pedestrian never leaves the road for over 10 s":          {"leaves the road"},
		"a car stops blocking the crossing":                         {"blocking"},
		"a car stops overtaking a bus":                              {"no end"},
		"a car does not stop following a bus":                       {"stop following"},
		"a car starts to overtake a bus while a van brakes":         {"as it starts"},
		"a car is no longer near any bus":                           {"no longer", "'a car';"},
		"a car turns after a bus":                                   {"bus"},
		"a car faster than 3 m":                                     {"3 m"},
		"three cars enter the crossing":                             {"one frame"},
		"a car runs a red light":                                    {"red light"},
		"all mice enter side_street":                                {"side_street"},
		"a car follows a bus while a van overtakes it":              {"overtakes it"},
		"a car heading west in east_inner":                          {"the wrong way"},
		"a car waits until a pedestrian has crossed":                {"has crossed"},
		"a pedestrian never loiters":                                {"frame by frame"},
		"no car yields":                                             {"does not"},
		"a car never stops before entering the crossing":            {"does not"},
		"a car never stops behind a bus":                            {"behind a bus"},
		"a car does not turn into side_street":                      {"say never"},
		"a car follows a parked van":                                {"both objects to move"},
		"a pedestrian in front of a parked car":                     {"which way"},
		"the number of cars on the road":                            {"road"},
		"a car always stops on the road":                            {`"always"`},
		"a car is not always moving":                                {"always"},
		"a car always follows a bus":                                {"only of a place"},
		"no car crosses stop_east":                                  {"add a time"},
		"a car fails to yield to an oncoming bus":                   {"oncoming"},
		"a mouse is sitting":                                        {"pose"},
		"a mouse sniffs another":                                    {"create_task('d', 'sniffs')"},
		"a car does not keep 2 s behind a bus":                      {"2 s behind"},
		"a car does not stay on the road":                           {"on the road"},
		"a car from east_inner that does not enter side_street":     {"several steps"},
		"a car never yields":                                        {"does not"},
		"all cars are red":                                          {"red"},
		"pedestrians near the bus stop":                             {"no zone for bus stop"},
		"a van is still on the road":                                {"still"},
		"a car changes lane to the left":                            {"to the left"},
		"a car stays in lane":                                       {"in lane"},
		"a car stops within 10 m":                                   {"10 m"},
		"a pedestrian near all cars":                                {"all cars"},
		"a car is as slow as a cyclist":                             {"as slow as"},
		"a car changes lane three times":                            {"only once"},
		"a car does not brake until it is on the crossing":          {"until"},
		"a car stops but does not pull away":                        {"frame by frame"},
		"between 4 and 2 cars":                                      {"between 4 and 2"},
		"a pedestrian runs 30 m to the crossing":                    {"30 m"},
		"a pedestrian closer to a car than to any bus":              {"any bus"},
		"a car closer to a lane than to the crossing":               {"several zones"},
		"a pedestrian runs 30 m":                                    {"distance travelled", "'a pedestrian runs 30 m in 5 s'"},
		"a red car honks down the road":                             {"'a red car"},
		"a honking car":                                             {"create_task('d', 'honking')"},
		"a car turns, stops within 5 s and then starts":             {`"within 5 s"`, "'a car turns, stops and then starts'"},
		"a car stops for 3 s, then 5 s later starts":                {`"5 s later"`},
		"a car accelerates from over 10 to over 40 km/h":            {"from over 10"},
		"a handoff from a pedestrian":                               {"from a pedestrian"},
		"a mouse never rears":                                       {"frame by frame"},
		"a mouse enters the road without rearing":                   {"frame by frame"},
		"grooming on the road":                                      {"create_task('d', 'grooming')"},
		"a car drives past side_street":                             {"beside the way", "'a car drives beside side_street'"},
		"a pedestrian stops after the crossing":                     {"beside the way"},
		"a pedestrian walks along stop_east":                        {"crossing of a line"},
		"a car turning left yields to an oncoming car":              {"before or after", "'a car yields to an oncoming car'"},
		"a car leaves the road without visiting the parking":        {"no clear start"},
		"a mouse goes straight from the road to side_street":        {"whole path"},
		"a car is faster than the other cars":                       {"the other cars"},
		"cars with an average speed above 40 km/h":                  {"40 km/h during 5 s'"},
		"a pedestrian walks without moving":                         {"contradicts itself"},
		"objects":                                                   {"no condition"},
		"a moving car that is stationary":                           {"contradicts itself"},
		"a car is parked and moving":                                {"contradicts itself"},
		"a car is stopped and moving":                               {"contradicts itself"},
		"a van approaches a bus while the bus moves away":           {"contradicts itself"},
		"a red car that is not red":                                 {"with Color(a, 'red')"},
		"a car tailgates a van into the crossing":                   {"'a car tailgates a van'"},
		"two cars cross the crossing in under 2 s":                  {"only one crossing"},
		"a car turns after a van stops and before a bus stops":      {"before a bus stops"},
		"a red car that is blue":                                    {"contradicts itself"},
		"a car over 50 km/h and under 20 mph":                       {"contradicts itself"},
		"a car on the road and not on the road":                     {"contradicts itself"},
		"a car on the road and no cars":                             {"contradicts itself"},
		"a bus is kerb crawling":                                    {"contradicts itself"},
		"a car stops for over 5 s but under 2 s":                    {"contradicts itself"},
	} {
		reading, err := traffic().Exact(sentence)
		refusal, ok := errors.AsType[*fault.Error](err)
		if !ok {
			t.Errorf("%s: %v, error %v", sentence, reading, err)
			continue
		}
		for _, words := range want {
			if said := refusal.Message + " " + refusal.Hint; !strings.Contains(said, words) {
				t.Errorf("%s: %q lacks %q", sentence, said, words)
			}
		}
	}
}

func TestASearchRanksOnlyWhatItCanCheck(t *testing.T) {
	for sentence, want := range map[string]string{
		"a red car waits near a bus":                  "ranking",
		"a wobbly car waits":                          "ranking",
		"a car fails to yield":                        "query 1.00",
		"the crossing is empty for 10 seconds":        "query 1.00",
		"a car goes from east_inner to east_outer":    "query 1.00",
		"a wobbly car brakes at over 3 m/s2":          "query 0.88",
		"a car no faster than 10 km/h":                "query 1.00",
		"a wobbly car no faster than 10 km/h":         "query 0.88",
		"a car is passed by a cyclist":                "query 1.00",
		"anything but a bus on the road":              "query 1.00",
		"a car drives off the road":                   "query 1.00",
		"a car stays on the road":                     "query 1.00",
		"a car that is not near a van":                "ranking",
		"a cyclist is overtaken by a van":             "ranking",
		"a car at walking pace":                       "ranking",
		"a parked van":                                "query 1.00",
		"a car stops behind a van":                    "query 1.00",
		"a car overtakes a parked van":                "query 1.00",
		"a van within 3 m of a bus":                   "query 1.00",
		"a car starts braking":                        "query 1.00",
		"a car crosses the crossing without stopping": "query 1.00",
		"a pedestrian crosses the road":               "query 1.00",
		"a car waits while a pedestrian crosses":      "ranking",
		"a car follows a van along the road":          "query 1.00",
		"a car enters the crossing before a bus does": "query 1.00",
		"a car behind a van":                          "query 1.00",
		"a pedestrian behind a van":                   "ranking",
		"no cars and a wobbly bus":                    "ranking",
		"a cyclist without a helmet":                  "ranking",
		"no car yields":                               "refused",
		"a car drives past side_street":               "refused",
		"no car honks":                                "refused",
		"no wobbly cars":                              "refused",
		"no cars on the sidewalk":                     "refused",
		"at most two cars honk":                       "refused",
		"a car is not moving erratically":             "refused",
		"a car never stops on the sidewalk":           "refused",
		"not all cars are moving":                     "refused",
		"a car pretends to stop":                      "refused",
		"a car avoids the crossing":                   "refused",
		"a car almost stops":                          "refused",
		"a parked car that is moving fast":            "refused",
	} {
		got := "ranking"
		if plan, err := traffic().Plan(sentence); err != nil {
			got = "refused"
		} else if plan.Ranking == nil {
			got = fmt.Sprintf("query %.2f", plan.Reading.Share)
		}
		if got != want {
			t.Errorf("%s: %s, want %s", sentence, got, want)
		}
	}
}

func TestASearchOffersToTeachAVerbThatIsAllItHas(t *testing.T) {
	_, err := traffic().Plan("honking")
	if refusal, ok := errors.AsType[*fault.Error](err); !ok || !strings.Contains(refusal.Hint, "to teach it") {
		t.Errorf("error %v", err)
	}
}

func TestASearchOffersToTeachAVerbAmongKnownWords(t *testing.T) {
	for sentence, want := range map[string]bool{
		"a mouse grooms on the road": true, "a mouse grooms within 5 cm of the road": true, "a wobbly mouse": false,
	} {
		plan, err := traffic().Plan(sentence)
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(plan.Notes(), "\n"); strings.Contains(notes, "create_task(") != want {
			t.Errorf("%s: %s", sentence, notes)
		}
	}
}

func TestAScoreShowsWhatIsMissing(t *testing.T) {
	corpus := corpusOf(t, predicate.Sites{}, street())
	for sentence, want := range map[string]float64{"a bus": 1, "a wobbly bus": 0.5, "a bus without a spoiler": 0.5} {
		found, err := read(t, corpus, sentence).Scorer(t.Context(),
			describe.DefaultWeights()).Match(corpus.Segments["street"])
		if err != nil || found.Score != want {
			t.Errorf("%s scores %v, error %v", sentence, found.Score, err)
		}
	}
}

func TestAGuessAtTheGrammarIsNotedAndScoresLess(t *testing.T) {
	corpus := corpusOf(t, predicate.Sites{}, street())
	plan, err := corpus.Plan("just a bus")
	if err != nil || !strings.Contains(strings.Join(plan.Notes(), ""), "loosely") {
		t.Fatalf("%+v, error %v", plan, err)
	}
	found, err := plan.Ranking.Scorer(t.Context(), describe.DefaultWeights()).Match(corpus.Segments["street"])
	if err != nil || found.Score != 0.5 {
		t.Errorf("it scores %v, error %v", found.Score, err)
	}
}

func TestNeverCoversTheWholeTrack(t *testing.T) {
	corpus := corpusOf(t, predicate.Sites{}, street())
	for sentence, want := range map[string]string{
		"a vehicle that never stops": "turner west", "a vehicle that doesn't move": "parked",
	} {
		if got := foundByQuery(t, corpus, sentence); got != want {
			t.Errorf("%s: found %q, want %q", sentence, got, want)
		}
	}
}

func TestWithoutCoversAWholeVisit(t *testing.T) {
	corpus := corpusOf(t, streetZones(), streetsim.Film("long", streetsim.Options{Seconds: 14, FPS: 10},
		actor("steady", "car", "red", pace(-10, -2, 2, 2)), actor("late", "car", "red", pace(-10, 2, 0, 2))))
	for sentence, want := range map[string]string{
		"a car drives along the road": "late steady", "a car drives along the road without stopping": "steady",
		"a car starts moving toward the crossing": "late",
	} {
		if got := foundByQuery(t, corpus, sentence); got != want {
			t.Errorf("%s: found %q, want %q", sentence, got, want)
		}
	}
}

func foundByQuery(t *testing.T, corpus *study.Corpus, sentence string) string {
	reading, err := corpus.Exact(sentence)
	if err != nil {
		t.Fatal(sentence, err)
	}
	q := reading.Query
	bound, err := match.Bind(q, corpus.Catalog)
	if err != nil {
		t.Fatal(q, err)
	}
	var segments []*scene.Segment
	for _, name := range corpus.Names {
		segments = append(segments, corpus.Segments[name])
	}
	events, err := bound.Matcher(nil).Events(segments)
	if err != nil {
		t.Fatal(q, err)
	}
	var ids []string
	for _, event := range events {
		ids = append(ids, event.Objects[0])
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

func TestQueriesFindWhatSentencesLocate(t *testing.T) {
	for corpus, sentences := range map[*study.Corpus][]string{
		corpusOf(t, predicate.Sites{}, drive()):  {"parked cars", "the vehicle ahead brakes", "oncoming cars", "a pedestrian crossing"},
		corpusOf(t, predicate.Sites{}, street()): {"cars turning left", "vehicles that wait and then move", "vehicles that stop"},
	} {
		for _, sentence := range sentences {
			if found, want := foundByQuery(t, corpus, sentence), located(t, corpus, sentence); found != want || want == "" {
				t.Errorf("%s: the query finds %q, the sentence %q", sentence, found, want)
			}
		}
	}
}
