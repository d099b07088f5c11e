package integration

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

// A video's answer depends on that video alone.

// tenthOfAMetre calibrates frames of 200x120 at ten pixels to the metre.
const tenthOfAMetre = `[{"x": 0, "y": 0, "ground_x": 0, "ground_y": 12},
	{"x": 200, "y": 0, "ground_x": 20, "ground_y": 12},
	{"x": 200, "y": 120, "ground_x": 20, "ground_y": 0}, {"x": 0, "y": 120, "ground_x": 0, "ground_y": 0}]`

// loadCreeper adds a video whose car, in frames of 200x120, would be 100 pixels wide and move 10 in a second.
// That is a tenth of its width, which is at rest, but under tenthOfAMetre a metre, which is not.
func loadCreeper(db *pgtest.Database, video, camera string, width, height int) {
	rows := fmt.Sprintf(`select '%s' as video, f as frame, 1 as id, 'car' as class,
		f * k as x1, 10 * k as y1, (f + 100) * k as x2, 50 * k as y2
		from generate_series(0, 39) f, (values (%d / 200.0)) scale (k)`, video, width)
	db.Exec("select equivocal.load('d', $1, $2, $3, 10, 'whole')", rows, width, height)
	db.Exec("select equivocal.set_videos('d', $1)", []map[string]string{{"video": video, "camera": camera}})
}

func wantVideos(t *testing.T, db *pgtest.Database, query, want string) {
	t.Helper()
	compact := pgtest.Column[string](db, pgtest.Value[string](db, "select equivocal.query_sql('d', $1)", query))
	slices.Sort(compact)
	for how, got := range map[string]string{
		"find":          videosFound(db, "d", query),
		"find_segments": strings.Join(segmentsFound(db, "d", query), " "),
		"compact SQL":   strings.Join(compact, " "),
	} {
		if got != want {
			t.Errorf("%s by %s is in %q, want %q", query, how, got, want)
		}
	}
}

func TestDefaultThresholdsAreEachVideosOwn(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "metric", "north", 200, 120)
	db.Exec("select equivocal.calibrate('d', $1)", tenthOfAMetre)
	const score = "select coalesce(max(score), 0) from equivocal.search('d', $1) where segment = $2"
	const sentence = "a stopped car"
	alone := pgtest.Value[float64](db, score, sentence, "metric")
	loadCreeper(db, "plain", "south", 200, 120)

	wantVideos(t, db, "Moving(a)", "metric")
	wantVideos(t, db, "Stopped(a)", "plain")
	among := pgtest.Value[float64](db, score, sentence, "metric")
	plain := pgtest.Value[float64](db, score, sentence, "plain")
	if among != alone || plain <= alone {
		t.Errorf("a description scored %v, and then %v beside a video with %v", alone, among, plain)
	}
	const explained = "select bool_and(holds) from equivocal.explain('d', $1, 'metric')"
	for _, query := range []string{"Moving(a)", "Moving(a, 0.9m/s)"} {
		if !pgtest.Value[bool](db, explained, query) {
			t.Errorf("explain denies %s", query)
		}
	}
	reading := pgtest.Value[string](db, "select r::text from equivocal.read_query('d', 'Stopped(a)') r")
	if !strings.Contains(reading, "0.5m/s (in videos without metres, a is slower than 0.2 widths/s") {
		t.Errorf("it reads %s", reading)
	}
}

