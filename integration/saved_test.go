package integration

import (
	"slices"
	"strings"
	"testing"

	"equivocal/client"
	"equivocal/integration/pgtest"
)

func TestSavedQueryStandsForItsText(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 60, 30))
	importVideos(t, db, "other", "20f", passingVideo("v", 60, 30))
	const name = "l'été; 50% passes"
	db.CLI("query", "save", "d", name, carPasses, "--description", "left to right").OK()

	wantSegments(t, db, "d", " "+name+"\n", "v:20")
	if !pgtest.Value[bool](db, "select equivocal.query_sql('d', $1) = equivocal.query_sql('d', $2)", name, carPasses) {
		t.Error("the SQL for the name differs")
	}
	for _, command := range [][]string{{"find", "d", ""}, {"explain", "d", "", "v:20"}} {
		command[2] = name
		byName := db.CLI(command...).OK()
		if command[2] = carPasses; byName != db.CLI(command...).OK() {
			t.Errorf("%s by name gave\n%s", command[0], byName)
		}
	}
	if got, want := db.CLI("query", "list", "d", "-o", "csv").OK(), name+`,"`+carPasses+`",left to right`; !strings.HasSuffix(got, want) {
		t.Errorf("listed %q, want %q", got, want)
	}
	db.CLI("find", "other", "wobbles").Fails("unknown saved query", "not understood", "parentheses")
	if word := db.CLI("find", "other", "cars"); word.OK() != db.CLI("find", "other", "Car(a)").OK() ||
		!strings.Contains(word.Stderr, "read as the query Car(a)") {
		t.Errorf("one word gave %+v", word)
	}
	db.CLI("query", "save", "other", "carts", "Left(a)").OK()
	db.CLI("find", "other", "cars").Fails("unknown saved query", "carts")
	db.CLI("query", "drop", "other", "carts").OK()
	db.CLI("find", "d", "l'été; 50% pases").Fails("did you mean the saved query", name)
	elsewhere := db.CLI("find", "other", name)
	if elsewhere.Fails("no query can ask"); strings.Contains(elsewhere.Stderr, "saved query") {
		t.Errorf("a refusal speaks of saved queries where none is like it: %s", elsewhere.Stderr)
	}

	// A copy keeps the text, and a replaced query is not answered from the cache.
	c := driver(t, db)
	db.Exec("select equivocal.save_query('d', 'copy', $1)", name)
	if err := c.SaveQuery(t.Context(), "d", client.SavedQuery{Name: name, Query: "Car(a), Right(a)"}, true); err != nil {
		t.Fatal(err)
	}
	wantSegments(t, db, "d", name, "v:20", "v:40")
	wantSegments(t, db, "d", "copy", "v:20")

	db.CLI("query", "drop", "d", "copy").OK()
	saved, err := c.SavedQueries(t.Context(), "d")
	if err != nil || len(saved) != 1 || saved[0].Query != "Car(a), Right(a)" || saved[0].Description != "left to right" {
		t.Errorf("got %+v, %v", saved, err)
	}
	db.Exec("select equivocal.drop_dataset('d')")
	if left := pgtest.Value[int](db, "select count(*) from equivocal.saved_queries"); left != 0 {
		t.Errorf("%d saved queries outlived their dataset", left)
	}
}

func TestSavedQueryRefusals(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 60, 30))
	for range 2 {
		db.Exec("select equivocal.save_query('d', 'passes', $1)", carPasses)
	}
	wantRefusal(t, db, "select equivocal.save_query('d', 'passes', 'Car(a)')", "42710", "replace => true")
	wantRefusal(t, db, "select equivocal.save_query('d', 'passes', 'Naer(a, b)', replace => true)", "42704", `"Near"`)
	wantRefusal(t, db, "select equivocal.save_query('d', 'Car(a)', 'Van(a)')", "22023", "without parentheses")
	wantRefusal(t, db, "select equivocal.save_query('d', ' ', 'Van(a)')", "22023", "invalid name")
	wantRefusal(t, db, "select equivocal.find('d', 'pases')", "42704", `did you mean "passes"`)
	wantRefusal(t, db, "select equivocal.drop_query('d', 'pases')", "42704", `did you mean "passes"`)
	wantSegments(t, db, "d", "passes", "v:20")
}

func TestExplain(t *testing.T) {
	db := pgtest.NewDatabase(t)
	importVideos(t, db, "d", "20f", passingVideo("v", 60, 30))
	const query = "Within(Car(a), LeftOf(a, b); Duration(RightOf(a, b), 5), 2s)"
	for _, c := range []struct {
		query, segment string
		want           []string
	}{
		{query, "v:20", []string{
			`1|Car(a)|t|{"a": "1"}|20|29`, `1|LeftOf(a, b)|t|{"a": "1", "b": "2"}|20|29`, `2|RightOf(a, b)|t|{"a": "1", "b": "2"}|30|39`,
			`2|Duration(5)|t|{"a": "1", "b": "2"}|30|39`, `2|Within(2s)|t|{"a": "1", "b": "2"}|30|39`,
		}},
		{query, "v:0", []string{
			`1|Car(a)|t|{"a": "1"}|0|19`, `1|LeftOf(a, b)|t|{"a": "1", "b": "2"}|0|19`, `2|RightOf(a, b)|f|{"a": "1", "b": "2"}`,
			`2|Duration(5)`, `2|Within(2s)`,
		}},
		{"Duration((Car(a), Left(a)), 11)", "v:20", []string{`1|Car(a)|t|{"a": "1"}|20|29`, `1|Left(a)|t|{"a": "1"}|20|29`, `1|Duration(11)|f|{"a": "1"}|20|29`}},
		{"Van(a), No(p, Near(p, a, 40px))", "v:0", []string{`1|Van(a)|t|{"a": "2"}|0|19`, `1|No(p, Near(p, a, 40px))|f|{"a": "2"}|0|19`}},
		{"Bottom(a), Car(a)", "v:0", []string{`1|Bottom(a)|f|{}`, `1|Car(a)`}},
	} {
		got := pgtest.Column[string](db, `select concat_ws('|', step, condition, holds, objects, first_frame, last_frame)
			from equivocal.explain('d', $1, $2)`, c.query, c.segment)
		if !slices.Equal(got, c.want) {
			t.Errorf("%s in %s:\n%s", c.query, c.segment, strings.Join(got, "\n"))
		}
	}
	if result := db.CLI("explain", "d", query, "v:0"); !strings.Contains(result.OK(), "a=1 b=2") || !strings.Contains(result.Stderr, "fails at RightOf(a, b), in step 2") {
		t.Errorf("got %s%s", result.Stdout, result.Stderr)
	}
	db.CLI("explain", "d", query, "v:25").Fails(`unknown segment "v:25"`, "v:20")
}
