package integration

import (
	"fmt"
	"iter"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/predicate"
	"equivocal/query"
	"equivocal/tracks"
)

// gliding is an object that crosses a 480x320 picture on a curve, and bounces off its edges.
func gliding(r *rand.Rand, id, first, frames int) tracks.Object {
	o := tracks.Object{ID: strconv.Itoa(id), Numbers: []tracks.Numbers{{Name: tracks.Score}}, Properties: []tracks.Attribute{
		{Key: tracks.Class, Value: []string{"car", "van", "person"}[r.IntN(3)]}, {Key: "color", Value: []string{"red", "blue", "green"}[r.IntN(3)]},
	}}
	x, y, half := 480*r.Float64(), 320*r.Float64(), float64(10+r.IntN(15))
	heading, turn, speed := 2*math.Pi*r.Float64(), r.NormFloat64()/100, 3*r.Float64()
	for frame := first; frame < first+frames; frame++ {
		heading += turn
		x, y = x+speed*math.Cos(heading), y+speed*math.Sin(heading)
		cx, cy := math.Round(math.Abs(math.Remainder(x, 960))), math.Round(math.Abs(math.Remainder(y, 640)))
		o.Frames, o.Numbers[0].Values = append(o.Frames, int32(frame)), append(o.Numbers[0].Values, float64(r.IntN(100))/100)
		o.X1, o.Y1, o.X2, o.Y2 = append(o.X1, cx-half), append(o.Y1, cy-half), append(o.X2, cx+half), append(o.Y2, cy+half)
	}
	return o
}

var glidingInfo = tracks.Info{FPS: 25, Width: 480, Height: 320}

// glidingScenes makes videos of 128 frames and five objects, about 560 boxes each.
func glidingScenes(count int) iter.Seq2[*tracks.Video, error] {
	return func(yield func(*tracks.Video, error) bool) {
		r := rand.New(rand.NewPCG(1, 2))
		for i := range count {
			v := &tracks.Video{Name: strconv.Itoa(i), Info: glidingInfo}
			for id := range 5 {
				late := id * r.IntN(17)
				v.Objects = append(v.Objects, gliding(r, id, late, 128-late))
			}
			v.Relationships = []tracks.Relationship{{Name: "tows", Objects: []int{0, 1}, Spans: []tracks.Span{{First: 20, Last: 60}}}}
			if !yield(v, nil) {
				return
			}
		}
	}
}

// furnish imports videos as dataset d, with a zone, a line, a calibration, sizes and a user-defined predicate.
func furnish(t testing.TB, db *pgtest.Database, length string, videos iter.Seq2[*tracks.Video, error]) {
	if _, err := driver(t, db).Import(t.Context(), "d", videos, client.ImportOptions{Segment: length}); err != nil {
		t.Fatal(err)
	}
	db.Exec(`select equivocal.set_zone('d', 'yard', '[[100,60],[300,40],[400,150],[330,280],[120,250]]');
		select equivocal.set_line('d', 'gate', '[[240,40],[250,280]]');
		select equivocal.calibrate('d', '[{"x":0,"y":0,"ground_x":0,"ground_y":32}, {"x":480,"y":0,"ground_x":48,"ground_y":32},
			{"x":480,"y":320,"ground_x":48,"ground_y":0}, {"x":0,"y":320,"ground_x":0,"ground_y":0}]');
		select equivocal.set_object_sizes('d', '{"car": [4.4, 1.8], "van": [5.5, 2], "person": [0.5, 0.5]}');
		select equivocal.define_predicate('d', 'Level', 'abs(a.cy - b.cy) < 5')`)
}

