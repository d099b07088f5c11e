package integration

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
	"equivocal/internal/bench/speed/sample"
	"equivocal/internal/predicate"
	"equivocal/internal/query"
)

func TestEachConstructFromSQLDriverAndCLI(t *testing.T) {
	db := pgtest.NewDatabase(t)
	c := driver(t, db)
	_, err := c.Import(t.Context(), "d", sample.Scenes(1, 12, 5), client.ImportOptions{Segment: "50f"})
	if err := errors.Join(err, sample.Survey(t.Context(), c, "d"), sample.Define(t.Context(), c, "d")); err != nil {
		t.Fatal(err)
	}
	kinds := map[string]string{"saved query": "close"}
	db.Exec("select equivocal.save_query('d', 'close', 'Level(a, b), Approaching(a, b, 2m/s)')")
	for _, keyword := range query.Keywords {
		kinds[keyword.Name] = sample.Keywords[keyword.Name]
	}
	kinds["comparison"], kinds["window"] = "Speed(a) > 2 * Speed(b)", "Abs(Change(Heading(a), 3s)) > 150deg"
	kinds["count"] = "Mean(Count(p, Near(p, a, 2)), 4s) > 0.9"
	for _, d := range predicate.All() {
		if call := sample.Call(d); d.Needs&predicate.EgoVehicle == 0 {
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
		// The forms of the union have two steps each.
		explained := pgtest.Column[string](db, `select segment from equivocal.segments
			where true in (select every(holds) from equivocal.explain(dataset, $1, segment) group by $2 and step > 2)
			order by video, first_frame`, text, kind == "Union")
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
