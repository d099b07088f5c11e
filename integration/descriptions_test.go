package integration

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/describe"
	"equivocal/internal/streetsim"
	"equivocal/tracks"
)

// describedStreets has a red car that drives past a parked white van in "busy", the van alone in "quiet", and a bus in "bus".
func describedStreets(t *testing.T) *pgtest.Database {
	t.Helper()
	van := streetsim.Actor{ID: "van", Class: "van", Color: "white", Path: streetsim.Straight(8, -8, 0, 0)}
	car := streetsim.Actor{ID: "car", Class: "car", Color: "red", Path: streetsim.Straight(-15, -4, 0, 8)}
	bus := streetsim.Actor{ID: "bus", Class: "bus", Color: "blue", Path: streetsim.Straight(20, 4, math.Pi, 6)}
	film := func(name, camera string, actors ...streetsim.Actor) *tracks.Video {
		video := streetsim.Film(name, streetsim.Options{Seconds: 5, FPS: 10}, actors...)
		video.Camera = camera
		return video
	}
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", film("busy", "north", van, car), film("quiet", "south", van), film("bus", "south", bus))
	return db
}

func TestSearchRanksSegmentsWithTheirObjects(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	for call, want := range map[string]string{
		`'A van is parked and a red car is moving.'`:    `1 busy {"A van": ["van"], "a red car": ["car"]}; 2 quiet {"A van": ["van"]}`,
		`'a van and a car', top => 1`:                   `1 busy {"a car": ["car"], "a van": ["van"]}`,
		`'a van', filter => '{"camera": "south"}'`:      `1 quiet {"a van": ["van"]}`,
		`'a van', videos => '{bus}'`:                    ``,
		`'a van and no cars'`:                           `1 quiet {"a van": ["van"]}`,
		`'a vehicle near a van'`:                        `1 busy {"a van": ["van"], "a vehicle": ["car"]}`,
		`'a bus''); drop table equivocal.segments; --'`: `1 bus {"a bus": ["bus"]}`,
		`'a parked bus'`:                                ``,
	} {
		rows := pgtest.Column[string](db, "select concat_ws(' ', rank, segment, objects) from equivocal.search('d', "+call+")")
		if got := strings.Join(rows, "; "); got != want {
			t.Errorf("%s gives %s, want %s", call, got, want)
		}
	}
	if got := pgtest.Column[string](db, "select phrase || '=' || object from equivocal.locate('d', 'busy', 'a vehicle near a van, and a tram')"); !slices.Equal(got, []string{"a vehicle=car"}) {
		t.Errorf("located %q, want neither the landmark nor the unmatched phrase", got)
	}
}

func TestDescriptionsReportWhatTheyLeaveOut(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	if notes := pgtest.Value[[]string](db, "select notes from equivocal.search('d', 'a wobbly bus')"); len(notes) != 1 || !strings.Contains(notes[0], `"wobbly"`) {
		t.Errorf("notes %q", notes)
	}
	if out := db.Psql("select * from equivocal.search('d', 'a tram');"); !strings.Contains(out.Stderr, "the dataset has no tram") {
		t.Errorf("an empty result says %q", out.Stderr)
	}
	if out := db.CLI("search", "d", "a tram"); !strings.Contains(out.Stderr, "the dataset has no tram") {
		t.Errorf("an empty result says %q", out.Stderr)
	}
	wantRefusal(t, db, "select * from equivocal.search('d', 'lorem ipsum')", "22023", `"van"`, `"park"`, `"lorem" was not understood`)
	wantRefusal(t, db, "select * from equivocal.search('d', repeat('car ', 300))", "54000", "1000")
	wantRefusal(t, db, "select * from equivocal.search('d', 'a car', top => 0)", "54000", "top")
	wantRefusal(t, db, "select * from equivocal.locate('d', 'bussy', 'a car')", "42704", `"busy"`)
}

func TestSentencesAsGraphsAndQueries(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	graph := db.CLI("search", "d", "a red car near two vans", "--graph").OK()
	for _, want := range []string{`#1 "a red car": 1 car`, "color red: Color(a, 'red')", `#2 "two vans": 2 van, a landmark`} {
		if !strings.Contains(graph, want) {
			t.Errorf("the graph lacks %q:\n%s", want, graph)
		}
	}
	query := db.CLI("search", "d", "a moving vehicle near a parked van", "--query").OK()
	wantSegments(t, db, "d", query, "busy")
}