// sampleCall asks a built-in predicate of a furnished dataset, or is "" for one that needs ego.
func sampleCall(d *predicate.Definition) string {
	if d.Needs&predicate.EgoVehicle != 0 {
		return ""
	}
	names := map[string]string{
		"attribute": "color", "value": "red", "relationship": "tows", "predicate": "Level", "number": tracks.Score, "zone": "yard", "line": "gate",
	}
	args := []string{"a", "b"}
	if d.Objects == 1 {
		args = args[:1]
	}
	for _, text := range d.Texts {
		if text.Choices != nil {
			names[text.Name] = text.Choices[0]
		}
		args = append(args, "'"+names[text.Name]+"'")
	}
	if d.Required {
		args = append(args, map[bool]string{true: "0.5", false: "30" + string(d.Scales[0].Dimension)}[d.Scales[0].Dimension == ""])
	}
	return d.Name + "(" + strings.Join(args, ", ") + ")"
}

// keywordSamples has a query for each keyword.
var keywordSamples = map[string]string{
	"Duration": "Duration(Near(a, b, 2), 0.4s, 1s)",
	"Tolerate": "Duration(Tolerate(NumberAbove(a, 'score', 0.5), 3), 2s)",
	"Gap":      "Near(a, b); Gap(1s, 2s); Far(a, b, 4)",
	"Within":   "Within(Far(a, b); Near(a, b); Far(a, b), 3s)",
	"Merge":    "Merge((Car(a), NumberAbove(a, 'score', 0.9)), 2s)",
	"Not":      "Duration((Near(a, b), Not(Inside(a, 'yard'))), 1s)",
	"Or":       "Or(Car(a), Van(a)), Or(Enters(a, 'yard'), Crosses(a, 'gate'))",
	"AtLeast":  "AtLeast(3, p, Inside(p, 'yard'))",
	"AtMost":   "Duration(AtMost(2, p, Moving(p, 3m/s)), 1s)",
	"Exactly":  "Exactly(2, p, Near(p, a, 1.5))",
	"No":       "Duration((Car(a), No(p, Near(p, a, 12m))), 4s)",
}

func TestEachConstructFromSQLDriverAndCLI(t *testing.T) {
	db := pgtest.NewDatabase(t)
	furnish(t, db, "50f", glidingScenes(12))
	c := driver(t, db)
	kinds := map[string]string{"saved query": "close"}
	db.Exec("select equivocal.save_query('d', 'close', 'Level(a, b), Approaching(a, b, 2m/s)')")
	for _, keyword := range query.Keywords {
		kinds[keyword.Name] = keywordSamples[keyword.Name]
	}
	for _, d := range predicate.All() {
		if call := sampleCall(d); call != "" {
			if kinds[string(d.Topic)] = call; len(segmentsFound(db, "d", call)) == 0 {
				t.Errorf("%s holds nowhere", call)
			}
		}
	}
	for kind, text := range kinds {
		bySQL := pgtest.Column[string](db, "select concat_ws(',', video, first_frame, last_frame) from equivocal.find('d', $1)", text)
		events, err := c.Find(t.Context(), "d", text)
		lines := strings.Split(db.CLI("find", "d", text, "-o", "csv").OK(), "\n")[1:]
		if err != nil || len(bySQL) == 0 || len(events) != len(bySQL) || len(lines) != len(bySQL) {
			t.Fatalf("%s: %d events from SQL, %d from the driver (%v), %d from the CLI", kind, len(bySQL), len(events), err, len(lines))
		}
		for i, e := range events {
			if fmt.Sprintf("%s,%d,%d", e.Video, e.FirstFrame, e.LastFrame) != bySQL[i] || !strings.HasPrefix(lines[i], bySQL[i]+",") {
				t.Fatalf("%s: event %d is %s, %v and %s", kind, i, bySQL[i], e, lines[i])
			}
		}
		segments := segmentsFound(db, "d", text)
		compact := pgtest.Column[string](db, pgtest.Value[string](db, "select equivocal.query_sql('d', $1)", text)+" order by video, first_frame")
		explained := pgtest.Column[string](db, `select segment from equivocal.segments
			where (select every(holds) from equivocal.explain(dataset, $1, segment)) order by video, first_frame`, text)
		if !slices.Equal(compact, segments) || !slices.Equal(explained, segments) {
			t.Errorf("%s: %d segments, but %d by its SQL and %d by explain", kind, len(segments), len(compact), len(explained))
		}
	}
}