func TestDescriptionsGoByEachVideosOwnNames(t *testing.T) {
	db := pgtest.NewDatabase(t)
	// In each video, 1 stands still and 2 walks across the picture.
	load := func(dataset, video, columns string) {
		rows := fmt.Sprintf(`select '%s' as video, f as frame, id, %s 20 + 3 * f * (id - 1) as x1, 30 * id as y1,
			30 + 3 * f * (id - 1) as x2, 30 * id + 25 as y2
			from generate_series(0, 49) f, generate_series(1, 2) id`, video, columns)
		db.Exec("select equivocal.load($1, $2, 200, 120, 10, 'whole')", dataset, rows)
	}
	load("mixed", "fine", `(array['suv', 'pedestrian'])[id] as class, 'parked' as "the ""state""",`)
	db.Exec("select equivocal.set_zone('mixed', 'crosswalk', '[[0,0],[9,0],[9,9],[0,9]]', video => 'fine')")
	for video, columns := range map[string]string{"coarse": "(array['car', 'person'])[id] as class,", "bare": ""} {
		load("mixed", video, columns)
		load(video, video, columns)
		for _, sentence := range []string{"an SUV", "a pedestrian", "a parked car", "a person crosses"} {
			for _, call := range []string{
				"select (score, objects)::text from equivocal.search($1, $2) where segment = $3",
				"select (object, score)::text from equivocal.locate($1, $3, $2)",
			} {
				alone := pgtest.Column[string](db, call, video, sentence, video)
				among := pgtest.Column[string](db, call, "mixed", sentence, video)
				if len(alone) == 0 || !slices.Equal(alone, among) {
					t.Errorf("%q in %s gives %q alone, and %q among others", sentence, video, alone, among)
				}
			}
		}
	}
	notes := pgtest.Value[[]string](db, "select equivocal.sentence_notes('mixed', 'an SUV')")
	if !slices.Contains(notes, `"an SUV" can be any car: the video has no class for suv (in videos like "coarse")`) {
		t.Errorf("the notes are %q", notes)
	}
}

func TestFollowingAHintLeavesOtherVideosTheirRateAndSize(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "known", "north", 200, 120)
	db.Exec(`select equivocal.load('d', 'select ''bare'' video, 0 frame, 1 id, 0 x1, 0 y1, 9 x2, 9 y2')`)
	toPaste := strings.NewReplacer("set it with: ", "", "RATE", "25", "WIDTHxHEIGHT", "640x480").Replace
	db.Exec(toPaste(db.Refused("select equivocal.find('d', 'Moving(a)', '{bare}')").Hint))
	pasteInShell(t, db, toPaste(hintOf(t, db.CLI("find", "d", "Left(a)"))))
	got := pgtest.Column[string](db, "select concat_ws(' ', video, fps, width) from equivocal.videos order by 1")
	if !slices.Equal(got, []string{"bare 25 640", "known 10 200"}) {
		t.Errorf("the videos are %q", got)
	}
}

func TestBoundQueriesRefuseVideosWhoseSitesTheyLack(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "n1", "north", 200, 120)
	db.Exec(`select equivocal.calibrate('d', $1), equivocal.set_zone('d', 'all', '[[0,0],[200,0],[200,99],[0,99]]'),
		equivocal.set_zone('d', 'own', '[[0,0],[200,0],[200,99],[0,99]]', camera => 'north')`, tenthOfAMetre)
	sql := func(query string) string {
		return pgtest.Value[string](db, "select equivocal.query_sql('d', $1)", query)
	}
	scoped := []string{sql("Moving(a)"), sql("Moving(a, 1km/h)"), sql("Inside(a, 'own')")}
	general := []string{sql("Inside(a, 'all')"), sql("Car(a)")}
	loadCreeper(db, "s1", "south", 200, 120)
	for _, statement := range scoped {
		wantRefusal(t, db, statement, "55000", `"s1"`, "bind it again")
		if got := pgtest.Column[string](db, statement+" and video = 'n1'"); len(got) != 1 {
			t.Errorf("%s gives %q", statement, got)
		}
	}
	for _, statement := range general {
		if got := pgtest.Column[string](db, statement); len(got) != 2 {
			t.Errorf("%s gives %q", statement, got)
		}
	}
	const current = `select segment from equivocal.segments where dataset = 'd'
		and equivocal.segment_match(scene, boxes, (select equivocal.bind('d', 'Moving(a)')))`
	if got := pgtest.Column[string](db, current); !slices.Equal(got, []string{"n1"}) {
		t.Errorf("bound afresh, it gives %q", got)
	}
	loadCreeper(db, "large", "south", 600, 360)
	wantRefusal(t, db, general[0], "55000", `"large"`, "bind it again")
}