func TestATaskStartsFromASentence(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	db.Exec("select equivocal.create_task('d', 't', sentence => 'a moving vehicle near a parked van')")
	if next := pgtest.Value[string](db, "select equivocal.next_segment('d', 't')"); next == "" {
		t.Error("a task with no labels asks nothing")
	}
	wantSegments(t, db, "d", pgtest.Value[string](db, "select options ->> 'starter' from equivocal.tasks"), "busy")
	wantRefusal(t, db, "select equivocal.create_task('d', 'u', sentence => 'a van', starter => 'Van(a)')", "22023", "not from both")
	wantRefusal(t, db, "select equivocal.create_task('d', 'u', sentence => 'a tram')", "22023", `"a tram"`)
}

func TestUsersAddWords(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	db.CLI("words", "d", "Charabanc", "blue bus").OK()
	if out := db.CLI("locate", "d", "bus", "charabancs", "--output", "csv").OK(); !strings.Contains(out, "charabancs,bus,") {
		t.Errorf("located %q", out)
	}
	db.CLI("words", "d", "thingy", "wotsit").Fails(`the meaning "wotsit" is not understood`)
	db.CLI("words", "d", "charabanc", "--drop").OK()
	db.CLI("words", "d", "charabanc", "--drop").Fails("unknown word")
	db.CLI("search", "d", "charabancs").Fails("can be searched for")
}

func TestASessionReadsASentenceAgainWhenItsWordsChange(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	for _, change := range [][2]string{
		{"select equivocal.set_word('d', 'banger', 'van')", "Van(a)"},
		{"select equivocal.set_word('d', 'banger', 'bus')", "Bus(a)"},
		{"select equivocal.save_query('d', 'lurks', 'Left(a)')", "Left"},
		{"select equivocal.save_query('d', 'lurks', 'Right(a)', replace => true)", "Right"},
	} {
		db.Exec(change[0])
		sentence := map[bool]string{true: "a banger", false: "a banger lurks"}[strings.Contains(change[0], "banger")]
		got := pgtest.Column[string](db, `select equivocal.sentence_query('d', $1)
			from equivocal.sentence_graph('d', $1)`, sentence)
		if len(got) == 0 || !strings.Contains(got[0], change[1]) {
			t.Errorf("after %s: %q", change[0], got)
		}
	}
}

func TestWeightsAreLearnedAndStoredPerDataset(t *testing.T) {
	t.Parallel()
	db := describedStreets(t)
	importVideos(t, db, "other", "whole", passingVideo("v", 20, 10))
	good := "\ufeffsegment,sentence,objects\r\nbusy,a parked van,van\r\nbusy,vehicles on the right,van car\r\nquiet,a moving van,\r\n"
	db.CLI("weights", "d", "--train", pgtest.WriteFile(t, "good.csv", good)).OK()
	db.CLI("weights", "d", "--train", pgtest.WriteFile(t, "bad.csv", good+"bus,a bus,coach\r\n")).Fails(`example 4: segment "bus" has no object "coach"`)
	c := driver(t, db)
	weights := func(dataset string) client.StoredWeights {
		stored, err := c.Weights(t.Context(), dataset)
		if err != nil {
			t.Fatal(err)
		}
		return stored
	}
	if learned, other := weights("d"), weights("other"); learned.Examples != 3 || learned.Weights == other.Weights || other.Weights != describe.DefaultWeights() {
		t.Errorf("learned %v, while the other dataset has %v", learned, other)
	}
	db.Exec(`update equivocal.weights set weights = '{"bias": 1}'`) // the noun alone, to show that searches use what is stored
	if hits, _, err := c.Search(t.Context(), "d", "a parked bus", client.SearchOptions{}); err != nil || len(hits) != 1 {
		t.Errorf("hits %v, error %v", hits, err)
	}
	db.CLI("weights", "d", "--reset").OK()
	if weights("d").Examples != 0 {
		t.Error("the weights were not reset")
	}
	wantRefusal(t, db, `select * from equivocal.train_weights('d', '{"a": 1}')`, "22P03", "segment")
	wantRefusal(t, db, `select * from equivocal.train_weights('d', '[]')`, "54000", "examples")
}