func TestLimitsAreRefusedWithAdvice(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "whole", crowdVideo("crowd", 450, 1))
	series := func(format, separator string, n int) string {
		parts := make([]string, n)
		for i := range parts {
			parts[i] = fmt.Sprintf(format, i)
		}
		return strings.Join(parts, separator)
	}
	for text, advice := range map[string]string{
		strings.Repeat(" ", query.MaxLength) + "Car(a)":                                         "split it",
		strings.Repeat("Not(", query.MaxDepth) + "Car(a)" + strings.Repeat(")", query.MaxDepth): "flatten",
		series("Near(a, b, %d)", "; ", query.MaxSteps+1):                                        "split it",
		series("Near(a, b, %d)", ", ", query.MaxPredicates+1):                                   "split it",
		series("Van(v%d)", ", ", query.MaxVariables+1):                                          "use a count",
		"No(p, " + series("Near(p, q%d)", ", ", query.MaxVariables) + ")":                       "flatten",
		fmt.Sprintf("AtLeast(%d, p, Van(p))", query.MaxCount+1):                                 "at most",
		"Car(a), Van(b), LeftOf(b, c), LeftOf(c, d)":                                            "narrow it",
	} {
		wantRefusal(t, db, "select count(*) from equivocal.find('d', '"+text+"')", "54000", advice)
	}
}

// timeQuery times a function that takes a dataset and a query, with the cache off and on one core.
func timeQuery(b *testing.B, db *pgtest.Database, name, function, text string) {
	b.Run(name, func(b *testing.B) {
		db.Exec("set equivocal.cache = off; set equivocal.threads = 1")
		sql := "select count(*) from equivocal." + function + "('d', $1)"
		rows := pgtest.Value[int](db, sql, text) // reads the segments
		for b.Loop() {
			pgtest.Value[int](db, sql, text)
		}
		b.ReportMetric(float64(rows), "rows")
	})
}

// BenchmarkConstruct asks each construct of 10,000 segments. A predicate
// must hold in all 128 frames, so that the search seldom ends early.
func BenchmarkConstruct(b *testing.B) {
	db := pgtest.NewDatabase(b)
	furnish(b, db, "whole", glidingScenes(10_000))
	for _, d := range predicate.All() {
		if call := sampleCall(d); call != "" {
			timeQuery(b, db, d.Name, "find_segments", "Duration("+call+", 128)")
		}
	}
	for _, keyword := range query.Keywords {
		timeQuery(b, db, keyword.Name, "find_segments", keywordSamples[keyword.Name])
	}
}

// BenchmarkHour finds events in one hour of video with 20,000 tracks, about 28 of them at a time.
func BenchmarkHour(b *testing.B) {
	const hour = 3600 * 25
	r, v := rand.New(rand.NewPCG(3, 4)), &tracks.Video{Name: "hour", Info: glidingInfo}
	for id := range 20_000 {
		v.Objects = append(v.Objects, gliding(r, id, r.IntN(hour-200), 50+r.IntN(150)))
	}
	for _, length := range []string{"5s", "whole"} {
		db := pgtest.NewDatabase(b)
		furnish(b, db, length, client.Videos(v))
		for _, text := range []string{
			"Far(a, b); Near(a, b); Far(a, b)", "Duration(Overlaps(a, b), 2s)", "Overtakes(a, b)", "Duration(Follows(a, b), 2s)",
			"Duration(Level(a, b), 1s)", "Duration((Car(a), No(p, Near(p, a))), 3s)",
		} {
			timeQuery(b, db, length+"/"+text, "find", text)
		}
	}
}