func TestCompactSQLRefusesAVideoWhoseCameraHasChanged(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "n1", "north", 200, 120)
	loadCreeper(db, "n2", "north", 200, 120)
	loadCreeper(db, "s1", "south", 200, 120)
	db.Exec(`select equivocal.set_zone('d', 'own', '[[0,0],[200,0],[200,99],[0,99]]', camera => 'north')`)
	statement := pgtest.Value[string](db, "select equivocal.query_sql('d', 'Inside(a, ''own'')')")
	db.Exec("delete from equivocal.videos where video = 'n2'")
	db.Exec("set parallel_setup_cost = 0; set parallel_tuple_cost = 0; set min_parallel_table_scan_size = 0")
	if plan := pgtest.Column[string](db, "explain "+statement); !strings.Contains(fmt.Sprint(plan), "Gather") {
		t.Errorf("the plan is not parallel: %s", plan)
	}
	if got := pgtest.Column[string](db, statement); !slices.Equal(got, []string{"n1"}) {
		t.Errorf("it gives %q", got)
	}
	db.Exec("update equivocal.videos set camera = 'north' where video = 's1'")
	wantRefusal(t, db, statement, "55000", `"s1"`, "bind it again")
	wantVideos(t, db, "Inside(a, 'own')", "n1 s1")
}

func TestADescriptionScoresAVideoAsItWouldAlone(t *testing.T) {
	db := pgtest.NewDatabase(t)
	load := func(dataset, video, class, colour string) {
		db.Exec("select equivocal.load($1, $2, 200, 120, 10, 'whole')", dataset, fmt.Sprintf(`select '%s' as video,
			f as frame, 1 as id, '%s' as class, 3 * f as x1, 10 as y1, 3 * f + 20 as x2, 30 as y2 %s
			from generate_series(0, 39) f`, video, class, colour))
	}
	videos := [][3]string{
		{"plain", "car", ""}, {"red", "car", ", 'red' as color"}, {"silver", "car", ", 'silver' as color"},
		{"van", "van", ", 'gray' as color"}, {"walker", "person", ""}, {"pedestrian", "pedestrian", ""},
	}
	for _, v := range videos {
		load(v[0], v[0], v[1], v[2])
		load("all", v[0], v[1], v[2])
	}
	const score = "select coalesce(max(score), 0) from equivocal.search($1, $2) where segment = $3"
	for _, sentence := range []string{
		"a red car", "a gray car", "a light car", "a car that is not red", "no vans", "a stopped car and no vans",
		"a car and a bus and no vans", "no red cars", "a car near a van", "a car that is not near a van",
	} {
		for _, v := range videos {
			alone, among := pgtest.Value[float64](db, score, v[0], sentence, v[0]),
				pgtest.Value[float64](db, score, "all", sentence, v[0])
			if alone != among {
				t.Errorf("%q scores %s %v alone, and %v among others", sentence, v[0], alone, among)
			}
		}
	}
	if got := pgtest.Value[float64](db, score, "plain", "no vans", "plain"); got != 1 {
		t.Errorf("no vans scores %v where there is none", got)
	}
	const train = `select (before, after, weights)::text from equivocal.train_weights($1,
		'[{"segment": "walker", "sentence": "a red pedestrian", "objects": ["1"]}]')
		t (examples, before, after, weights)`
	alone, among := pgtest.Value[string](db, train, "walker"), pgtest.Value[string](db, train, "all")
	if alone != among {
		t.Errorf("training gives %s alone, and %s among others", alone, among)
	}
}