func TestASequenceThatNoSegmentHoldsIsFoundAndLocated(t *testing.T) {
	db := pgtest.NewDatabase(t)
	db.Exec(`select equivocal.load('d', $$select 'v' as video, frame, 1 as id, 'car' as class, 20 as w, 20 as h, 9 as top,
		10 + 4 * (least(frame, 30) + greatest(frame - 70, 0)) as left from generate_series(0, 99) frame$$, 400, 100, 10, '2s')`)
	const sentence = "a car stops, then starts moving"
	segments := pgtest.Column[string](db, "select segment from equivocal.search('d', $1) where notes::text ~ 'read as'", sentence)
	if len(segments) != 1 {
		t.Fatalf("found %q", segments)
	}
	if got := pgtest.Column[string](db, "select object from equivocal.locate('d', $1, $2)", segments[0], sentence); len(got) != 1 {
		t.Errorf("located %q in %s", got, segments[0])
	}
}

func TestFindTakesASentenceAndSearchAQuery(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "2s", streetsim.Film("v", streetsim.Options{Seconds: 8, FPS: 10},
		streetsim.Actor{ID: "van", Class: "van", Path: streetsim.Straight(8, -8, 0, 0)},
		streetsim.Actor{ID: "car", Class: "car", Path: streetsim.Straight(-15, -4, 0, 4)}))
	db.Exec("select equivocal.save_query('d', 'dozing', 'Duration(Stopped(x), 6s)')")
	for _, text := range []string{"a van stands still for 6 seconds", "a vehicle dozes",
		"Duration(Stopped(a), 6s)", "dozing"} {
		found := db.CLI("find", "d", text, "--output", "csv")
		if out := found.OK(); strings.Count(out, "\n") != 1 || !strings.Contains(out, "van") {
			t.Errorf("find %s gives %s", text, out)
		}
		if sentence := strings.HasPrefix(text, "a "); strings.Contains(found.Stderr, "read as the query") != sentence {
			t.Errorf("find %s says %q", text, found.Stderr)
		}
		hits := pgtest.Column[string](db,
			"select concat_ws(' ', score, objects, notes) from equivocal.search('d', $1)", text)
		if len(hits) != 1 || !strings.HasPrefix(hits[0], "1 ") || !strings.Contains(hits[0], `["van"]`) ||
			!strings.Contains(hits[0], "read as the query") {
			t.Errorf("search %s gives %q", text, hits)
		}
	}
	located := pgtest.Column[string](db,
		"select object from equivocal.locate('d', 'v:20', 'a vehicle that never moves')")
	if !slices.Equal(located, []string{"van"}) {
		t.Errorf("located %q", located)
	}
	db.CLI("find", "d", "a van honks").Fails("equivocal synthesize d honks")
	wantRefusal(t, db, "select * from equivocal.search('d', 'a car pretends to stop')", "22023", "reverse")
	wantRefusal(t, db, "select equivocal.create_task('d', 't', sentence => 'a wobbly van')", "22023", `"wobbly"`,
		"'a van'")
}

func TestSearchListsAQuerysEventsVideoByVideo(t *testing.T) {
	t.Parallel()
	db := pgtest.NewDatabase(t)
	var videos []*tracks.Video
	for i, class := range []string{"car", "van", "car", "car", "van", "van"} {
		videos = append(videos, streetsim.Film(fmt.Sprint("v", i), streetsim.Options{Seconds: 3, FPS: 10},
			streetsim.Actor{ID: "1", Class: class, Path: streetsim.Straight(8, -8, 0, 0)}))
	}
	importVideos(t, db, "d", "2s", videos...)
	for arguments, want := range map[string]string{
		"top => 2": "v1 v4", "top => 9": "v1 v4 v5", "videos => '{v5,v0,v1,v5}'": "v1 v5",
	} {
		hits := pgtest.Column[string](db, "select segment from equivocal.search('d', 'Van(a)', "+arguments+")")
		if got := strings.Join(hits, " "); got != want {
			t.Errorf("%s: %s, want %s", arguments, got, want)
		}
	}
}