func TestZonesAndCalibrationsAreScaledToEachVideo(t *testing.T) {
	const bay = "[[45,45],[95,45],[95,55],[45,55]]"
	for name, afterDrawing := range map[string]string{
		"recorded": "",
		"from a dump": "update equivocal.zones set width = null, height = null; " +
			"update equivocal.calibrations set width = null, height = null",
	} {
		t.Run(name, func(t *testing.T) {
			db := pgtest.NewDatabase(t)
			loadCreeper(db, "small", "north", 200, 120)
			db.Exec("select equivocal.calibrate('d', $1), equivocal.set_zone('d', 'bay', $2, camera => 'north')",
				tenthOfAMetre, bay)
			db.Exec(afterDrawing)
			loadCreeper(db, "large", "north", 600, 360)
			const query = "Duration((Inside(a, 'bay'), Moving(a, 0.9m/s), Stopped(a, 1.1m/s)), 3s)"
			wantVideos(t, db, query, "large small")

			zones, err := driver(t, db).Zones(t.Context(), "d", client.Scope{Video: "large"})
			if err != nil || zones[0].Paths[0][0] != (client.Point{X: 135, Y: 135}) {
				t.Fatalf("in the large video: %v, %v", zones, err)
			}
			wantRefusal(t, db, "select equivocal.set_zone('d', 'bay', '"+bay+"', camera => 'north')",
				"22023", "frame_size")
			if err := driver(t, db).SetZones(t.Context(), "d", zones...); err != nil {
				t.Fatal(err)
			}
			wantVideos(t, db, query, "large small")
			db.CLI("zone", "add", "d", "bay", "90,90 190,90 190,110 90,110",
				"--camera", "north", "--size", "400x240").OK()
			wantVideos(t, db, query, "large small")

			loadCreeper(db, "square", "north", 200, 200)
			for _, misfit := range []string{"Inside(a, ''bay'')", "Moving(a)"} {
				wantRefusal(t, db, "select equivocal.find('d', '"+misfit+"')", "55000", `"square"`, "another shape")
			}
			wantVideos(t, db, "Car(a)", "large small square")
			db.Exec("select equivocal.set_dataset('d', 200, 120, only_videos => '{square}')")
			wantVideos(t, db, query, "large small square")
		})
	}
}

func TestCorrectingAFrameSizeMovesNoZone(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "v", "north", 200, 120)
	db.Exec(`select equivocal.calibrate('d', $1), equivocal.set_zone('d', 'bay', '[[45,45],[95,45],[95,55],[45,55]]')`,
		tenthOfAMetre)
	db.Exec("select equivocal.set_dataset('d', 640, 480)")
	wantVideos(t, db, "Inside(a, 'bay'), Moving(a, 0.9m/s), Stopped(a, 1.1m/s)", "v")
}

func TestAZoneOfUnknownSizeAmongSeveralIsRefused(t *testing.T) {
	db := pgtest.NewDatabase(t)
	loadCreeper(db, "small", "north", 200, 120)
	db.Exec("select equivocal.set_zone('d', 'bay', '[[45,45],[95,45],[95,55],[45,55]]')")
	loadCreeper(db, "large", "north", 600, 360)
	db.Exec("update equivocal.zones set width = null, height = null")
	wantRefusal(t, db, "select equivocal.find('d', 'Inside(a, ''bay'')')", "55000", "200x120", "600x360")
}

func TestStandingQueriesAskEachVideoByItself(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	options := liveOptions(nil)
	catchUp := func(want string) string {
		t.Helper()
		notes, err := watchOnce(t, db, options)
		if err != nil {
			t.Fatal(err)
		}
		got := pgtest.Value[string](db, `select coalesce(string_agg(distinct query || ':' || video, ' '), '')
			from equivocal.events where withdrawal is null`)
		if got != want {
			t.Fatalf("events are in %q, want %q; the notes were:\n%s", got, want, notes)
		}
		return notes
	}
	wantNote := func(notes, text string) {
		t.Helper()
		if !strings.Contains(notes, text) {
			t.Errorf("%q is not in:\n%s", text, notes)
		}
	}
	db.Exec(passRows, "a", 0, 49, 99)
	catchUp("")
	db.Exec(`select equivocal.set_videos('live', '[{"video": "a", "camera": "north"}]')`)
	db.Exec(`select equivocal.calibrate('live', $1),
		equivocal.set_zone('live', 'kerb', '[[0,0],[30,0],[30,30],[0,30]]', camera => 'north'),
		equivocal.save_query('live', 'in', 'Inside(a, ''kerb'')'),
		equivocal.save_query('live', 'near', 'Near(a, b, 4m)')`,
		tenthOfAMetre)
	catchUp("in:a near:a")

	db.Exec(passRows, "b", 0, 49, 99)
	notes := catchUp("in:a near:a")
	wantNote(notes, `video "b" has no camera`)
	wantNote(notes, `query "near" cannot be asked of video "b"`)

	db.CLI("set", "live", "--camera", "north").OK()
	db.Exec(passRows, "c", 0, 49, 99)
	catchUp("in:a in:b in:c near:a near:b near:c")
	wantEventsOfFind(t, db)

	db.Exec("select equivocal.drop_calibration('live', camera => 'north')")
	wantNote(catchUp("in:a in:b in:c"), "needs positions in metres")
	db.Exec("select equivocal.drop_zone('live', 'kerb', camera => 'north')")
	wantNote(catchUp(""), `query "in" waits`)
	db.Exec("select equivocal.calibrate('live', $1)", tenthOfAMetre)
	catchUp("near:a near:b near:c")

	db.Exec("select equivocal.save_query('live', 'near', 'Or(Car(a), Van(a))', replace => true)")
	catchUp("near:a near:b near:c")
	db.Exec("delete from boxes where class = 'van' or video = 'b'")
	catchUp("near:a near:c")
}

func TestAWatchedVideoFollowsItsCameraColumn(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec("alter table boxes add camera text default 'north'")
	db.Exec(passRows, "v", 0, 49, 99)
	w := startWatch(t, db, liveOptions(map[string]string{"in": "Inside(a, 'kerb')"}))
	db.Exec("select equivocal.set_zone('live', 'kerb', '[[0,0],[30,0],[30,30],[0,30]]', camera => 'north')")
	w.commit(`insert into boxes (video, frame, track, class, x1, y1, x2, y2) values ('w', 0, '1', 'car', 0, 0, 9, 9)`)
	w.commit("update boxes set camera = 'south' where video = 'v'")
	w.settled()
	wantEqualsLoad(t, db, "boxes")
	if events := wantEventsOfFind(t, db); events != 1 {
		t.Errorf("%d events, want the one of video w", events)
	}
}

func TestAWatchsNextVideoGetsTheCameraInItsName(t *testing.T) {
	t.Parallel()
	db := liveDatabase(t)
	db.Exec(passRows, "north_20260301", 0, 9, 99)
	w := startWatch(t, db, liveOptions(nil))
	db.CLI("set", "live", "--name-pattern", "{camera}_%Y%m%d", "--timezone", "UTC").OK()
	w.commit(passRows, "south_20260302", 0, 9, 99)
	if err := w.stop(); err != nil {
		t.Fatal(err)
	}
	w = startWatch(t, db, liveOptions(nil))
	w.commit(passRows, "west_20260303", 0, 9, 99)
	w.commit(passRows, "odd", 0, 9, 99)
	cameras := pgtest.Column[string](db, "select coalesce(camera, '') from equivocal.videos order by video")
	if !slices.Equal(cameras, []string{"north", "", "south", "west"}) || w.noted(`"odd" has no camera`) != 1 {
		t.Errorf("the cameras are %q, after %q", cameras, w.notes)
	}
}
